package dev.toolhost.runtime.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.process.Programs;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** Starts each process under bubblewrap, with mounts worked out from the files as they are then. */
final class Bubblewrap implements ProcessStarter {
  /** Java cannot hand a child a fourth descriptor, so a shell pipes the filter in. */
  private static final String FEED_FILTER =
      "filter=$1; shift; exec 3<&0; printf \"$filter\" | \"$@\" 4<&0 <&3 3<&-";

  /**
   * Variables that the launching shell and bubblewrap may see. Others could make those load code
   * from the project while still unconfined, or be dropped by the shell, and are set inside.
   */
  private static final Pattern HARMLESS =
      Pattern.compile(
          "(?!LD_|BASH|GCONV_PATH$|LOCPATH$|ENV$|SHELLOPTS$|PS4$|filter$)[A-Za-z_]\\w*");

  private static final int TRIAL_SECONDS = 20;

  private final Profile profile;
  private final Settings settings;
  private final Guards guards;
  private final Path spillFolder;
  private final ProcessStarter processes;
  private volatile boolean works;

  Bubblewrap(
      Profile profile,
      Settings settings,
      Guards guards,
      Path spillFolder,
      ProcessStarter processes) {
    this.profile = profile;
    this.settings = settings;
    this.guards = guards;
    this.spillFolder = spillFolder;
    this.processes = processes;
  }

  @Override
  public ChildProcess start(Spec spec) throws IOException {
    try {
      // Otherwise bubblewrap's own failure would look like the command's.
      if (!works) {
        tryOut();
      }
      return launch(spec);
    } catch (IOException e) {
      throw new IOException("refused to run without the sandbox: " + ToolException.reason(e), e);
    }
  }

  /** Runs an empty command. */
  void tryOut() throws IOException {
    try (ChildProcess trial =
        launch(new Spec(List.of("/bin/sh", "-c", ":"), Path.of("/"), Map.of(), true))) {
      if (!trial.process().waitFor(TRIAL_SECONDS, TimeUnit.SECONDS)) {
        throw new IOException("bubblewrap did not start within " + TRIAL_SECONDS + " seconds");
      }
      if (trial.process().exitValue() != 0) {
        String said = new String(trial.process().getInputStream().readAllBytes(), UTF_8).strip();
        throw new IOException(
            "bubblewrap does not work here ("
                + said
                + "); it needs version 0.5 or later, and user namespaces, which a container or AppArmor may forbid");
      }
      works = true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IOException("interrupted", e);
    }
  }

  private ChildProcess launch(Spec spec) throws IOException {
    if (!profile.problems.isEmpty()) {
      throw new IOException(String.join("; ", profile.problems));
    }
    Path bwrap = locate();
    Path directory = RealPath.of(spec.directory());
    Path program = program(spec, directory);
    Placeholders placeholders = new Placeholders();
    try {
      Mounts mounts =
          new MountPlan(profile, settings, placeholders).build(guards, spillFolder, bwrap);
      for (Path path : List.of(program, RealPath.of(program))) {
        if (!mounts.shows(path)) {
          throw hidden(path, "its folder");
        }
      }
      if (mounts.kindOf(directory) == Mounts.Kind.HIDDEN) {
        throw hidden(directory, "it");
      }
      List<String> command = isolation(bwrap);
      command.addAll(mounts.arguments());
      if (mounts.kindOf(directory) == Mounts.Kind.PRIVATE) {
        command.addAll(List.of("--dir", directory.toString()));
      }
      Map<String, String> outside = splitEnvironment(spec.environment(), mounts, command);
      command.addAll(List.of("--chdir", directory.toString(), "--", program.toString()));
      command.addAll(spec.command().subList(1, spec.command().size()));
      return Confined.own(
          processes.start(new Spec(command, directory, outside, spec.mergeErrors())), placeholders);
    } catch (IOException | RuntimeException e) {
      placeholders.close();
      throw e;
    }
  }

  /** By way of its real folder, since version managers put links to theirs under {@code /run}. */
  private static Path program(Spec spec, Path directory) throws IOException {
    Path found = Programs.require(spec.command().get(0), directory, spec.environment());
    return RealPath.of(Objects.requireNonNull(found.getParent())).resolve(found.getFileName());
  }

  private IOException hidden(Path path, String remedy) {
    return new IOException(
        path
            + " is hidden there; add "
            + remedy
            + " to sandbox.filesystem.allowRead in "
            + profile.place);
  }

  private List<String> isolation(Path bwrap) throws IOException {
    List<String> command = new ArrayList<>();
    Optional<String> filter = SyscallFilter.asPrintfFormat(profile.unixSockets);
    if (filter.isPresent()) {
      command.addAll(
          List.of(
              "/bin/sh",
              "-c",
              FEED_FILTER,
              "sh",
              filter.get(),
              bwrap.toString(),
              "--seccomp",
              "4"));
    } else if (profile.unixSockets) {
      command.add(bwrap.toString());
    } else {
      throw new IOException(
          "Unix sockets cannot be blocked on this processor; set sandbox.network.allowAllUnixSockets to do without");
    }
    // No --die-with-parent: it would end background work with its shell, or with a Java thread.
    command.addAll(List.of("--unshare-all", "--cap-drop", "ALL"));
    if (profile.network) {
      command.add("--share-net");
    }
    // Otherwise it already has a session of its own, by which its tree is found.
    if (Programs.findInSystem("setsid").isEmpty()) {
      command.add("--new-session");
    }
    return command;
  }

  /** Returns the variables to start with, and adds the arguments that set the others. */
  private Map<String, String> splitEnvironment(
      Map<String, String> wanted, Mounts mounts, List<String> command) {
    Map<String, String> outside = new HashMap<>();
    for (Map.Entry<String, String> variable : wanted.entrySet()) {
      String name = variable.getKey();
      if (profile.hiddenVariables.contains(name)) {
        continue;
      }
      if (HARMLESS.matcher(name).matches()) {
        outside.put(name, variable.getValue());
      } else {
        command.addAll(List.of("--setenv", name, variable.getValue()));
      }
    }
    String temp = outside.get("TMPDIR");
    if (temp != null
        && mounts.kindOf(RealPath.of(Path.of(temp).toAbsolutePath())) != Mounts.Kind.WRITABLE) {
      outside.put("TMPDIR", "/tmp");
    }
    return outside;
  }

  /** Not on the PATH, which may lead into the project. */
  private Path locate() throws IOException {
    if (!System.getProperty("os.name").equals("Linux")) {
      throw new IOException("the sandbox works only on Linux");
    }
    if (profile.bwrap != null) {
      return Programs.require(profile.bwrap.toString(), settings.projectRoot(), Map.of());
    }
    return Programs.findInSystem("bwrap")
        .orElseThrow(
            () ->
                new IOException(
                    "bubblewrap is not installed; run `apt install bubblewrap`, or set sandbox.bwrapPath"));
  }
}
