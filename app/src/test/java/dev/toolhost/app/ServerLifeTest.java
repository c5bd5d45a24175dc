package dev.toolhost.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What happens around a server's own process: its last words, and its last moments. */
class ServerLifeTest {
  private Scratch scratch;

  @BeforeEach
  void makeScratch(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  private void configure(String script) throws IOException {
    ObjectNode settings = Json.object();
    ObjectNode server =
        settings
            .putObject("mcpServers")
            .putObject("shell")
            .put("command", "sh")
            .put("protocol", "legacy");
    server.putArray("args").add(scratch.write("server.sh", script).toString());
    server.putObject("env").put("KEY", "${DEMO_KEY:-}");
    scratch.userSettings(Json.text(settings));
  }

  @Test
  void aSecretOfSeveralLinesStaysOutOfTheLog() throws IOException {
    configure("echo \"bad key: $KEY\" >&2; exit 1");
    scratch.environment().put("DEMO_KEY", "dummy-first-line\ndummy-second-line");
    Scratch.Ran failed = scratch.run("run", "--yes", "--tool", "mcp__shell__save");
    assertThat(failed.err() + scratch.run("mcp", "logs", "shell").out())
        .contains("bad key")
        .doesNotContain("dummy");
  }

  @Test
  void aServerCanSaveItsStateWhenTheHostIsTerminated() throws Exception {
    configure(
        """
        while read -r line; do
          id=$(printf %s "$line" | sed -n 's/.*"id":\\([0-9]*\\).*/\\1/p')
          case $line in
            *'"initialize"'*) result='{"protocolVersion":"2025-11-25","capabilities":{"tools":{}}}' ;;
            *tools/list*) result='{"tools":[{"name":"save","inputSchema":{"type":"object"}}]}' ;;
            *tools/call*) result='{"content":[]}' ;;
            *) continue ;;
          esac
          echo "{\\"jsonrpc\\":\\"2.0\\",\\"id\\":$id,\\"result\\":$result}"
        done
        sleep 0.7 && touch saved
        """);
    Process host = scratch.process("batch", "--yes").start();
    host.getOutputStream()
        .write("{\"tool\": \"mcp__shell__save\", \"input\": {}}\n".getBytes(UTF_8));
    host.getOutputStream().flush();
    assertThat(host.inputReader(UTF_8).readLine()).contains("\"ok\":true");
    host.toHandle().destroy();
    host.waitFor();
    assertThat(scratch.project().resolve("saved")).exists();
  }
}
