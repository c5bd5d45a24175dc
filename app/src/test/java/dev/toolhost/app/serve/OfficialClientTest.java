package dev.toolhost.app.serve;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.toolhost.app.Scratch;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The official Java client, as an independent peer. */
@Timeout(120)
class OfficialClientTest {
  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    scratch.userSettings(Upstream.settings("{'allow': ['mcp__up']}"));
  }

  @Test
  void overStdio() {
    List<String> command =
        scratch.process("serve", "--project", scratch.project().toString()).command();
    ServerParameters server =
        ServerParameters.builder(command.get(0))
            .args(command.subList(1, command.size()))
            .env(scratch.environment())
            .addEnvVar("TOOLHOST_HOME", scratch.toolhostHome().toString())
            .build();
    listAndCall(new StdioClientTransport(server, new JacksonMcpJsonMapper(new ObjectMapper())));
  }

  @Test
  void overHttp() throws Exception {
    try (Running server = new Running(scratch, "--http", "0", "--no-auth")) {
      listAndCall(HttpClientStreamableHttpTransport.builder(server.url().toString()).build());
    }
  }

  private void listAndCall(McpClientTransport transport) {
    McpSyncClient client =
        McpClient.sync(transport)
            .initializationTimeout(Duration.ofMinutes(1))
            .requestTimeout(Duration.ofMinutes(1))
            .enableCallToolSchemaCaching(true)
            .capabilities(McpSchema.ClientCapabilities.builder().elicitation().build())
            .elicitation(
                form -> new McpSchema.ElicitResult(McpSchema.ElicitResult.Action.ACCEPT, Map.of()))
            .build();
    try {
      client.initialize();
      assertThat(client.listTools().tools())
          .extracting(McpSchema.Tool::name)
          .contains("Write", "mcp__up__mirror");
      assertThat(client.listResources().resources())
          .extracting(McpSchema.Resource::uri)
          .containsExactly("up://note");
      assertThat(client.listPrompts().prompts())
          .extracting(McpSchema.Prompt::name)
          .containsExactly("mcp__up__greet");

      Path file = scratch.project().resolve("a.txt");
      client.callTool(
          new McpSchema.CallToolRequest(
              "Write", Map.of("file_path", file.toString(), "content", "approved")));
      assertThat(file).hasContent("approved");

      String big = "x".repeat(100_000);
      McpSchema.CallToolResult text = client.callTool(mirrored("mcp__up__text", big));
      assertThat(text.isError()).isNotEqualTo(true);
      assertThat(text.structuredContent().toString())
          .contains(scratch.environment().get("TMPDIR"))
          .hasSizeLessThan(big.length());
      assertThat(
              client.callTool(mirrored("mcp__up__rows", List.of(big))).content().get(0).toString())
          .contains("The call succeeded");
    } finally {
      client.closeGracefully();
    }
  }

  private static McpSchema.CallToolRequest mirrored(String tool, Object body) {
    return new McpSchema.CallToolRequest(tool, Map.of("structuredContent", Map.of("body", body)));
  }
}
