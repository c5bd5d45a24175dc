package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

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
    Supplier<List<ResourceSource>> sources = () -> List.of(rig.servers);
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
        "{'command':'c','timeout':-1}|timeout",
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

  private void nextRun(ObjectNode entry) throws ToolException {
    rig.close();
    rig = new Rig(folder).with(entry);
  }
}
