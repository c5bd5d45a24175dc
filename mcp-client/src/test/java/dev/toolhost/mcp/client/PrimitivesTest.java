package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.await;
import static dev.toolhost.mcp.client.Rig.failureOf;
import static dev.toolhost.mcp.client.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolResult;
import dev.toolhost.mcp.protocol.ToolJson;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Every primitive, over every transport and in both eras. One server serves all the tests. */
@ParameterizedClass
@Execution(ExecutionMode.SAME_THREAD)
@ValueSource(strings = {"stdio legacy", "stdio modern", "http legacy", "http modern", "sse legacy"})
class PrimitivesTest {
  private static final String FORM =
      "{'method':'elicitation/create','params':{'message':'Who?','requestedSchema':{'properties':{'name':{'default':'x'},'age':{'default':30}}}}}";

  private static Rig rig;
  private static MockHttpServer http;
  private static Recorder caller;

  @Parameter String way;

  @BeforeParameterizedClassInvocation
  static void open(String way, @TempDir Path folder) throws Exception {
    String era = "era=" + way.split(" ")[1];
    rig = new Rig(folder);
    http = new MockHttpServer(era);
    caller = new Recorder("{'action':'accept','content':{'name':'Ada'}}");
    ObjectNode entry =
        way.startsWith("stdio")
            ? rig.mock(era)
            : Json.object().put("url", http.url(way.startsWith("sse") ? "/sse" : "/mcp"));
    rig.with(entry.set("roots", json("[{'uri':'file:///data','name':'Data'}]")));
  }

  @AfterParameterizedClassInvocation
  static void close() {
    rig.close();
    http.close();
  }

  @Test
  void valuesKeepTheirTypesDigitsAndCharacters() throws Exception {
    String arguments =
        "{'text':'雪ü🙂\\n','box':{'w':2},'big':123456789012345678901234567890,'ver':1.10}";
    assertThat(Json.text(rig.call("echo", arguments).structured().path("arguments")))
        .isEqualTo(Json.text(json(arguments)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'content':[{'type':'text','text':'a','annotations':{'priority':1}}],'structuredContent':{'a':1}}",
        "{'content':[],'structuredContent':[1,null]}",
        "{'content':[{'type':'image','data':'AP8=','mimeType':'image/png'},{'type':'hologram'}],'structuredContent':{},'_meta':{'k':1},'novel':true}",
        "{'content':[{'type':'resource_link','uri':'a://b'}],'structuredContent':{'why':1},'isError':true}"
      })
  void resultsPassThroughWhole(String result) throws Exception {
    assertThat(ToolJson.toJson(rig.call("result", "{'result':" + result + "}")))
        .isEqualTo(json(result));
  }

  @Test
  void overlappingCallsGetTheirOwnAnswers() throws Exception {
    List<Future<ToolResult>> calls = new ArrayList<>();
    for (int i = 0; i < 50; i++) {
      String arguments = "{'n':" + i + ",'pad':'" + "x".repeat(i * 300) + "'}";
      calls.add(rig.threads.submit(() -> rig.call("echo", arguments)));
    }
    for (int i = 0; i < 50; i++) {
      assertThat(calls.get(i).get().structured().at("/arguments/n").asInt()).isEqualTo(i);
    }
  }

  @Test
  void progressAndWantedLogsReachTheCaller() throws Exception {
    rig.call("work", "{'steps':3,'ms':0}", caller);
    rig.call("log", "{'level':'debug','data':'quiet'}", caller);
    rig.call("log", "{'level':'error','data':{'key':'" + Rig.SECRET + "'}}", caller);
    assertThat(caller.progress).containsExactly(1.0, 2.0, 3.0);
    assertThat(caller.logs).containsExactly(json("{'level':'error','data':{'key':'[redacted]'}}"));
  }

  @Test
  void formsGoToTheCallerAndGetTheirDefaults() throws Exception {
    assertThat(rig.call("ask", FORM, caller).structured().path("result"))
        .isEqualTo(json("{'action':'accept','content':{'name':'Ada','age':30}}"));
    assertThat(caller.askers).containsOnly("s");
    assertThat(rig.call("ask", FORM).structured().path("result"))
        .isEqualTo(json("{'action':'decline'}"));
  }

  @Test
  void modeThatWasNeverOfferedIsRefused() throws Exception {
    JsonNode reply =
        rig.call("ask", "{'method':'elicitation/create','params':{'mode':'novel'}}", caller)
            .structured();
    if (way.endsWith("modern")) {
      assertThat(reply.at("/result/action").asText()).isEqualTo("decline");
    } else {
      assertThat(reply.at("/error/code").asInt()).isEqualTo(-32602);
    }
  }

  @Test
  void samplingGoesToACallerThatOffersIt() throws Exception {
    String request = "{'method':'sampling/createMessage','params':{'maxTokens':1}}";
    assertThat(
            rig.call("ask", request, new Recorder("{'model':'m'}"))
                .structured()
                .at("/result/model")
                .asText())
        .isEqualTo("m");
    String refusal =
        way.endsWith("modern")
            ? failureOf(() -> rig.call("ask", request)).getMessage()
            : rig.call("ask", request).structured().at("/error/message").asText();
    assertThat(refusal).contains("which this caller cannot give");
  }

  @Test
  void rootsAreGivenWithTheirNames() throws Exception {
    assertThat(rig.call("ask", "{'method':'roots/list'}").structured().at("/result/roots"))
        .isEqualTo(json("[{'uri':'file:///data','name':'Data'}]"));
  }

  @Test
  void announcedToolsAreListedAndPassedOn() throws Exception {
    rig.call("echo", "{}");
    rig.servers.subscribe("mock://note", () -> {}).orElseThrow();
    CountDownLatch told = new CountDownLatch(1);
    rig.servers.addListener(
        new ServerListener() {
          @Override
          public void toolsChanged(String server) {
            told.countDown();
          }
        });
    rig.call("add-tool", "{'name':'fresh'}");
    told.await();
    await(() -> rig.toolNames().contains("mcp__s__fresh"));
  }

  @Test
  void resourcesAreListedReadCompletedAndWatched() throws Exception {
    assertThat(rig.servers.resources().items())
        .containsExactly(
            new ResourceSource.Entry(
                "s", (ObjectNode) json("{'uri':'mock://note','name':'note'}")));
    ResourceSource.Found row = rig.servers.findResource(null, "db:///users/7").orElseThrow();
    assertThat(row.accesses()).containsExactly(new Access.ServerResource("s", "db:///users/7"));
    assertThat(row.read(Rig.context(caller)).at("/contents/1/blob").asText()).isEqualTo("AP8=");
    assertThat(rig.servers.findResource(null, "db:///users")).isEmpty();
    assertThat(rig.servers.completeResource("db:///{table}/{id}", "table", "us", Map.of()))
        .containsExactly("us-ref/resource");

    CountDownLatch updated = new CountDownLatch(1);
    Runnable unsubscribe = rig.servers.subscribe("db:///users/7", updated::countDown).orElseThrow();
    rig.call("touch", "{'uri':'db:///users/7'}");
    updated.await();
    unsubscribe.run();
  }

  @Test
  void promptsAreNamedCheckedAndCompleted() throws Exception {
    assertThat(rig.servers.prompts().items().get(0).definition().path("name").asText())
        .isEqualTo("mcp__s__greet_user");
    PromptSource.Prompt prompt = rig.servers.findPrompt("mcp__s__greet-user").orElseThrow();
    assertThat(
            prompt
                .get(Map.of("who", "Ada"), Rig.context(caller))
                .at("/messages/0/content/text")
                .asText())
        .isEqualTo("Hello Ada");
    assertThat(failureOf(() -> prompt.get(Map.of("tone", "dry"), Rig.context(caller))))
        .hasMessageContaining("who");
    assertThat(prompt.complete("who", "A", Map.of("tone", "dry"))).containsExactly("A-ref/prompt");
  }

  @Test
  void callsPastALimitFailAndTheConnectionLives() throws Exception {
    long before = rig.pid("s");
    assertThat(failureOf(() -> rig.call("deep", "{}"))).hasMessageContaining("200 levels");
    assertThat(failureOf(() -> rig.call("again", "{'method':'roots/list'}")))
        .hasMessageContaining("32 rounds");
    assertThat(failureOf(() -> rig.call("result", "{'result':{'resultType':'novel'}}")))
        .hasMessageContaining("novel");
    assertThat(rig.pid("s")).isEqualTo(before);
  }
}
