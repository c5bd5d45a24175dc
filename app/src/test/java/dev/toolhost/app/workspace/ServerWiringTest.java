package dev.toolhost.app.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.Scratch;
import dev.toolhost.mcp.client.ServerConfig;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.Path;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerWiringTest {
  @Test
  void onlyASandboxedServerDependsOnDenyRulesAndWorkingDirectories(@TempDir Path temp)
      throws Exception {
    Scratch scratch = new Scratch(temp);
    scratch.userSettings(
        "{\"mcpServers\": {\"a\": {\"command\": \"x\"}, \"b\": {\"command\": \"x\", \"sandbox\": true}}}");
    List<ServerConfig> plain = servers(scratch, builder -> builder);
    assertThat(servers(scratch, builder -> builder.allow("Write"))).isEqualTo(plain);
    assertThat(servers(scratch, builder -> builder.deny("Read(.env)")))
        .contains(plain.get(0))
        .doesNotContain(plain.get(1));
    assertThat(servers(scratch, builder -> builder.addDirectory(temp)))
        .contains(plain.get(0))
        .doesNotContain(plain.get(1));
  }

  private static List<ServerConfig> servers(Scratch scratch, UnaryOperator<HostBuilder> flags)
      throws ToolException {
    HostBuilder builder =
        ToolHost.builder().directory(scratch.project()).environment(scratch.environment());
    return ServerWiring.servers(Settings.load(flags.apply(builder).request()));
  }
}
