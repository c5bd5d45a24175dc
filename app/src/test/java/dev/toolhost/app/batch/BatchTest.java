package dev.toolhost.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolResult;
import dev.toolhost.app.Commands;
import dev.toolhost.app.Scratch;
import dev.toolhost.app.render.ResultText;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedOutputStream;
import java.io.PrintStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BatchTest {
  private Scratch scratch;

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
    scratch.write("a.txt", "marigold\n");
  }

  private Scratch.Ran batch(String singleQuoted, String... flags) {
    return scratch.pipe(
        singleQuoted.replace('\'', '"'),
        Stream.concat(Stream.of("batch"), Stream.of(flags)).toArray(String[]::new));
  }

  private static List<JsonNode> lines(Scratch.Ran ran) throws IOException {
    List<JsonNode> lines = new ArrayList<>();
    for (String line : ran.out().lines().toList()) {
      lines.add(Json.parse(line));
    }
    return lines;
  }

  @Test
  void aBadLineFailsAloneAndSetsTheExitCode() throws Exception {
    Scratch.Ran ran =
        batch(
            """
        \uFEFF{'tool':'Read','input':{'file_path':'a.txt'},'id':12345678901234567890}\r
        \r
        {'tool':'Read',
        42
        {'tool':'Read','args':{},'id':'x'}
        {'tool':'Glob','input':{'pattern':'*'},'id':{'n':1.10}}""");
    List<JsonNode> answers = lines(ran);
    assertThat(answers)
        .extracting(answer -> answer.at("/error/kind").asText("ok"))
        .containsExactly("ok", "usage", "usage", "usage", "ok");
    assertThat(answers)
        .extracting(answer -> answer.path("id").toString())
        .containsExactly("12345678901234567890", "", "", "\"x\"", "{\"n\":1.10}");
    assertThat(answers.get(1).at("/error/message").asText()).startsWith("Line 3 is not JSON");
    assertThat(ran.exitCode()).isEqualTo(2);
  }

  @Test
  void aLineThatIsTooLongOrTooDeepIsRefused() throws Exception {
    Scratch.Ran ran =
        batch(
            "x".repeat((32 << 20) + 1)
                + "\n"
                + "[".repeat(5000)
                + "\n{'tool':'Read','input':{'file_path':'a.txt'}}\n");
    assertThat(lines(ran))
        .extracting(answer -> answer.path("ok").asBoolean())
        .containsExactly(false, false, true);
    assertThat(ran.out()).contains("32 MiB");
  }

  @Test
  void linesNearTheLimitFitASmallHeapOneAfterAnother() throws Exception {
    String call = "{\"tool\":\"Write\",\"input\":{\"file_path\":\"big%d\",\"content\":\"%s\"}}\n";
    ProcessBuilder builder = scratch.process("batch", "--yes").redirectErrorStream(true);
    builder.command().add(1, "-Xmx256m");
    Process batch = builder.start();
    try (OutputStream in = batch.getOutputStream()) {
      for (int i = 0; i < 4; i++) {
        in.write(call.formatted(i, "x".repeat(31_000_000)).getBytes(UTF_8));
      }
    }
    String printed = new String(batch.getInputStream().readAllBytes(), UTF_8);
    assertThat(batch.waitFor()).as(printed).isZero();
    assertThat(scratch.project().resolve("big3")).hasSize(31_000_000);
  }

  @Test
  void everyReadSeesTheWriteBeforeItAndNoLaterOne() throws Exception {
    StringBuilder calls = new StringBuilder();
    for (int round = 0; round < 30; round++) {
      calls.append(
          "{'tool':'Write','input':{'file_path':'n.txt','content':'round-"
              + round
              + ".'},'id':"
              + round
              + "}\n");
      calls.append(
          ("{'tool':'Read','input':{'file_path':'n.txt'},'id':" + round + "}\n").repeat(12));
    }
    Scratch.Ran ran = batch(calls.toString(), "--allow", "Write");
    List<JsonNode> answers = lines(ran);
    assertThat(ran.exitCode()).isZero();
    assertThat(answers).hasSize(30 * 13);
    for (int i = 0; i < answers.size(); i++) {
      assertThat(answers.get(i).path("id").asInt()).isEqualTo(i / 13);
      if (i % 13 > 0) {
        assertThat(answers.get(i).at("/content/0/text").asText()).contains("round-" + i / 13 + ".");
      }
    }
  }

  @Test
  void callsShareAWorkingDirectory() throws Exception {
    scratch.write("sub/a.txt", "inner");
    Scratch.Ran ran =
        batch(
            "{'tool':'Bash','input':{'command':'cd sub'}}\n{'tool':'Read','input':{'file_path':'a.txt'}}",
            "--yes");
    assertThat(lines(ran).get(1).toString()).contains("inner");
  }

  @Test
  void answersComeWhileTheInputIsOpenAndAnInterruptCancels() throws Exception {
    Pipe requests = Pipe.open();
    Pipe answers = Pipe.open();
    try (PrintStream in = new PrintStream(Channels.newOutputStream(requests.sink()), true, UTF_8);
        BufferedReader out = new BufferedReader(Channels.newReader(answers.source(), UTF_8))) {
      FutureTask<Integer> batch =
          new FutureTask<>(
              () ->
                  Commands.cli()
                      .run(
                          scratch.invocation(
                              Channels.newInputStream(requests.source()),
                              Channels.newOutputStream(answers.sink()),
                              System.err,
                              "batch",
                              "--yes")));
      Thread thread = new Thread(batch);
      thread.start();
      in.println("{\"tool\":\"Read\",\"input\":{\"file_path\":\"a.txt\"}}");
      assertThat(out.readLine()).contains("marigold");
      in.println("{\"tool\":\"Bash\",\"input\":{\"command\":\"touch begun; sleep 600\"},\"id\":2}");
      in.println("{\"tool\":\"Bash\",\"input\":{\"command\":\"touch later\"}}");
      while (!Files.exists(scratch.project().resolve("begun"))) {
        thread.join(10);
      }
      thread.interrupt();
      assertThat(out.readLine()).contains("\"id\":2", "cancelled");
      assertThat(batch.get()).isEqualTo(130);
      assertThat(scratch.project().resolve("later")).doesNotExist();
    }
  }

  @Test
  void anAnthropicMessageGetsOneMessageWithEveryResult() throws Exception {
    Files.write(
        scratch.project().resolve("dot.png"),
        Base64.getDecoder()
            .decode(
                "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="));
    Scratch.Ran ran =
        batch(
            "{'role':'assistant','content':[{'type':'text','text':'Looking.'},"
                + "{'type':'tool_use','id':'t1','name':'Read','input':{'file_path':'dot.png'}},"
                + "{'type':'tool_use','id':'t2','name':'Write','input':{'file_path':'b','content':''}}]}\n"
                + "{'type':'tool_use','id':'t3','name':'Read','input':{'file_path':'a.txt'}}",
            "--format",
            "anthropic");
    JsonNode message = lines(ran).get(0);
    assertThat(message.path("role").asText()).isEqualTo("user");
    assertThat(message.findValuesAsText("tool_use_id")).containsExactly("t1", "t2");
    assertThat(message.findValuesAsText("is_error")).containsExactly("false", "true");
    assertThat(message.findValuesAsText("media_type")).containsExactly("image/png");
    assertThat(message.at("/content/1/content/0/text").asText()).contains("needs approval");
    assertThat(lines(ran).get(1).at("/content/0/text").asText()).contains("marigold");
    assertThat(ran.exitCode()).isZero();
  }

  @Test
  void anAnthropicErrorHoldsOnlyText() throws Exception {
    ToolResult shot =
        ToolResult.ofContent(
                List.of(Content.text("No such button."), Content.image(new byte[3], "image/png")))
            .asError();
    Outcome failed =
        new Outcome(
            "Click", shot, new Outcome.Failure(ErrorKind.FAILED, "No such button."), Duration.ZERO);
    try (ToolHost host =
        ToolHost.builder().project(scratch.project()).environment(scratch.environment()).build()) {
      Shape shape = new AnthropicShape(new ResultText(host.configuration().last().spills()));
      JsonNode content = shape.answer(shape.request(Json.object()), failed).path("content");
      assertThat(content.findValuesAsText("type")).containsOnly("text");
      assertThat(content.toString()).contains("No such button.", ".png");
    }
  }

  @Test
  void onceOutputHasClosedTheBatchStops() {
    String calls =
        "{'tool':'Glob','input':{'pattern':'*'}}\n{'tool':'Bash','input':{'command':'sleep 100'}}\n{'tool':'Bash','input':{'command':'touch later'}}\n";
    OutputStream closed = new PipedOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    InputStream in = new ByteArrayInputStream(calls.replace('\'', '"').getBytes(UTF_8));
    assertThat(Commands.cli().run(scratch.invocation(in, closed, err, "batch", "--yes")))
        .isEqualTo(1);
    assertThat(err.toString(UTF_8)).contains("the rest of the batch did not run");
    assertThat(scratch.project().resolve("later")).doesNotExist();
  }

  @Test
  void bothOpenAiApisGetTheirOwnShape() throws Exception {
    List<JsonNode> answers =
        lines(
            batch(
                """
        {'role':'assistant','content':null,'tool_calls':[{'id':'c1','type':'function','function':{'name':'Read','arguments':'{\\'file_path\\':\\'a.txt\\'}'}},{'id':'c2','type':'function','function':{'name':'Read','arguments':'{oops'}}]}
        [{'type':'reasoning'},{'type':'function_call','id':'item','call_id':'c3','name':'Glob','arguments':'{\\'pattern\\':\\'*\\'}'}]
        {'role':'assistant','content':'Done.'}
        """,
                "--format",
                "openai"));
    assertThat(answers.get(0).findValuesAsText("tool_call_id")).containsExactly("c1", "c2");
    assertThat(answers.get(0).at("/0/content").asText()).contains("marigold");
    assertThat(answers.get(0).at("/1/content").asText())
        .startsWith("Error: The arguments are not JSON");
    assertThat(answers.get(1).toString())
        .startsWith("[{\"type\":\"function_call_output\",\"call_id\":\"c3\",\"output\":\"a.txt");
    assertThat(answers.get(2).toString()).isEqualTo("[]");
  }
}
