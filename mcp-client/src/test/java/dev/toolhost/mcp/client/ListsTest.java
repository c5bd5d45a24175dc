package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.failureOf;
import static dev.toolhost.mcp.client.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.file.SafeFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ListsTest extends HttpRigTest {
  @Test
  void pagesAreJoinedUpToALimit() throws Exception {
    List<String> whole = rig.with(http().entry()).toolNames();
    assertThat(rig.with(http("pages=each").entry()).toolNames()).isEqualTo(whole);
    assertThat(rig.with(rig.mock("pages=endless")).servers.tools().problems())
        .singleElement()
        .asString()
        .contains("1000 pages");
  }

  @Test
  void savedListAnswersWithoutTheServerUntilRefreshedOrTheEntryChanges() throws Exception {
    MockHttpServer server = http();
    List<String> names = rig.with(server.entry()).toolNames();
    nextRun(server.entry());
    server.seen.clear();
    assertThat(rig.toolNames()).isEqualTo(names).isEqualTo(rig.servers.knownToolNames());
    assertThat(rig.servers.peekTool("mcp__s__echo")).isPresent();
    assertThat(server.seen("initialize")).isEmpty();
    rig.servers.refresh();
    rig.toolNames();
    assertThat(server.seen("initialize")).hasSize(1);
    nextRun(server.entry().put("timeout", 5000));
    assertThat(rig.servers.knownToolNames()).isEmpty();
  }

  @Test
  void listThatMayNotBeKeptIsNotSaved() throws Exception {
    ObjectNode entry = http("era=modern", "ttl=0").entry();
    assertThat(rig.with(entry).toolNames()).isNotEmpty();
    nextRun(entry);
    assertThat(rig.servers.knownToolNames()).isEmpty();
  }

  @Test
  void staleOrDamagedSavedListFailsNoCallAndIsRenewed() throws Exception {
    ObjectNode entry = http().entry();
    rig.with(entry).toolNames();
    for (String replacement : List.of("\"gone\"", "}")) {
      nextRun(entry);
      try (Stream<Path> files = Files.list(folder.resolve("home/cache/mcp"))) {
        Path saved = files.findFirst().orElseThrow();
        Files.writeString(saved, Files.readString(saved).replace("\"echo\"", replacement));
      }
      assertThat(rig.call("echo", "{}").isError()).isFalse();
      nextRun(entry);
      assertThat(rig.servers.knownToolNames())
          .contains("mcp__s__echo")
          .doesNotContain("mcp__s__gone");
    }
  }

  @Test
  void resourceToolsListAndReadUnderTheRules() throws Exception {
    Supplier<List<ResourceSource>> sources =
        () -> rig.servers.hasServers() ? List.of(rig.servers) : List.of();
    try (ToolHost host =
            rig.host()
                .deny("mcp__shut")
                .tool(new ListMcpResources(sources))
                .tool(new ReadMcpResource(sources))
                .build();
        Session session = host.openSession()) {
      assertThat(session.call("ListMcpResources", Json.object()).error().kind())
          .isEqualTo(ErrorKind.DISABLED);
      ObjectNode entry = http().entry();
      rig.with(entry);
      assertThat(session.call("ListMcpResources", json("{'server':'s'}")).text())
          .contains("mock://note", "db:///{table}/{id}");
      assertThat(session.call("ReadMcpResource", json("{'uri':'db:///a/1'}")).text())
          .isEqualTo("db:///a/1");
      assertThat(session.call("ReadMcpResource", json("{'uri':'un://listed'}")).error().kind())
          .isEqualTo(ErrorKind.INVALID_INPUT);
      assertThat(session.call("ReadMcpResource", json("{'uri':'un://listed','server':'s'}")).ok())
          .isTrue();

      rig.configure(rig.servers, rig.config("s", entry), rig.config("shut", entry));
      assertThat(session.call("ReadMcpResource", json("{'uri':'mock://note'}")).error().message())
          .contains("s, shut");
      assertThat(
              session
                  .call("ReadMcpResource", json("{'uri':'mock://note','server':'shut'}"))
                  .error()
                  .kind())
          .isEqualTo(ErrorKind.DENIED);
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{}|command",
        "{'command':'c','args':'dummy-4417'}|args",
        "{'command':'c','env':{'A':[]}}|env",
        "{'command':'c','env':{'A=dummy-4417':''}}|env",
        "{'command':'c','timeout':-1}|timeout",
        "{'command':'c','timeout':true}|timeout",
        "{'command':'c','roots':'x'}|roots",
        "{'command':'c','protocol':'1'}|protocol",
        "{'url':'ftp://dummy-4417'}|url",
        "{'url':'http://h/ dummy-4417'}|url",
        "{'url':'http://h','type':'ws'}|type",
        "{'url':'http://h','headers':{'K':'dummy-4417\\nX: 1'}}|K"
      })
  void badEntryIsRefusedByKeyWithoutItsValue(String entry, String key) {
    assertThatThrownBy(() -> rig.config("s", (ObjectNode) json(entry)))
        .hasMessageContaining("\"" + key + "\"")
        .hasMessageNotContaining(Rig.SECRET);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'result':{'tools':[{'name':'a'}],'nextCursor':'2'}|2",
        "'result':{'tools':[{'name':'b'}],'nextCursor':''}|2",
        "'result':{'tools':[],'nextCursor':''}|2",
        "'error':{'code':-32602,'message':'Bad cursor'}|2",
        "'result':{'tools':[{'name':'c'}]}|3"
      })
  void emptyCursorEndsAListUnlessItLeadsToMore(String afterEmpty, int count) throws Exception {
    MockHttpServer server = http("era=modern");
    server.interceptor =
        (request, exchange) -> {
          String reply =
              switch (request.body().at("/params/cursor").asText("none")) {
                case "none" -> "'result':{'tools':[{'name':'a'}],'nextCursor':'2'}";
                case "2" -> "'result':{'tools':[{'name':'b'}],'nextCursor':''}";
                default -> afterEmpty;
              };
          return request.method().equals("tools/list")
              && MockHttpServer.reply(
                  exchange,
                  200,
                  MockServer.json("{'id':%s," + reply + "}", request.body().path("id")));
        };
    assertThat(rig.with(server.entry()).toolNames()).hasSize(count);
  }

  @Test
  void deniedServerIsAskedOnlyForWhatNamesIt() throws Exception {
    MockHttpServer shut = http();
    try (McpServers servers = new McpServers(rig.pool, "shut"::equals)) {
      rig.configure(servers, rig.config("s", http().entry()), rig.config("shut", shut.entry()));
      servers.prestart("mcp__shut__echo");
      assertThat(servers.status().get(1).state()).isEqualTo(ServerStatus.State.IDLE);
      assertThat(servers.tools().items())
          .isNotEmpty()
          .allMatch(tool -> tool.name().startsWith("mcp__s__"));
      assertThat(List.of(servers.prompts(), servers.resources(), servers.templates()))
          .allMatch(listing -> listing.items().size() == 1 && listing.problems().isEmpty());
      assertThat(servers.findResource(null, "mock://note")).isPresent();
      assertThat(failureOf(() -> servers.listOn("shut", ListKind.RESOURCES)).kind())
          .isEqualTo(ErrorKind.DENIED);
      assertThat(shut.seen).isEmpty();
      assertThat(servers.findTool("mcp__shut__echo")).isPresent();
    }
  }

  @Test
  void onePagePastTheLimitOfItemsIsRefused() throws Exception {
    MockHttpServer server = http("era=modern");
    server.answer("resources/list", "'result':{'resources':[" + "{},".repeat(200_000) + "{}]}");
    assertThat(rig.with(server.entry()).servers.resources().problems())
        .singleElement()
        .asString()
        .contains("200000 items");
  }

  @Test
  void listingsThatWaitTogetherShareOneTimeout() throws Exception {
    MockHttpServer server = http("era=modern");
    server.interceptor = (request, exchange) -> request.method().equals("prompts/list");
    rig.with(server.entry().put("startupTimeout", 2000));
    Rig.await(() -> !rig.toolNames().isEmpty());
    Callable<List<String>> listing = () -> rig.servers.prompts().problems();
    for (Future<List<String>> problems : rig.threads.invokeAll(Collections.nCopies(4, listing))) {
      assertThat(problems.get()).singleElement().asString().contains("startupTimeout");
    }
    assertThat(server.seen("prompts/list")).hasSizeLessThan(4);
  }

  @ParameterizedTest
  @ValueSource(ints = {-32002, -32602})
  void missingResourceIsInvalidInputInBothEras(int code) throws Exception {
    MockHttpServer server = http();
    server.answer("resources/read", "'error':{'code':" + code + ",'message':'No such note'}");
    ResourceSource.Found found =
        rig.with(server.entry()).servers.findResource("s", "mock://x").orElseThrow();
    ToolException failure = failureOf(() -> found.read(Rig.context(Caller.NOBODY)));
    assertThat(failure.kind()).isEqualTo(ErrorKind.INVALID_INPUT);
    assertThat(failure).hasMessageContaining("No such note");
  }

  @Test
  void savedStateOfTheFirstReleaseOpens() throws Exception {
    Path file =
        Files.writeString(
            folder.resolve("saved.json"),
            """
        {"version":1,"key":"k","era":"OLD_SSE","tools":{"expiresAt":32503680000000,"items":[{"name":"a"}]}}""");
    SavedState saved = new SavedState(file, () -> "k", new SafeFiles(folder));
    assertThat(saved.era()).isEqualTo(Era.OLD_SSE);
    assertThat(saved.list(ListKind.TOOLS)).isEqualTo(json("[{'name':'a'}]"));
  }

  private void nextRun(ObjectNode entry) throws ToolException {
    rig.close();
    rig = new Rig(folder).with(entry);
  }
}
