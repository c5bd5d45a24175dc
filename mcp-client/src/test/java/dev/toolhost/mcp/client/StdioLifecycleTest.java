package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.await;
import static dev.toolhost.mcp.client.Rig.failureOf;
import static dev.toolhost.mcp.client.Rig.shellLine;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StdioLifecycleTest extends RigTest {
  @ParameterizedTest
  @CsvSource({
    "probe=-32601,2025-11-25",
    "probe=-32602,2025-11-25",
    "probe=silent,2025-11-25",
    "probe=exit,2025-11-25",
    "revision=2024-11-05,2024-11-05"
  })
  void olderServersConnectThroughInitializeAndAreNotProbedTwice(String option, String revision)
      throws Exception {
    rig.with(rig.mock(option)).call("echo", "{}");
    assertThat(rig.servers.status().get(0).revision()).isEqualTo(revision);
    rig.servers.restart("s");
    rig.call("echo", "{}");
    assertThat(rig.received("server/discover")).hasSize(1);
  }

  @Test
  void modernServerIsUsedStatelesslyEvenIfItWasLegacyLastTime() throws Exception {
    Path script = folder.resolve("server.sh");
    ObjectNode entry = Json.object().put("command", "sh");
    entry.putArray("args").add(script.toString());
    Files.writeString(script, shellLine(rig.mock()));
    rig.with(entry).call("echo", "{}");
    Files.writeString(script, shellLine(rig.mock("era=modern")));
    rig.servers.restart("s");
    rig.call("echo", "{}");
    assertThat(rig.servers.status().get(0).revision()).isEqualTo("2026-07-28");
  }

  @Test
  void protocolSettingSkipsTheProbe() throws Exception {
    rig.with(rig.mock("era=dual").put("protocol", "2025-06-18")).call("echo", "{}");
    assertThat(rig.servers.status().get(0).revision()).isEqualTo("2025-06-18");
    assertThat(rig.received("server/discover")).isEmpty();
  }

  @Test
  void strayOutputIsLoggedPrivatelyAndSkipped() throws Exception {
    rig.with(rig.mock("noisy"));
    assertThat(rig.call("echo", "{'a':1}").structured().at("/arguments/a").asInt()).isEqualTo(1);
    Path log = rig.servers.logFile("s");
    assertThat(log).content().contains("booting...", "{\"level\":30}");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(log)))
        .isEqualTo("rw-------");
  }

  @Test
  void crashFailsTheCallWithoutReplayAndTheNextCallRestarts() throws Exception {
    long first = rig.with(rig.mock()).pid("s");
    ToolException failure = failureOf(() -> rig.call("crash", "{}"));
    assertThat(failure.kind()).isEqualTo(ErrorKind.UNAVAILABLE);
    assertThat(failure).hasMessageContainingAll("status 7", "out of cheese", "toolhost mcp logs s");
    assertThat(rig.pid("s")).isNotEqualTo(first);
    assertThat(rig.received("tools/call"))
        .filteredOn(call -> call.at("/params/name").asText().equals("crash"))
        .hasSize(1);
  }

  @Test
  void brokenServersLeakNoSecretAndHideNoOtherServer() throws Exception {
    rig.configure(
        rig.servers,
        rig.config("bad", rig.mock("fail=key " + Rig.SECRET + " refused")),
        rig.config("absent", Json.object().put("command", "no-such-" + Rig.SECRET)),
        rig.config("off", rig.mock().put("disabled", true)),
        rig.config("good", rig.mock()));
    Listing<Tool<?, ?>> listing = rig.servers.tools();
    assertThat(listing.items())
        .isNotEmpty()
        .allMatch(tool -> tool.name().startsWith("mcp__good__"));
    assertThat(listing.problems()).hasSize(2);
    assertThat(listing.problems().get(0)).contains("status 3", "key [redacted] refused");
    assertThat(
            listing.problems()
                + ""
                + rig.servers.status()
                + Files.readString(rig.servers.logFile("bad")))
        .doesNotContain(Rig.SECRET);
    assertThat(failureOf(() -> rig.call("mcp__off__echo", "{}")).kind())
        .isEqualTo(ErrorKind.DISABLED);
  }

  @Test
  void slowStartHoldsUpOnlyItsOwnTools() throws Exception {
    Path gate = folder.resolve("gate");
    rig.configure(
        rig.servers, rig.config("slow", rig.mock("gate=" + gate)), rig.config("s", rig.mock()));
    rig.servers.prestart("mcp__slow__echo");
    Future<ToolResult> slow = rig.threads.submit(() -> rig.call("mcp__slow__echo", "{}"));
    assertThat(rig.servers.findTool("Read")).isEmpty();
    rig.call("echo", "{}");
    assertThat(slow).isNotDone();
    Files.createFile(gate);
    assertThat(slow.get().isError()).isFalse();
    assertThat(rig.starts).hasValue(2);
  }

  @Test
  void serverThatNeverAnswersFailsAtItsStartupLimit() throws Exception {
    rig.with(rig.mock("gate=" + folder.resolve("never")).put("startupTimeout", 100));
    ToolException failure = failureOf(() -> rig.call("echo", "{}"));
    assertThat(failure.kind()).isEqualTo(ErrorKind.UNAVAILABLE);
    assertThat(failure).hasMessageContaining("startupTimeout");
  }

  @Test
  void stubbornServerBehindAShellIsStopped() throws Exception {
    ObjectNode entry = Json.object().put("command", "sh");
    entry.putArray("args").add("-c").add(shellLine(rig.mock("stubborn")) + "; true");
    long pid = rig.with(entry).pid("s");
    rig.servers.close();
    await(() -> isGone(pid));
  }

  /** A host that prints its server's process id if text survives the trip, and waits for input. */
  public static final class Host {
    private Host() {}

    public static void main(String[] arguments) throws Exception {
      Rig own = new Rig(Path.of(arguments[0]));
      ObjectNode entry = Json.object().put("command", "sh");
      entry.putArray("args").add("-c").add(shellLine(own.mock("stubborn")) + "; true");
      String echoed =
          own.with(entry).call("echo", "{'a':'雪ü🙂'}").structured().at("/arguments/a").asText();
      System.out.println(echoed.equals("雪ü🙂") ? own.pid("s") : "mangled");
      System.in.read();
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"TERM", "HUP"})
  void hostInALatin1LocaleKeepsTextAndLeavesNoServerWhenSignalled(String signal) throws Exception {
    List<String> command =
        MockServer.command(System.getProperty("java.class.path"), folder.toString());
    command.set(command.indexOf(MockServer.class.getName()), Host.class.getName());
    command.add(1, "-Dfile.encoding=ISO-8859-1");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("LC_ALL", "C");
    Process host = builder.start();
    try {
      long pid = Long.parseLong(host.inputReader().readLine());
      new ProcessBuilder("sh", "-c", "kill -" + signal + " " + host.pid()).start().waitFor();
      // Under nohup the signal is ignored, and the host leaves by this instead.
      host.getOutputStream().close();
      host.waitFor();
      await(() -> isGone(pid));
    } finally {
      host.destroyForcibly();
    }
  }

  @Test
  void serverGetsAMinimalEnvironmentUnlessItOptsOut() throws Exception {
    rig.environment.putAll(
        Map.of("API_KEY", "k", "npm_config_registry", "r", "NPM_CONFIG_TOKEN", "t"));
    ObjectNode entry = rig.mock();
    entry.putObject("env").put("OWN", 5);
    rig.with(entry);
    assertThat(
            List.of(
                env("API_KEY"), env("NPM_CONFIG_TOKEN"), env("npm_config_registry"), env("OWN")))
        .containsExactly("null", "null", "r", "5");
    rig.with(entry.put("inheritEnv", true));
    assertThat(env("API_KEY")).isEqualTo("k");
  }

  @Test
  void onlyChangedServersRestartAndEqualOnesAreShared() throws Exception {
    ServerConfig kept = rig.config("kept", rig.mock());
    rig.configure(rig.servers, kept, rig.config("s", rig.mock()));
    long keptPid = rig.pid("kept");
    long changedPid = rig.pid("s");
    try (McpServers otherHost = new McpServers(rig.pool)) {
      rig.configure(otherHost, rig.config("kept", rig.mock()));
      assertThat(otherHost.findTool("mcp__kept__echo")).isPresent();
    }
    rig.configure(rig.servers, kept, rig.config("s", rig.mock("noisy")));
    assertThat(rig.pid("kept")).isEqualTo(keptPid);
    assertThat(isGone(changedPid)).isTrue();
    assertThat(rig.starts).hasValue(2);
  }

  @Test
  void rememberedEraIsDroppedWhenTheServerExitsOnIt() throws Exception {
    Path script = Files.writeString(folder.resolve("server.sh"), shellLine(rig.mock()));
    ObjectNode entry = Json.object().put("command", "sh");
    entry.putArray("args").add(script.toString());
    rig.with(entry).toolNames();
    Files.writeString(script, "read -r line; exit 1");
    rig.servers.restart("s");
    failureOf(() -> rig.call("echo", "{}"));
    Files.writeString(script, shellLine(rig.mock("era=dual")));
    rig.pid("s");
    assertThat(rig.servers.status().get(0).revision()).isEqualTo("2026-07-28");
  }

  private String env(String name) throws Exception {
    return rig.call("env", "{'name':'" + name + "'}").text();
  }

  /** An orphan that nobody has reaped has no command. */
  private static boolean isGone(long pid) {
    return ProcessHandle.of(pid).flatMap(process -> process.info().command()).isEmpty();
  }
}
