package dev.toolhost.runtime.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.Json;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.runtime.process.ChildJvm;
import dev.toolhost.runtime.process.Processes;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinementTest extends SandboxFixture {
  /** Keeps the scratch user's folder in view, as a real one outside /tmp is. */
  private static final String SEES_USER = "{'enabled': true, 'filesystem': {'allowRead': ['~']}}";

  @BeforeEach
  void check() throws Exception {
    needsBubblewrap();
  }

  private void assertFails(ProcessStarter starter, String script, String reason) throws Exception {
    Ran ran = run(starter, script);
    assertThat(ran.output()).as(script).containsPattern(reason).doesNotContain("hush");
    assertThat(ran.code()).as(script).isNotZero();
  }

  @Test
  void writesInTheProjectAndNowhereElse() throws Exception {
    ProcessStarter starter = confined(SEES_USER);
    assertThat(run(starter, "mkdir a && echo made > a/b && mv a/b made && rmdir a"))
        .isEqualTo(new Ran(0, ""));
    assertFails(starter, "echo x > ../user/outside", "Read-only");
    assertThat(project.toFile().list()).containsExactly("made");
    assertThat(
            run(
                    confined("{'enabled': true, 'filesystem': {'allowWrite': ['~/']}}"),
                    "echo x > ../user/allowed")
                .code())
        .isZero();
    assertThat(user.toFile().list()).containsExactlyInAnyOrder(".toolhost", "allowed");
  }

  @Test
  void tempFolderIsPrivateButSpillFilesAreInView() throws Exception {
    Path spill = write(scratch.resolve("spills/a.txt"), "spilled");
    Path hosts = Files.createTempFile(Path.of("/tmp"), "toolhost-test", "");
    try {
      assertThat(
              run(
                  confined("true"),
                  "test ! -e " + hosts + " && echo x > " + hosts + " && cat " + spill))
          .isEqualTo(new Ran(0, "spilled"));
      assertThat(hosts).isEmptyFile();
    } finally {
      Files.delete(hosts);
    }
  }

  @Test
  void deniedFilesAndTokensCannotBeRead() throws Exception {
    List<String> denied =
        List.of(
            ".env",
            "deep/er/key.pem",
            "secrets/a",
            "../user/.ssh/id",
            "../user/.toolhost/tokens/t");
    for (String name : denied) {
      write(project.resolve(name), "hush");
    }
    Files.createSymbolicLink(project.resolve("alias"), Path.of(".env"));
    write(project.resolve("deep/er/plain"), "plain");
    write(user.resolve(".toolhost/tools/script"), "script");
    ProcessStarter starter =
        confined(
            "{'enabled': true, 'filesystem': {'allowRead': ['~'], 'denyRead': ['~/.ssh']}}",
            "Read(./.env)",
            "Read(**/*.pem)",
            "Read(secrets/**)");
    for (String name : denied) {
      assertFails(starter, "cat " + name, "Permission denied|No such file");
    }
    assertFails(starter, "cat alias", "Permission denied");
    assertFails(starter, "ls secrets", "Permission denied");
    assertFails(starter, "mv deep moved", "busy");
    assertThat(run(starter, "cat deep/er/plain ../user/.toolhost/tools/script").output())
        .isEqualTo("plainscript");
    write(project.resolve("deep/later.pem"), "hush");
    assertFails(starter, "cat deep/later.pem", "Permission denied");
  }

  @Test
  void closingAFolderDoesNotGetItsDeniedFilesPastTheScan() throws Exception {
    Path folder = write(project.resolve("keys/a.pem"), "hush").getParent();
    Files.setPosixFilePermissions(folder, Set.of());
    assertFails(
        confined("true", "Read(**/*.pem)"),
        "chmod 700 keys; cat keys/a.pem",
        "Permission denied|No such file");
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwx------"));
  }

  @Test
  void projectInsideADeniedFolderIsInViewOnlyByName() throws Exception {
    write(project.resolve("a"), "open");
    write(user.resolve("b"), "hush");
    String denied =
        "{'enabled': true, 'filesystem': {'denyRead': ['"
            + scratch
            + "'], 'allowRead': ['"
            + scratch
            + "', '"
            + project
            + "']}}";
    assertThat(run(confined(denied), "cat a && touch c")).isEqualTo(new Ran(0, "open"));
    assertFails(confined(denied), "cat ../user/b", "No such file");
  }

  @Test
  void protectedPathsCanBeNeitherChangedNorCreated() throws Exception {
    write(project.resolve(".git/config"), "old");
    write(project.resolve(".envrc"), "old");
    write(project.resolve("prod/app.conf"), "old");
    write(project.resolve(".config/git/config"), "old");
    ProcessStarter starter =
        confined(
            "{'enabled': true, 'filesystem': {'denyWrite': ['build/keep']}}", "Edit(prod/*.conf)");
    for (String name :
        List.of(
            ".git/config",
            ".envrc",
            "prod/app.conf",
            ".config/git/config",
            ".mcp.json",
            "settings.json",
            ".toolhost/settings.json",
            ".claude/settings.json",
            "build/keep")) {
      assertFails(
          starter,
          "rm -rf " + name + "; mkdir -p $(dirname " + name + "); echo new > " + name,
          "Read-only|Is a directory");
    }
    assertThat(project.toFile().list())
        .containsExactlyInAnyOrder(".git", ".envrc", ".config", "prod");
    assertThat(run(starter, "cat .git/config .envrc prod/app.conf && touch build/other prod/notes"))
        .isEqualTo(new Ran(0, "oldoldold"));
    assertThat(project.resolve("build").toFile().list()).containsExactly("other");
  }

  @Test
  void nestedRepositoriesKeepTheirGitFolders() throws Exception {
    write(project.resolve("clone/.git/config"), "old");
    write(project.resolve("libs/c/module/.git"), "old");
    write(project.resolve("node_modules/a/.git/config"), "old");
    ProcessStarter starter = confined("true");
    assertFails(starter, "echo new > clone/.git/config", "Read-only");
    assertFails(starter, "echo new > libs/c/module/.git", "Read-only");
    assertFails(starter, "mv clone moved", "busy");
    assertThat(run(starter, "touch clone/a libs/c/module/a && rm -r node_modules"))
        .isEqualTo(new Ran(0, ""));
  }

  @Test
  void envrcCannotBeCreatedAndALinkedOneRefusesNothing() throws Exception {
    assertFails(confined("true"), "rmdir .envrc; echo new > .envrc", "Is a directory");
    Files.createSymbolicLink(project.resolve(".envrc"), write(project.resolve("env"), "old"));
    assertFails(confined("true"), "echo new > .envrc", "Read-only");
  }

  @Test
  void repositoryThatAGitFileNamesIsReadOnly() throws Exception {
    write(project.resolve(".git"), "gitdir: store/worktrees/a\r\n");
    write(project.resolve("store/worktrees/a/commondir"), "../..\n");
    write(project.resolve("lib/.git"), "gitdir: " + project.resolve("lib-store") + "\n");
    write(project.resolve("lib-store/HEAD"), "");
    write(project.resolve("odd/.git"), "gitdir: \0");
    ProcessStarter starter = confined("true");
    assertFails(starter, "echo new > store/config", "Read-only");
    assertFails(starter, "echo new > lib-store/config", "Read-only");
    assertThat(run(starter, "touch a lib/a odd/a")).isEqualTo(new Ran(0, ""));
  }

  @ParameterizedTest
  @ValueSource(strings = {"allowWrite", "allowRead"})
  void allowanceThatACommandCouldRedirectIsRefused(String key) throws Exception {
    String value = "{'enabled': true, 'filesystem': {'" + key + "': ['%s']}}";
    assertThat(run(confined(value.formatted("project/cache")), "ln -s ../user cache").code())
        .isZero();
    Files.createSymbolicLink(scratch.resolve("indirect"), project.resolve("cache"));
    for (String path : List.of("project/cache", "indirect")) {
      assertThatThrownBy(() -> run(confined(value.formatted(path)), "true"))
          .hasMessageContainingAll("project/cache is a symbolic link", "name the real path");
    }
    Files.createSymbolicLink(scratch.resolve("loop"), Path.of("loop/loop"));
    Files.createSymbolicLink(scratch.resolve("fixed"), user);
    assertThat(run(confined(value.formatted("fixed', 'loop")), "ls ../user").code()).isZero();
  }

  @Test
  void addedDirectoryThatACommandCouldRedirectIsRefused() throws Exception {
    String andAdded = "true, 'permissions': {'additionalDirectories': ['shared']}";
    assertThat(run(confined(andAdded), "ln -s ../user shared").code()).isZero();
    assertThatThrownBy(() -> run(confined(andAdded), "touch shared/made"))
        .hasMessageContainingAll("project/shared is a symbolic link", "name the real path");
  }

  @Test
  void namedPipeCanBeGuarded() throws Exception {
    assertThat(run(processes, "mkfifo .env").code()).isZero();
    assertFails(
        confined("{'enabled': true, 'filesystem': {'denyWrite': ['.env']}}"), "rm .env", "busy");
  }

  @Test
  void commandGetsNoKernelSettingsTerminalOrStrayDescriptor() throws Exception {
    ProcessStarter starter = confined("true");
    assertThat(run(starter, "test -w /proc/sys/vm/swappiness").code()).isOne();
    assertThat(run(starter, "ls /proc/$$/fd; true").output()).isEqualTo("0\n1\n2\n");
    assertFails(starter, ": < /dev/tty", "No such device");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void commandCannotMakeAUserNamespace(boolean sockets) throws Exception {
    assumeTrue(run(processes, "unshare --user true").code() == 0, "unshare does not work here");
    assertFails(
        confined("{'enabled': true, 'network': {'allowAllUnixSockets': " + sockets + "}}"),
        "unshare --user true",
        "Operation not permitted");
  }

  @Test
  void programIsFoundThroughALinkThatIsOutOfView() throws Exception {
    Path program = write(project.resolve("bin/greet"), "#!/bin/sh\necho hello");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    Path link = Files.createSymbolicLink(user.resolve("current"), program.getParent());
    ProcessStarter.Spec greet =
        new ProcessStarter.Spec(List.of("greet"), project, Map.of("PATH", link.toString()), true);
    try (ChildProcess child =
        confined("{'enabled': true, 'filesystem': {'denyRead': ['~']}}").start(greet)) {
      assertThat(child.process().inputReader().readLine()).isEqualTo("hello");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"project", "."})
  void hiddenWorkingDirectoryIsRefusedWithTheFix(String denied) {
    String value = "{'enabled': true, 'filesystem': {'denyRead': ['" + denied + "']}}";
    assertThatThrownBy(() -> run(confined(value), "true"))
        .hasMessageContainingAll(project + " is hidden", "allowRead");
  }

  @Test
  void hiddenProgramOfAServerPointsToTheServersOwnSetting() throws Exception {
    Path program = write(user.resolve("server"), "#!/bin/sh");
    assertThat(program.toFile().setExecutable(true)).isTrue();
    ProcessStarter starter =
        load(scratch, "{'filesystem': {'denyRead': ['~']}}")
            .forServer("files", BooleanNode.TRUE, processes);
    assertThatThrownBy(
            () ->
                starter.start(
                    new ProcessStarter.Spec(List.of(program.toString()), project, Map.of(), true)))
        .hasMessageContaining("allowRead in the entry of server \"files\"");
  }

  @Test
  void protectedLinkThatCouldBeReplacedRefusesTheCommand() throws Exception {
    Files.createSymbolicLink(project.resolve(".claude"), user);
    assertThatThrownBy(() -> run(confined("true"), "touch made"))
        .hasMessageContaining(".claude is a symbolic link");
    assertThat(project.toFile().list()).containsExactly(".claude");
  }

  @Test
  void placeholdersDoNotMakeAFolderAProject() throws Exception {
    write(scratch.resolve(".git/config"), "");
    SettingsRequest fromInside =
        new SettingsRequest(
            project,
            null,
            user.resolve(".toolhost"),
            user,
            Map.of(),
            List.of(),
            List.of(),
            List.of(),
            null,
            List.of());
    try (ChildProcess running = confined("true").start(spec("read", project))) {
      assertThat(project.toFile().list()).contains(".git", ".toolhost");
      assertThat(Settings.load(fromInside).projectRoot()).isEqualTo(scratch);
    }
  }

  @Test
  void placeholdersLastUntilTheLastSandboxEnds() throws Exception {
    Files.createDirectory(project.resolve(".claude"));
    ChildProcess first = confined("true").start(spec("read", project));
    try (ChildProcess second =
        confined("true").start(spec("echo up; read; echo {} > .mcp.json", project))) {
      assertThat(second.process().inputReader().readLine()).isEqualTo("up");
      first.close();
      second.process().getOutputStream().close();
      assertThat(second.process().waitFor()).isNotZero();
    }
    assertThat(project.toFile().list()).containsExactly(".claude");
    assertThat(project.resolve(".claude")).isEmptyDirectory();
  }

  @Test
  void placeholdersGoWhenTheHostIsTerminated() throws Exception {
    Process host = ChildJvm.start(Host.class, "", scratch.toString());
    assertThat(host.inputReader().readLine()).isEqualTo("up");
    assertThat(project.resolve(".mcp.json")).isDirectory();
    host.toHandle().destroy();
    host.waitFor();
    assertThat(project).isEmptyDirectory();
  }

  @Test
  void sandboxedServerIsSparedWhileItsHostWindsUp() throws Exception {
    Process host = ChildJvm.start(WindingUpHost.class, "", scratch.toString());
    assertThat(host.inputReader().lines()).containsExactly("up", "saved");
    host.waitFor();
    assertThat(project).isEmptyDirectory();
  }

  @Test
  void sandboxThatOutlivesItsHostKeepsItsPlaceholders() throws Exception {
    Process host = ChildJvm.start(Host.class, "", scratch.toString());
    assertThat(host.inputReader().readLine()).isEqualTo("up");
    List<ProcessHandle> orphans = host.descendants().toList();
    try {
      host.destroyForcibly().waitFor();
      run(confined("true"), "true");
      assertThat(project.resolve(".mcp.json")).isDirectory();
    } finally {
      orphans.forEach(ProcessHandle::destroyForcibly);
    }
  }

  @Test
  void placeholdersOfAKilledHostGoWithTheNextCommand() throws Exception {
    Path left =
        Files.createDirectories(project.resolve(".mcp.json/.toolhost-hold-999999999-1"))
            .getParent();
    Files.setAttribute(left, "unix:mode", 01755);
    run(confined("true"), "true");
    assertThat(project).isEmptyDirectory();
  }

  @Test
  void backgroundWorkOutlivesItsShellAndEndsWithTheTree() throws Exception {
    ChildProcess child =
        confined("true").start(spec("env -i setsid sleep 90 >/dev/null 2>&1 &", project));
    child.process().waitFor();
    assertThat(child.isTreeAlive()).isTrue();
    child.close();
    assertThat(child.isTreeAlive()).isFalse();
  }

  @Test
  void loopbackServerIsOutOfReachUnlessTheNetworkIsOn() throws Exception {
    try (ServerSocket server = new ServerSocket(0, 5, InetAddress.getByName("127.0.0.1"))) {
      String connect = "echo > /dev/tcp/127.0.0.1/" + server.getLocalPort();
      assertFails(confined("true"), connect, "refused");
      assertFails(
          confined(
              "{'enabled': true, 'network': {'enabled': true, 'allowedDomains': ['example.com']}}"),
          connect,
          "refused");
      assertThat(run(confined("{'enabled': true, 'network': {'enabled': true}}"), connect).code())
          .isZero();
    }
  }

  @Test
  void unixSocketIsOutOfReachEvenInTheProject() throws Exception {
    String classes =
        Path.of(Client.class.getProtectionDomain().getCodeSource().getLocation().toURI())
            .toString();
    String jdk = System.getProperty("java.home");
    String connect =
        "\""
            + jdk
            + "/bin/java\" -XX:TieredStopAtLevel=1 -cp \""
            + classes
            + "\" '"
            + Client.class.getName()
            + "'";
    String value =
        "{'enabled': true, 'filesystem': {'allowRead': ['"
            + classes
            + "', '"
            + jdk
            + "']}, 'network': {'allowAllUnixSockets': %s}}";
    try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
      server.bind(UnixDomainSocketAddress.of(project.resolve("s")));
      assertFails(
          confined(value.formatted(false)),
          connect,
          "Operation not permitted|UnsupportedOperation");
      assertThat(run(confined(value.formatted(true)), connect)).isEqualTo(new Ran(0, ""));
    }
  }

  @Test
  void environmentIsPassedOnWithoutNamedCredentials() throws Exception {
    assertThat(run(confined("true"), "printenv TOKEN odd.name").output())
        .isEqualTo("dummy\nkept\n");
    assertThat(
            run(
                    confined(
                        "{'enabled': true, 'credentials': {'envVars': [{'name': 'TOKEN', 'mode': 'deny'}]}}"),
                    "env")
                .output())
        .doesNotContain("dummy");
  }

  @Test
  void serverIsConfinedByItsOwnEntryAndInheritsOnlyRestrictions() throws Exception {
    write(user.resolve("private"), "hush");
    Sandbox sandbox =
        load(
            scratch,
            "{'enabled': false, 'filesystem': {'allowWrite': ['~'], 'denyRead': ['~/private']}}");
    ProcessStarter server =
        sandbox.forServer(
            "files", Json.parse("{\"filesystem\": {\"allowRead\": [\"~\"]}}"), processes);
    assertFails(server, "touch ../user/made", "Read-only");
    assertFails(server, "cat ../user/private", "Permission denied");
    assertThat(sandbox.check(processes)).isEmpty();
  }

  static final class Client {
    public static void main(String[] arguments) throws IOException {
      SocketChannel.open(UnixDomainSocketAddress.of("s")).close();
    }
  }

  /** Talks to its child during shutdown, as a host that closes a server does. */
  static final class WindingUpHost {
    public static void main(String[] arguments) throws Exception {
      System.setProperty(Processes.WIND_UP_PROPERTY, "60");
      Path scratch = Path.of(arguments[0]);
      Processes processes = new Processes();
      Process child =
          load(scratch, "true")
              .forCommands(processes)
              .start(spec("echo up; read; sleep 0.2; echo saved", scratch.resolve("project")))
              .process();
      System.out.println(child.inputReader().readLine());
      Runnable windUp =
          () -> {
            try (processes) {
              child.getOutputStream().close();
              System.out.println(child.inputReader().readLine());
            } catch (IOException e) {
              throw new UncheckedIOException(e);
            }
          };
      Runtime.getRuntime().addShutdownHook(new Thread(windUp));
    }
  }

  static final class Host {
    public static void main(String[] arguments) throws Exception {
      Path scratch = Path.of(arguments[0]);
      ChildProcess child =
          load(scratch, "true")
              .forCommands(new Processes())
              .start(spec("echo up; sleep 90", scratch.resolve("project")));
      System.out.println(child.process().inputReader().readLine());
      System.in.readAllBytes();
    }
  }
}
