package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.failureOf;
import static dev.toolhost.mcp.client.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.protocol.ToolJson;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NamesTest extends HttpRigTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"mcp__note_box__get_item", "mcp__note-box__get-item", "mcp__note-box__get_item"})
  void everySpellingReachesTheServersOwnName(String name) throws Exception {
    rig.configure(rig.servers, rig.config("note-box", http().entry()));
    assertThat(reached(name)).isEqualTo("get-item");
    assertThat(rig.servers.findTool("mcp__note_box2__get_item")).isEmpty();
  }

  @Test
  void longNamesAreShortenedStablyAndStayUnderTheirRules() throws Exception {
    String server = "s".repeat(20);
    String stem = "t".repeat(54);
    rig.configure(
        rig.servers, rig.config(server, httpWithTools(tool(stem + "a"), tool(stem + "b")).entry()));
    List<String> names = rig.toolNames().stream().filter(name -> name.contains("ttt")).toList();
    assertThat(names).doesNotHaveDuplicates().hasSize(2).allMatch(name -> name.length() == 64);
    assertThat(reached(names.get(1))).isEqualTo(stem + "b");
    try (ToolHost host =
            rig.host().allow("mcp__" + server).deny("mcp__" + server + "__" + stem + "a").build();
        Session session = host.openSession()) {
      assertThat(session.call(names.get(0), Json.object()).error().kind())
          .isEqualTo(ErrorKind.DENIED);
      assertThat(session.call(names.get(1), Json.object()).ok()).isTrue();
    }
    rig.configure(rig.servers, rig.config(server, httpWithTools(tool(stem + "b")).entry()));
    assertThat(rig.toolNames()).contains(names.get(1), "mcp__" + server + "__echo");
  }

  @Test
  void serverNameTooLongForAnyPrefixStillRoutes() throws Exception {
    rig.configure(rig.servers, rig.config("s".repeat(70), http().entry()));
    assertThat(reached(rig.toolNames().get(0))).isEqualTo("echo");
  }

  @Test
  void collidingToolsStayApart() throws Exception {
    rig.with(httpWithTools(tool("a-b"), tool("a_b"), tool("a.b")).entry());
    List<String> reached = new ArrayList<>();
    for (String name : rig.toolNames().stream().filter(name -> name.contains("a_b")).toList()) {
      reached.add(reached(name));
    }
    assertThat(reached).containsExactly("a-b", "a_b", "a.b");
    assertThat(List.of(reached("mcp__s__a-b"), reached("mcp__s__a_b")))
        .containsExactly("a-b", "a_b");
  }

  @Test
  void collidingServersAreReportedAndNestedOnesRoutedByTable() throws Exception {
    ObjectNode inner = httpWithTools(tool("ping")).entry();
    rig.configure(
        rig.servers,
        rig.config("a-b", inner),
        rig.config("a_b", inner),
        rig.config("a__b", inner),
        rig.config("a", httpWithTools(tool("b__ping")).entry()));
    ToolException clash = failureOf(() -> reached("mcp__a_b__ping"));
    assertThat(clash.kind()).isEqualTo(ErrorKind.SETTINGS);
    assertThat(clash).hasMessageContainingAll("\"a-b\"", "\"a_b\"");
    List<String> pings = rig.toolNames().stream().filter(name -> name.contains("ping")).toList();
    assertThat(List.of(reached(pings.get(0)), reached(pings.get(1))))
        .containsExactly("ping", "b__ping");
  }

  @Test
  void oddSchemasPassUnchangedAndABadToolHidesNoOther() throws Exception {
    String[] good = {
      "{'name':'mcp__s__any','description':'d','inputSchema':{'anyOf':[{'required':['a']}]},'annotations':{'destructive':true},'novel':1}",
      "{'name':'mcp__s__tree','description':'','inputSchema':{'properties':{'box':{'$ref':'#'}}}}"
    };
    rig.with(
        httpWithTools(
                good[0].replace("mcp__s__", ""),
                good[1].replace("mcp__s__", ""),
                "{'title':'nameless'}",
                "7",
                "{'name':'bad','inputSchema':{'properties':{'a':{'x-mcp-header':''}}}}")
            .entry());
    Listing<Tool<?, ?>> listing = rig.servers.tools();
    assertThat(listing.items().stream().<JsonNode>map(ToolJson::definition))
        .contains(json(good[0]), json(good[1]));
    assertThat(listing.problems()).hasSize(3);
    assertThat(Hint.DESTRUCTIVE.isClaimedBy(rig.servers.findTool("mcp__s__any").orElseThrow()))
        .isTrue();
    try (ToolHost host = rig.host().allow("mcp__s").build();
        Session session = host.openSession()) {
      assertThat(
              session
                  .call("mcp__s__tree", json("{'box':{'w':2}}"))
                  .result()
                  .structured()
                  .path("arguments"))
          .isEqualTo(json("{'box':{'w':2}}"));
    }
  }

  @Test
  void nameThatOnlyNormalisesAlikeIsAnotherName() throws Exception {
    rig.configure(rig.servers, rig.config("文件", httpWithTools(tool("删除"), tool("a.b")).entry()));
    assertThat(List.of(reached("mcp__文件__删除"), reached("mcp________"), reached("mcp__文件__a_b")))
        .containsExactly("删除", "删除", "a.b");
    for (String other : List.of("mcp__文件__查询", "mcp__邮件__删除", "mcp__文件__a/b")) {
      assertThat(rig.servers.findTool(other)).as(other).isEmpty();
    }
  }

  private String reached(String name) throws Exception {
    return rig.call(name, "{}").structured().path("name").asText();
  }

  private static String tool(String name) {
    return "{'name':'" + name + "'}";
  }
}
