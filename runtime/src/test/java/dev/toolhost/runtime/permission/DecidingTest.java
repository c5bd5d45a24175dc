package dev.toolhost.runtime.permission;

import static dev.toolhost.api.Permission.ALLOW;
import static dev.toolhost.api.Permission.ASK;
import static dev.toolhost.api.Permission.DENY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Access;
import dev.toolhost.api.Permission;
import dev.toolhost.runtime.settings.PermissionMode;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DecidingTest {
  private Project project;

  @BeforeEach
  void createProject(@TempDir Path temp) throws IOException {
    project = new Project(temp);
  }

  @Test
  void nothingLiftsADeny() throws Exception {
    project.allow("Write", "Custom").deny("Edit(a.txt)").mode("bypassPermissions");
    Verdict verdict = project.decide(withHook(project.write("a.txt"), ALLOW));
    assertThat(verdict.permission()).isEqualTo(DENY);
    assertThat(verdict.rule()).isEqualTo("Edit(a.txt)");
    assertThat(verdict.reason()).contains("Edit(a.txt)", verdict.source());
    assertThat(project.permission(withHook(project.write("b.txt"), DENY))).isEqualTo(DENY);
    assertThat(project.decide(Project.call("Custom", DENY)).reason()).isEqualTo("Not this.");
  }

  @Test
  void askRulesAndHooksOutrankEveryAllow() throws Exception {
    project.allow("Write").ask("Edit(a.txt)").mode("bypassPermissions");
    assertThat(project.permission(project.write("a.txt"))).isEqualTo(ASK);
    assertThat(project.decide(project.write("a.txt")).suggestedRules()).isEmpty();
    assertThat(project.permission(withHook(project.write("b.txt"), ASK))).isEqualTo(ASK);
  }

  @Test
  void aHookCanAllow() throws Exception {
    assertThat(project.permission(withHook(project.write("../a.txt"), ALLOW))).isEqualTo(ALLOW);
  }

  @Test
  void aHooksReasonIsGivenAsItStands() throws Exception {
    for (Permission answer : Permission.values()) {
      assertThat(project.decide(withHook(project.write("a"), answer)).reason())
          .isEqualTo("Because.");
    }
  }

  @Test
  void theBoundaryComesBeforeAToolsOwnAllow() throws Exception {
    for (String script : List.of("cat ../a", "touch ../a", "make > ../a")) {
      assertThat(
              project.permission(Project.call("Custom", ALLOW, Access.shell(script, project.root))))
          .as(script)
          .isEqualTo(ASK);
    }
    assertThat(
            project.permission(
                Project.call("Custom", ALLOW, Access.shell("touch a", project.root))))
        .isEqualTo(ALLOW);
  }

  @Test
  void planModeRunsOnlyWhatIsKnownToBeReadOnly() throws Exception {
    project.allow("Write", "Custom", "WebFetch").mode("plan");
    assertThat(project.permission(project.write("a"))).isEqualTo(DENY);
    assertThat(project.permission(Project.call("Custom", ALLOW, Access.unknown()))).isEqualTo(DENY);
    assertThat(project.permission(project.read("a"))).isEqualTo(ALLOW);
    assertThat(project.permission(Project.fetch("https://example.com"))).isEqualTo(ALLOW);
    assertThat(project.permission(Project.call("TodoWrite", ALLOW))).isEqualTo(ALLOW);
  }

  @Test
  void acceptEditsCoversOnlyWritesInside() throws Exception {
    project.grants.setMode(PermissionMode.ACCEPT_EDITS);
    project.link("out", project.base);
    assertThat(project.permission(project.write("a"))).isEqualTo(ALLOW);
    assertThat(project.permission(project.write("../a"))).isEqualTo(ASK);
    assertThat(project.permission(project.write("out/a"))).isEqualTo(ASK);
    assertThat(project.permission(Project.call("Custom", ASK))).isEqualTo(ASK);
    assertThat(project.permission(Project.call("Custom", ASK, Access.read(project.root))))
        .isEqualTo(ASK);
  }

  @Test
  void unknownAndEmptyAccessesNeedARuleThatNamesTheTool() throws Exception {
    project.allow("Edit(//**)", "Read(//**)");
    Subject mixed =
        Project.call("Custom", ASK, Access.write(project.root.resolve("a")), Access.unknown());
    assertThat(project.decide(mixed).suggestedRules()).containsExactly("Custom");
    assertThat(project.permission(Project.call("Custom", ASK))).isEqualTo(ASK);
    project.grants.allow(List.of("Custom"));
    assertThat(project.permission(mixed)).isEqualTo(ALLOW);
  }

  @Test
  void onlyThisProjectsSpillFilesAreInsideAndOnlyForReading() throws Exception {
    project.mode("acceptEdits");
    assertThat(project.permission(project.read("../tmp/spills/1.txt"))).isEqualTo(ALLOW);
    assertThat(project.permission(project.write("../tmp/spills/1.txt"))).isEqualTo(ASK);
    assertThat(project.permission(project.read("../tmp/other.txt"))).isEqualTo(ASK);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".git/hooks/pre-commit",
        "sub/.git",
        ".GIT/config",
        ".claude/settings.json",
        ".toolhost/tools/a.yaml",
        ".mcp.json",
        "settings.json",
        "../user/.bashrc",
        "../user/.toolhost/settings.json",
        "dotfiles/zshrc",
        "hooks/pre-commit"
      })
  void protectedPathsAlwaysAsk(String path) throws Exception {
    Files.createSymbolicLink(project.userHome.resolve(".zshrc"), project.file("dotfiles/zshrc"));
    project.link("hooks", project.root.resolve(".git/hooks"));
    project.allow("Write").mode("bypassPermissions");
    assertThat(project.decide(project.write(path)).reason()).contains("protected");
    assertThat(project.permission(project.write(path))).isEqualTo(ASK);
    assertThat(project.permission(project.write(".gitignore"))).isEqualTo(ALLOW);
  }

  @Test
  void theTokenStoreIsAlwaysDenied() throws Exception {
    Path token = project.file("../user/.toolhost/tokens/a.json");
    project.link("alias", token);
    project.mode("bypassPermissions");
    assertThat(project.permission(project.read("alias"))).isEqualTo(DENY);
    assertThat(project.permission(project.write(token.toString()))).isEqualTo(DENY);
    assertThat(project.policy().readFilter(project.read(".."), project.grants).test(token, token))
        .isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.txt", "../outside.txt", "odd [1] (*) {a,b}.txt", "k:v", "alias"})
  void suggestedPathRulesAllowJustThatFile(String path) throws Exception {
    project.link("alias", project.file("../target.txt"));
    project.allow(project.decide(project.write(path)).suggestedRules().toArray(String[]::new));
    assertThat(project.permission(project.write(path))).isEqualTo(ALLOW);
    assertThat(project.permission(project.write("sub/a.txt"))).isEqualTo(ASK);
    assertThat(project.policy().warnings()).isEmpty();
  }

  @Test
  void aHooksConditionFiresAsADenyRuleWould() throws Exception {
    Source source = new Source(Scope.FLAG, null, project.root);
    assertThat(project.policy().matches("Edit(*.ts)", source, project.write("a/b.ts"))).isTrue();
    assertThat(project.policy().matches("Edit(*.ts)", source, project.write(".git/b"))).isFalse();
  }

  private static Subject withHook(Subject call, Permission answer) {
    return new Subject(
        call.tool(),
        null,
        call.input(),
        call.accesses(),
        call.own(),
        "",
        new HookDecision(answer, "Because."),
        false);
  }
}
