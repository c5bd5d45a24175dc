package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.MockHttpServer.answer;
import static dev.toolhost.mcp.client.Rig.await;
import static dev.toolhost.mcp.client.Rig.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ToolResult;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Calls that take more than one request. */
class RoundsTest extends HttpRigTest {
  private static final String FORM = "{'method':'elicitation/create','params':{}}";
  private static final String TASKS = ",'tasks':{'requests':{'tools':{'call':{}}}}";

  @ParameterizedTest
  @ValueSource(ints = {32, 33})
  void thirtyTwoRoundsOfInputAreTheLimit(int wanted) throws Exception {
    MockHttpServer server = http("era=modern");
    server.interceptor =
        (request, exchange) ->
            request.method().equals("tools/call")
                && server.seen("tools/call").size() <= wanted
                && answer(
                    request,
                    exchange,
                    "'result':{'resultType':'input_required','inputRequests':{'q':" + FORM + "}}");
    Recorder caller = new Recorder("{'action':'accept'}");
    rig.with(server.entry());
    if (wanted == 32) {
      assertThat(rig.call("echo", "{}", caller).isError()).isFalse();
    } else {
      assertThat(failureOf(() -> rig.call("echo", "{}", caller))).hasMessageContaining("32 rounds");
    }
    assertThat(caller.askers).hasSize(32);
    assertThat(server.seen("tools/call"))
        .map(call -> call.body().path("id"))
        .hasSize(33)
        .doesNotHaveDuplicates();
  }

  @Test
  void taskReportsProgressUnderItsFirstToken() throws Exception {
    Recorder caller = new Recorder("{}");
    taskServer(TASKS, true);
    assertThat(rig.call("slow", "{}", caller).text()).isEqualTo("done");
    assertThat(caller.progress).containsExactly(1.0);
  }

  @Test
  void taskIsCancelledWithItsCall() throws Exception {
    MockHttpServer server = taskServer(TASKS, false);
    Future<ToolResult> call = rig.threads.submit(() -> rig.call("slow", "{}"));
    await(() -> !server.seen("tasks/result").isEmpty());
    call.cancel(true);
    await(() -> !server.seen("tasks/cancel").isEmpty());
    assertThat(server.seen("tasks/cancel").get(0).body().path("params"))
        .isEqualTo(Rig.json("{'taskId':'t1'}"));
  }

  @Test
  void serverThatDeclaresNoTasksIsAskedForNone() throws Exception {
    MockHttpServer server = taskServer("", true);
    rig.call("slow", "{}");
    assertThat(server.seen("tools/call").get(0).body().path("params").has("task")).isFalse();
  }

  @Test
  void answerToATasksQuestionNamesTheTask() throws Exception {
    String meta = "{'io.modelcontextprotocol/related-task':{'taskId':'t1'}}";
    String form = "{'method':'elicitation/create','params':{'_meta':" + meta + "}}";
    ToolResult reply =
        rig.with(http().entry()).call("ask", form, new Recorder("{'action':'accept'}"));
    assertThat(reply.structured().path("result"))
        .isEqualTo(Rig.json("{'action':'accept','_meta':" + meta + "}"));
  }

  private MockHttpServer taskServer(String capabilities, boolean finishes) throws Exception {
    MockHttpServer server = http();
    server.interceptor =
        (request, exchange) ->
            switch (request.method()) {
              case "initialize" ->
                  answer(
                      request,
                      exchange,
                      "'result':{'protocolVersion':'2025-11-25','capabilities':{'tools':{}"
                          + capabilities
                          + "}}");
              case "tools/list" ->
                  answer(
                      request,
                      exchange,
                      "'result':{'tools':[{'name':'slow','execution':{'taskSupport':'required'}}]}");
              case "tools/call" -> answer(request, exchange, "'result':{'task':{'taskId':'t1'}}");
              case "tasks/result" -> {
                Consumer<String> events = MockHttpServer.stream(exchange, "");
                JsonNode token =
                    server.seen("tools/call").get(0).body().at("/params/_meta/progressToken");
                events.accept(
                    MockServer.json(
                        "{'jsonrpc':'2.0','method':'notifications/progress','params':{'progressToken':%s,'progress':1}}",
                        token));
                if (finishes) {
                  events.accept(
                      MockServer.json(
                          "{'id':%s,'result':{'content':['done']}}", request.body().path("id")));
                }
                yield true;
              }
              default -> false;
            };
    rig.with(server.entry());
    return server;
  }
}
