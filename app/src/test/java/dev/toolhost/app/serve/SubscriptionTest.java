package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.Peer.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SubscriptionTest {
  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  @Test
  void aLaterDenyRuleSilencesAResource() throws Exception {
    scratch.userSettings(Upstream.settings("{'allow': ['mcp__up']}"));
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, "{}")) {
      peer.listen("{'resourceSubscriptions': ['up://note']}");
      peer.call("mcp__up__grow", "{}");
      peer.heard("notifications/resources/updated");
      Files.move(
          scratch.write(
              "draft", Upstream.settings("{'allow': ['mcp__up'], 'deny': ['ReadMcpResource']}")),
          scratch.toolhostHome().resolve("settings.json"),
          StandardCopyOption.ATOMIC_MOVE);
      for (int change = 0; change < 20; change++) {
        peer.call("mcp__up__grow", "{}");
      }
      assertThat(peer.unclaimed().toString()).doesNotContain("resources/updated");
    }
  }

  @Test
  void aStreamEndsInGoodOrderWhenTheInputDoes() throws Exception {
    ObjectNode listen =
        json("{'jsonrpc': '2.0', 'id': 1, 'method': 'subscriptions/listen'}")
            .set("params", Peer.modern(Json.object(), "{}"));
    assertThat(scratch.pipe(Json.text(listen) + "\n", "serve").out().lines())
        .satisfiesExactly(
            first -> assertThat(first).contains("acknowledged"),
            last -> assertThat(last).contains("\"result\"", "subscriptionId"));
  }

  @Test
  void aStreamEndsInGoodOrderOnASignal() throws Exception {
    Running server = new Running(scratch);
    try (Peer peer = new Peer(server, Peer.Era.MODERN, "{}")) {
      peer.listen("{}");
      server.stop();
      assertThat(peer.reply(1).at("/result/resultType").asText()).isEqualTo("complete");
    }
  }
}
