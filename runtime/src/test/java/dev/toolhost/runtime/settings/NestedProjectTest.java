package dev.toolhost.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NestedProjectTest {
  private Scratch scratch;
  private Path inner;

  @BeforeEach
  void nest(@TempDir Path folder) throws IOException {
    scratch = new Scratch(folder);
    inner = scratch.write("vendor/lib/.git", "gitdir: ../../.git/modules/lib").getParent();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".toolhost/settings.local.json",
        ".toolhost/settings.yaml",
        "settings.json",
        ".mcp.json"
      })
  void onlyDenyAndAskRulesComeDownEvenWithTrust(String name) throws Exception {
    Path file =
        scratch.json(
            name,
            "{'permissions':{'deny':['D'],'ask':['Q'],'allow':['A'],'defaultMode':'bypassPermissions'},'env':{'X':'1'},'mcpServers':{'s':{'command':'c'}}}");
    scratch.trust();

    Settings settings = scratch.loadFrom(inner);

    assertThat(settings.projectRoot()).isEqualTo(inner);
    assertThat(Scratch.rules(settings)).containsExactly("DENY D", "ASK Q");
    assertThat(settings.rules().get(0).source())
        .isEqualTo(new Source(Scope.ENCLOSING, file, scratch.project));
    assertThat(settings.mode()).isEqualTo(PermissionMode.DEFAULT);
    assertThat(settings.environment()).isEmpty();
    assertThat(settings.servers()).isEmpty();
    assertThat(settings.warnings()).isEmpty();
    assertThat(settings.loadedFiles()).containsExactly(file);
    assertThat(settings.candidateFiles()).contains(file);
  }

  @Test
  void everyLevelCountsAndTheUsersFileOnlyOnce() throws Exception {
    scratch.json("settings.json", "{'permissions':{'deny':['Outer']}}");
    scratch.json("vendor/settings.json", "{'permissions':{'deny':['Middle']}}");
    scratch.json("~/.toolhost/settings.json", "{'permissions':{'deny':['User']}}");
    scratch.write("~/.git/HEAD", "");

    assertThat(Scratch.rules(scratch.loadFrom(inner)))
        .containsExactly("DENY User", "DENY Middle", "DENY Outer");
  }

  @Test
  void aNewOuterRuleIsNoticedAndLeavesTrustAlone() throws Exception {
    scratch.json("vendor/lib/settings.json", "{'permissions':{'allow':['A']}}");
    scratch.loadFrom(inner).trust().grant(scratch.files);
    Settings before = scratch.loadFrom(inner);

    scratch.json(".toolhost/settings.json", "{'permissions':{'deny':['D']}}");

    assertThat(before.isStale()).isTrue();
    assertThat(Scratch.rules(scratch.loadFrom(inner))).containsExactly("ALLOW A", "DENY D");
  }

  @Test
  void aBrokenOuterFileStopsTheRunAndAnotherProgramsDoesNot() throws Exception {
    scratch.write("settings.json", "not json {");
    SettingsRequest request = scratch.loadFrom(inner).request();
    Path file = scratch.json(".toolhost/settings.json", "{'permissions':");

    assertThatThrownBy(() -> scratch.loadFrom(inner)).hasMessageStartingWith(file + ", line 1");
    assertThat(FileSurvey.of(request).errors())
        .singleElement()
        .asString()
        .startsWith(file.toString());
  }

  @Test
  void aFolderLikeTmpEnclosesNothing() throws Exception {
    assumeTrue(inner.getFileSystem().supportedFileAttributeViews().contains("unix"), "needs modes");
    scratch.json("vendor/settings.json", "{'permissions':");
    Files.setAttribute(inner.getParent(), "unix:mode", Integer.parseInt("1777", 8));

    assertThat(scratch.loadFrom(inner).loadedFiles()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {".git/HEAD", ".toolhost/settings.json", ".mcp.json", "settings.json"})
  void aStrangersEntryMakesNoProjectOfAFolderLikeTmp(String name) throws Exception {
    assumeTrue(inner.getFileSystem().supportedFileAttributeViews().contains("unix"), "needs modes");
    assumeTrue(Files.getAttribute(inner, "unix:uid").equals(0), "only root can give a file away");
    Path shared = inner.resolve("tmp");
    Path below = Files.createDirectories(shared.resolve("below"));
    scratch.json("vendor/lib/tmp/" + name, "{'permissions':{}}");
    Path entry = shared.resolve(Path.of(name).getName(0));
    Files.setAttribute(shared, "unix:mode", Integer.parseInt("1777", 8));
    assertThat(scratch.loadFrom(below).projectRoot()).as("the user's own").isEqualTo(shared);

    Files.setAttribute(entry, "unix:uid", 4321);
    assertThat(scratch.loadFrom(below).projectRoot()).isEqualTo(inner);

    Files.setAttribute(shared, "unix:uid", 4321);
    assertThat(scratch.loadFrom(below).projectRoot()).as("the folder's owner's").isEqualTo(shared);
  }

  @Test
  void guardsThatStayBehindAreReported() throws Exception {
    scratch.json(".toolhost/settings.json", "{'sandbox':true}");
    assertThat(scratch.loadFrom(inner).warnings())
        .singleElement()
        .asString()
        .endsWith("--project " + scratch.project);

    scratch.json("vendor/lib/.toolhost/settings.json", "{'sandbox':true}");
    scratch.loadFrom(inner).trust().grant(scratch.files);
    assertThat(scratch.loadFrom(inner).warnings()).isEmpty();
  }

  @Test
  void anOuterRuleIsNotRemovedFromInside() throws Exception {
    Path file = scratch.json("settings.json", "{'permissions':{'deny':['D']}}");
    Settings settings = scratch.loadFrom(inner);

    assertThatThrownBy(
            () -> new SettingsEditor(settings, scratch.files).removeRule(settings.rules().get(0)))
        .hasMessageContaining("enclosing project " + scratch.project);
    assertThat(file).content().contains("D");
  }

  @ParameterizedTest
  @ValueSource(strings = {"settings.json", ".toolhost"})
  void outerRulesThatCannotBeReadAreReported(String name) throws Exception {
    scratch.json("settings.json", "{'permissions':{'deny':['D']}}");
    scratch.json(".toolhost/settings.json", "{'permissions':{'deny':['E']}}");
    Path closed = Files.setPosixFilePermissions(scratch.project.resolve(name), Set.of());
    assumeFalse(Files.isReadable(closed), "root can read anything");

    assertThat(scratch.loadFrom(inner).warnings())
        .singleElement()
        .asString()
        .contains("Cannot read " + closed);
  }
}
