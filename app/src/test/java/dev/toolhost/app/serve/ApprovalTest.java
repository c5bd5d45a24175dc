package dev.toolhost.app.serve;

import static dev.toolhost.app.serve.Peer.json;
import static dev.toolhost.app.serve.Peer.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.app.Scratch;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Timeout(120)
class ApprovalTest {
  private static final String ASKABLE = "{'elicitation': {}}";
  private static final String ACCEPTED = "{'approval': {'action': 'accept'}}";

  private Scratch scratch;
  private Path file;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    file = scratch.project().resolve("a.txt");
  }

  private static ObjectNode write(String content) {
    return Peer.tool("Write", "{'file_path': 'a.txt', 'content': '" + content + "'}");
  }

  @ParameterizedTest
  @EnumSource(Peer.Era.class)
  void onlyAnAcceptRunsTheCallAndItsSpanIsKept(Peer.Era era) throws Exception {
    try (Peer peer = new Peer(scratch, era, ASKABLE)) {
      for (String no :
          List.of(
              "{'action': 'decline'}",
              "{'action': 'cancel'}",
              "{}",
              "{'action': 'accept', 'content': {'allow': 'no'}}")) {
        JsonNode reply =
            peer.callAndAnswer(
                write("one"),
                no,
                form -> assertThat(form.path("message").asText()).contains("Write", "+one"));
        assertThat(text(reply)).contains("declined");
        assertThat(file).doesNotExist();
      }
      peer.callAndAnswer(
          write("once"), "{'action': 'accept'}", form -> assertThat(file).doesNotExist());
      peer.callAndAnswer(
          write("twice"),
          "{'action': 'accept', 'content': {'allow': 'session'}}",
          form -> assertThat(file).hasContent("once"));
      peer.request("tools/call", write("unasked"));
      assertThat(file).hasContent("unasked");
    }
  }

  @ParameterizedTest
  @EnumSource(Peer.Era.class)
  void aClientWithoutFormsIsToldTheRule(Peer.Era era) throws Exception {
    try (Peer peer = new Peer(scratch, era, "{'elicitation': {'url': {}}}")) {
      assertThat(text(peer.request("tools/call", write("x")))).contains("--allow 'Edit(./a.txt)'");
      assertThat(file).doesNotExist();
    }
  }

  @Test
  void anApprovalCountsOnceAndOnlyForTheRequestThatWasShown() throws Exception {
    try (Peer peer = new Peer(scratch, Peer.Era.MODERN, ASKABLE)) {
      JsonNode unprompted =
          peer.request("tools/call", write("x").set("inputResponses", json(ACCEPTED)));
      assertThat(unprompted.at("/result/resultType").asText()).isEqualTo("input_required");
      JsonNode unanswered =
          peer.request(
              "tools/call", write("x").set("requestState", unprompted.at("/result/requestState")));
      String state = unanswered.at("/result/requestState").asText();

      assertThat(repeat(peer, "other", state).has("error")).isTrue();
      assertThat(repeat(peer, "x", state + "a").has("error")).isTrue();
      assertThat(file).doesNotExist();
      assertThat(repeat(peer, "x", state).at("/result/resultType").asText()).isEqualTo("complete");
      assertThat(file).hasContent("x");
      assertThat(repeat(peer, "x", state).has("error")).isTrue();
    }
  }

  @Test
  void nothingInTheInputCanHideOrPassForAnotherField() throws Exception {
    scratch.userSettings(Upstream.settings("{}"));
    try (Peer peer = new Peer(scratch, Peer.Era.MODERN, ASKABLE)) {
      peer.callAndAnswer(
          Peer.tool("mcp__up__mirror", "{'note\\ndryRun': true, 'to': 'a\\u200bb'}"),
          "{'action': 'decline'}",
          form ->
              assertThat(form.path("message").asText()).contains("note␊dryRun: true", "a\\u200bb"));
    }
  }

  @Test
  void aQuestionEndsWhenItsClientHangsUp() throws Exception {
    try (Peer peer = new Peer(scratch, Peer.Era.LEGACY, ASKABLE)) {
      int id = peer.send("tools/call", write("x"));
      peer.heard("elicitation/create");
      peer.endInput();
      assertThat(text(peer.reply(id))).contains("needs approval");
      assertThat(file).doesNotExist();
    }
  }

  @Test
  void abandonedQuestionsMakeWayForNewCalls() throws Exception {
    try (Peer peer = new Peer(scratch, Peer.Era.MODERN, ASKABLE)) {
      List<String> states = new ArrayList<>();
      for (int i = 0; i <= Admission.MAX_RUNNING; i++) {
        states.add(peer.request("tools/call", write("x")).at("/result/requestState").asText());
      }
      assertThat(repeat(peer, "x", states.get(0)).at("/error/message").asText())
          .contains("expired");
      repeat(peer, "x", states.get(Admission.MAX_RUNNING));
      assertThat(file).hasContent("x");
    }
  }

  private static JsonNode repeat(Peer peer, String content, String state) throws IOException {
    return peer.request(
        "tools/call",
        write(content).put("requestState", state).set("inputResponses", json(ACCEPTED)));
  }
}
