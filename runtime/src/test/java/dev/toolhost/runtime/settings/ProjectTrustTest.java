package dev.toolhost.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Permission;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProjectTrustTest {
  private static final String FULL =
      "{'permissions':{'deny':['D'],'ask':['Q'],'allow':['A'],'defaultMode':'bypassPermissions','additionalDirectories':['/']},"
          + "'env':{'X':'1'},'mcpServers':{'s':{'command':'run\\u001bme','env':{'TOKEN':'s3cret'}}}}";
  private Scratch scratch;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    scratch = new Scratch(folder);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".toolhost/settings.local.json",
        ".toolhost/settings.json",
        "settings.json",
        ".mcp.json"
      })
  void onlyDenyAndAskApplyUntilTrusted(String name) throws Exception {
    scratch.json(name, FULL);
    Settings waiting = scratch.load();
    assertThat(Scratch.rules(waiting)).containsExactly("DENY D", "ASK Q");
    assertThat(waiting.mode()).isEqualTo(PermissionMode.DEFAULT);
    assertThat(waiting.workingDirectories()).containsExactly(scratch.project);
    assertThat(waiting.environment()).isEmpty();
    assertThat(waiting.servers()).isEmpty();
    assertThat(waiting.trust().waitingServers()).containsExactly("s");
    assertThat(waiting.warnings()).singleElement().asString().contains("toolhost trust");
    assertThat(String.join("\n", waiting.trust().summary()))
        .contains("mcpServers.s", "permissions.allow", "bypassPermissions", "env.X")
        .doesNotContain("s3cret", "\u001b");

    Settings trusted = scratch.trust();
    assertThat(waiting.isStale()).isTrue();
    assertThat(Scratch.rules(trusted)).contains("ALLOW A");
    assertThat(trusted.servers()).hasSize(1);
    assertThat(trusted.warnings()).isEmpty();
  }

  @Test
  void denyRulesAloneNeedNoTrust() throws Exception {
    scratch.json("settings.json", "{'permissions':{'deny':['D'],'allow':[]}}");
    assertThat(scratch.load().trust().isTrusted()).isTrue();
    assertThat(scratch.load().trust().isGranted()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"tools/t.yaml", "resources/deep/r.md", "prompts/p.md", "plugins/p.jar"})
  void trustCoversExtensions(String name) throws Exception {
    scratch.write(".toolhost/" + name, "one");
    assertThat(scratch.load().extensionFolders()).containsExactly(scratch.home);
    assertThat(scratch.trust().extensionFolders())
        .containsExactly(scratch.project.resolve(".toolhost"), scratch.home);
    scratch.write(".toolhost/" + name, "two");
    assertThat(scratch.load().extensionFolders()).containsExactly(scratch.home);
  }

  @Test
  void trustCoversWhatALinkLeadsToAndSurvivesALoop() throws Exception {
    Path real = scratch.write("elsewhere/t.yaml", "one").getParent();
    Files.createSymbolicLink(real.resolve("loop"), real);
    Files.createSymbolicLink(
        Files.createDirectories(scratch.project.resolve(".toolhost")).resolve("tools"), real);
    assertThat(scratch.trust().trust().isTrusted()).isTrue();
    scratch.write("elsewhere/t.yaml", "two");
    assertThat(scratch.load().trust().isTrusted()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{'hooks':{'PreToolUse':[]}}", "{'sandbox':{'enabled':true}}"})
  void losingTrustNeverDropsAGuard(String guard) throws Exception {
    Path file = scratch.json(".toolhost/settings.json", guard);
    scratch.load().trust().requireGuards();
    Settings trusted = scratch.trust();
    trusted.trust().requireGuards();
    Files.delete(file);
    assertThatThrownBy(scratch.load().trust()::requireGuards)
        .hasFieldOrPropertyWithValue("kind", ErrorKind.UNTRUSTED);
    scratch.trust().trust().requireGuards();
    Files.writeString(trusted.projectData().resolve("trust.json"), "{torn");
    assertThatThrownBy(scratch.load().trust()::requireGuards)
        .hasMessageContaining("toolhost trust");
  }

  @Test
  void aGrantCoversWhatWasShownNotWhatCameLater() throws Exception {
    scratch.json("settings.json", "{'permissions':{'allow':['A']}}");
    ProjectTrust shown = scratch.load().trust();
    scratch.json("settings.json", "{'permissions':{'allow':['Bash']}}");
    shown.grant(scratch.files);
    assertThat(scratch.load().trust().isTrusted()).isFalse();
  }

  @Test
  void aProjectFileNamedByFlagAppliesOnceWithoutTrustingTheProject() throws Exception {
    Path file = scratch.json("settings.json", "{'permissions':{'allow':['A']}}");
    Settings named = scratch.load(file);
    assertThat(Scratch.rules(named)).containsExactly("ALLOW A");
    assertThat(named.warnings()).isEmpty();
    new SettingsEditor(named, scratch.files).addRules(Scope.LOCAL, Permission.ALLOW, List.of("B"));
    assertThat(scratch.load().rules()).isEmpty();
  }

  @Test
  void aRecordInTodaysFormatStillOpens() throws Exception {
    scratch.json("settings.json", "{'permissions':{'allow':['A']}}");
    scratch.write(".toolhost/tools/t.yaml", "one");
    scratch.json(
        scratch.load().projectData().resolve("trust.json").toString(),
        "{'version':1,'project':'"
            + scratch.project
            + "','guarded':false,'sha256':['b88113647efc34fd9c0df2ef383386d655bb3f8274ffd5e94e7adf422e463d12']}");

    assertThat(scratch.load().trust().isGranted()).isTrue();
    assertThat(new Layout(scratch.load().request(), Path.of("/srv/my-app")).projectData())
        .isEqualTo(scratch.home.resolve("projects/my_app-a1bcf2f9add91358"));
  }

  @Test
  void aProjectHoldsTenThousandExtensionEntries() throws Exception {
    Path tools = Files.createDirectories(scratch.project.resolve(".toolhost/tools"));
    for (int i = 0; i < 10_000; i++) {
      Files.createFile(tools.resolve("f" + i));
    }
    assertThat(scratch.load().trust().content().extensions()).hasSize(10_000);

    Files.createFile(tools.resolve("more"));
    assertThatThrownBy(scratch::load).hasMessageContaining("over 10000");
  }
}
