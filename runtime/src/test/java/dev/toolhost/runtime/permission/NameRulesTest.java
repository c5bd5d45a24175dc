package dev.toolhost.runtime.permission;

import static dev.toolhost.api.Permission.ALLOW;
import static dev.toolhost.api.Permission.ASK;
import static dev.toolhost.api.Permission.DENY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NameRulesTest {
  private Project project;

  @BeforeEach
  void createProject(@TempDir Path temp) throws IOException {
    project = new Project(temp);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mcp__note_box",
        "mcp__note-box",
        "mcp__note_box__*",
        "mcp__note-box__*",
        "mcp__note-box__get-item",
        "mcp__note_box__get_*"
      })
  void everySpellingNamesThatServerAlone(String rule) throws Exception {
    Subject call = Project.mcp("note-box", "get-item", Json.object());
    assertThat(project.allow(rule).permission(call)).isEqualTo(ALLOW);
    assertThat(project.deny(rule).permission(call)).isEqualTo(DENY);
    assertThat(project.policy().hides(call.tool(), call.origin())).isTrue();
    for (String other : List.of("note-box2", "note-box__2")) {
      assertThat(project.permission(Project.mcp(other, "get-item", Json.object()))).isEqualTo(ASK);
    }
  }

  @Test
  void aShortenedNameIsGovernedByTheOriginalsRules() throws Exception {
    Subject call =
        new Subject(
            "mcp__s__lo_1a2b",
            new McpOrigin("s", "long-name"),
            Json.object(),
            List.of(),
            ALLOW,
            "",
            null,
            false);
    assertThat(project.deny("mcp__s__long_name").permission(call)).isEqualTo(DENY);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "mcp__*", "mcp__*__get"})
  void openEndedNamesOnlyRestrict(String rule) throws Exception {
    Subject call = Project.mcp("s", "get", Json.object());
    assertThat(project.allow(rule).permission(call)).isEqualTo(ASK);
    assertThat(project.policy().warnings()).singleElement().asString().contains("ignored");
    assertThat(project.deny(rule).permission(call)).isEqualTo(DENY);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      repo:prod* | {"repo":"prod-1"} | true | true
      repo:prod* | {"repo":"test"} | false | false
      repo:prod* | {} | false | false
      repo:prod* | {"repo":["test","prod"]} | false | true
      repo:prod/* | {"repo":"prod/../other"} | false | true
      count:5 | {"count":5.0} | true | true
      force:true | {"force":true} | true | true
      """)
  void arguments(String pattern, String input, boolean allows, boolean denies) throws Exception {
    String rule = "mcp__github__create_issue(" + pattern + ")";
    Subject call = Project.mcp("github", "create-issue", Json.parse(input));
    assertThat(project.allow(rule).permission(call)).isEqualTo(allows ? ALLOW : ASK);
    assertThat(project.deny(rule).permission(call) == DENY).isEqualTo(denies);
    assertThat(project.policy().hides(call.tool(), call.origin())).isFalse();
  }

  @ParameterizedTest
  @CsvSource({
    "mcp__a-b,DENY",
    "mcp__a_b__*,DENY",
    "mcp__*,DENY",
    "mcp__a_b__get,ALLOW",
    "mcp__a,ALLOW"
  })
  void rulesOnAWholeServerReachItsResources(String rule, Permission expected) throws Exception {
    Subject read =
        Project.call("ReadMcpResource", ALLOW, new Access.ServerResource("a-b", "db:///t"));
    assertThat(project.mode("plan").deny(rule).permission(read)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({
    "example.com,https://EXAMPLE.com.:8443/a,true",
    "example.com,https://a.example.com,false",
    "example.com,https://example.com@other.test,false",
    "*.example.com,https://a.b.example.com,true",
    "*.example.com,https://example.com,false",
    "*.example.com,https://a_b.example.com,true",
    "example.*,https://example.other.test,false",
    "*,https://a.test,true",
    "bücher.test,https://xn--bcher-kva.test,true"
  })
  void domains(String domain, String url, boolean matches) throws Exception {
    String rule = "WebFetch(domain:" + domain + ")";
    assertThat(project.allow(rule).permission(Project.fetch(url))).isEqualTo(matches ? ALLOW : ASK);
    assertThat(project.deny(rule).permission(Project.fetch(url))).isEqualTo(matches ? DENY : ASK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "Bash(rm",
        "Read()",
        "(a)",
        "Read, Write",
        "Bash(a) b",
        "WebFetch(https://a.test)",
        "WebFetch(domain:a.test/b)",
        "mcp__s__t(prod)"
      })
  void aBadDenyRuleStopsTheRunAndABadAllowRuleOnlyWarns(String rule) throws Exception {
    assertThat(project.allow(rule, "Write").policy().warnings())
        .singleElement()
        .asString()
        .contains(rule);
    assertThat(project.permission(project.write("a"))).isEqualTo(ALLOW);
    assertThatThrownBy(() -> project.grants.allow(List.of("Edit", rule)))
        .hasMessageContaining(rule);
    assertThat(project.grants.rules()).isEmpty();
    assertThatThrownBy(() -> project.deny(rule).policy())
        .isInstanceOfSatisfying(
            ToolException.class, e -> assertThat(e.kind()).isEqualTo(ErrorKind.SETTINGS));
  }

  @Test
  void rulesForToolsThatWeLackLoad() throws Exception {
    assertThat(project.deny("WebSearch", "Agent(Explore)", "Skill(deploy:*)").policy().warnings())
        .isEmpty();
  }
}
