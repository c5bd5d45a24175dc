package dev.toolhost.app.daemon;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.daemon.client.Address;
import dev.toolhost.app.daemon.client.Client;
import dev.toolhost.app.daemon.client.Message;
import dev.toolhost.app.daemon.client.Message.Kind;
import dev.toolhost.app.daemon.client.ProcessTraits;
import dev.toolhost.app.daemon.client.Wire;
import dev.toolhost.runtime.file.PrivateFolder;
import dev.toolhost.runtime.process.Programs;
import dev.toolhost.runtime.settings.Settings;
import java.io.EOFException;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** Starts, stops and asks after the daemon at one address, from outside it. */
record Control(Address address) {
  private static final Duration START_LIMIT = Duration.ofSeconds(60);
  private static final Duration STOP_LIMIT = Duration.ofSeconds(20);
  private static final String MAIN_CLASS = "dev.toolhost.app.Main";
  private static final int POLL_MILLIS = 20;

  /** What the launcher and the JVM need. Each call brings its own environment. */
  private static final Set<String> INHERITED =
      Set.of("HOME", "PATH", "TMPDIR", "XDG_CACHE_HOME", "LD_LIBRARY_PATH");

  /** A daemon's account of itself. */
  record Status(boolean sameBuild, ObjectNode report) {}

  /** Empty if no daemon is listening. */
  Optional<Status> status() throws ToolException, InterruptedException {
    try (Wire wire = address.connect()) {
      wire.send(Message.of(Kind.STATUS, 0));
      Message reply = wire.receive(Client.PATIENCE_MILLIS);
      return Optional.of(
          new Status(
              reply.text(0).equals(ProcessTraits.build()), (ObjectNode) Json.parse(reply.text(1))));
    } catch (SocketTimeoutException e) {
      throw stuck(e);
    } catch (IOException absent) {
      return Optional.empty();
    }
  }

  /** Sends {@link Kind#STOP} or {@link Kind#RETIRE}, waits, and says whether there was a daemon. */
  boolean end(Kind how) throws ToolException, InterruptedException {
    try (Wire wire = address.connect()) {
      wire.send(Message.of(how, 0));
      wire.receive(STOP_LIMIT.toMillis());
      return true;
    } catch (EOFException ended) {
      return true;
    } catch (SocketTimeoutException e) {
      throw stuck(e);
    } catch (IOException absent) {
      return false;
    }
  }

  private ToolException stuck(IOException cause) {
    return new ToolException(
        ErrorKind.UNAVAILABLE,
        "The daemon does not answer, so calls run without it. End the process that holds "
            + address.lock()
            + " open.",
        cause);
  }

  /** Leaves a daemon of this build running, in place of a dead one or another build's. */
  Status start(Settings settings) throws ToolException, InterruptedException {
    Optional<Status> found = status();
    if (found.isPresent() && found.get().sameBuild()) {
      return found.get();
    }
    if (found.isPresent()) {
      end(Kind.RETIRE);
    }
    try {
      Process daemon = spawn(settings);
      long deadline = System.nanoTime() + START_LIMIT.toNanos();
      boolean alive = true;
      while (alive && deadline - System.nanoTime() > 0) {
        alive = !daemon.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS);
        // It may be another's, started at the same moment.
        found = status();
        if (found.isPresent()) {
          return found.get();
        }
      }
      daemon.destroy();
    } catch (IOException e) {
      throw ToolException.cannot("start the daemon", e);
    }
    throw new ToolException(
        ErrorKind.UNAVAILABLE, "The daemon did not start. Its output is in " + address.log() + ".");
  }

  private Process spawn(Settings settings) throws IOException {
    List<String> command = new ArrayList<>();
    // In a session of its own, the terminal's Ctrl-C and hang-up do not reach it.
    Programs.findInSystem("setsid").ifPresent(setsid -> command.add(setsid.toString()));
    String launcher = System.getProperty("toolhost.launcher");
    String javaHome = System.getProperty("java.home");
    command.addAll(
        launcher != null
            ? List.of(launcher)
            : List.of(
                Path.of(javaHome, "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                MAIN_CLASS));
    command.addAll(
        List.of("daemon", "start", "--foreground", "--project=" + settings.projectRoot()));
    for (Path file : settings.request().files()) {
      if (Files.isRegularFile(file)) {
        command.add("--settings=" + file.toRealPath());
      }
    }
    PrivateFolder.create(address.folder());
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(settings.projectRoot().toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.to(address.log().toFile()));
    Map<String, String> environment = builder.environment();
    environment.clear();
    environment.putAll(settings.request().environment());
    environment.keySet().removeIf(name -> !isInherited(name));
    environment.put("TOOLHOST_HOME", settings.request().home().toString());
    environment.put("JAVA_HOME", javaHome);
    environment.put("LC_ALL", "C.UTF-8");
    Process daemon = builder.start();
    daemon.getOutputStream().close();
    return daemon;
  }

  /**
   * Ours include the mark by which a toolhost that ran this one ends everything that it started.
   */
  private static boolean isInherited(String name) {
    return INHERITED.contains(name)
        || ProcessTraits.VARIABLES.contains(name)
        || name.startsWith("TOOLHOST_");
  }
}
