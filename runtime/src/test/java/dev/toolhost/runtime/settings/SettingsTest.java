package dev.toolhost.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.permission.Grants;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.permission.Subject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
  private Scratch scratch;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    scratch = new Scratch(folder);
  }

  private Settings withFlags(String mode, Path... addDirs) throws ToolException {
    return Settings.load(
        new SettingsRequest(
            scratch.project,
            null,
            scratch.home,
            scratch.userHome,
            Map.of(),
            List.of(),
            List.of("A"),
            List.of("D"),
            mode,
            List.of(addDirs)));
  }

  @Test
  void withNoFilesNothingIsSetAndNothingIsWritten() throws Exception {
    Settings settings = scratch.load();
    assertThat(settings.mode()).isEqualTo(PermissionMode.DEFAULT);
    assertThat(settings.warnings()).isEmpty();
    assertThat(settings.trust().isTrusted()).isTrue();
    assertThat(settings.workingDirectories()).containsExactly(scratch.project);
    assertThat(scratch.home).doesNotExist();
  }

  @Test
  void rulesAddUpAndTheHighestRankWinsAServerWhole() throws Exception {
    scratch.json(
        "~/.toolhost/settings.json",
        "{'permissions':{'deny':['U'],'defaultMode':'plan'},'env':{'A':'user','B':'user'},'mcpServers':{'s':{'command':'user','args':['x']}}}");
    scratch.json(".mcp.json", "{'mcpServers':{'s':{'command':'project'}}}");
    scratch.write(
        ".toolhost/settings.yaml",
        "permissions: {ask: [P], defaultMode: acceptEdits}\nenv: {A: project}");
    scratch.json(".toolhost/settings.local.json", "{'permissions':{'allow':['L']}}");
    scratch.trust();
    Settings settings =
        scratch.load(
            scratch.json("one.json", "{'permissions':{'deny':'F1'}}"),
            scratch.json("two.json", "{'permissions':{'deny':['F2']}}"));
    assertThat(Scratch.rules(settings))
        .containsExactly("DENY F2", "DENY F1", "ALLOW L", "ASK P", "DENY U");
    assertThat(settings.mode()).isEqualTo(PermissionMode.ACCEPT_EDITS);
    assertThat(settings.environment()).isEqualTo(Map.of("A", "project", "B", "user"));
    assertThat(settings.servers().get(0).expanded())
        .isEqualTo(Scratch.object("{'command':'project'}"));
  }

  @Test
  void bothSpellingsOfAFileKeepTheirDenyRules() throws Exception {
    scratch.json(".toolhost/settings.json", "{'permissions':{'deny':['J']}}");
    scratch.write(".toolhost/settings.yml", "permissions: {deny: [Y]}");
    assertThat(Scratch.rules(scratch.load())).containsExactly("DENY J", "DENY Y");
  }

  @ParameterizedTest
  @ValueSource(strings = {".git", ".toolhost/x", ".mcp.json", "settings.json"})
  void theRootIsTheNearestMarkedFolder(String marker) throws Exception {
    scratch.json("inner/" + marker, "{'mcpServers':{}}");
    Path deep = Files.createDirectories(scratch.project.resolve("inner/a/b"));
    assertThat(scratch.loadFrom(deep).projectRoot()).isEqualTo(scratch.project.resolve("inner"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'theme':'dark'}",
        "not json {",
        "{'app':{'permissions':{'deny':['X']}}}",
        "['permissions']"
      })
  void anotherProgramsSettingsFileIsLeftAlone(String text) throws Exception {
    Path inner = scratch.json("inner/settings.json", text).getParent();
    scratch.json("settings.json", text);
    Settings settings = scratch.loadFrom(inner);
    assertThat(settings.projectRoot()).isEqualTo(scratch.project);
    assertThat(settings.loadedFiles()).isEmpty();
  }

  @Test
  void ourRootFileStopsTheRunIfItIsBrokenOrUtf16() throws Exception {
    Path file = scratch.json("settings.json", "{'permissions': {\n'deny': [}}");
    assertThatThrownBy(scratch::load).hasMessageContaining("settings.json, line 2, column");
    Files.writeString(file, "{\"permissions\":{}}", StandardCharsets.UTF_16);
    assertThatThrownBy(scratch::load).hasMessageContaining("UTF-8");
  }

  @Test
  void theHomeFolderIsNoProjectAndNoWorkingDirectory() throws Exception {
    scratch.json("~/.toolhost/settings.json", "{'permissions':{'allow':['U']}}");
    Path notes = Files.createDirectories(scratch.userHome.resolve("notes"));
    assertThat(scratch.loadFrom(notes).projectRoot()).isEqualTo(notes);
    Settings atHome = scratch.loadFrom(scratch.userHome);
    assertThat(atHome.workingDirectories()).isEmpty();
    assertThat(Scratch.rules(atHome)).containsExactly("ALLOW U");
    assertThat(atHome.warnings()).isEmpty();
    assertThat(withFlags(null, Path.of("~")).workingDirectories()).contains(scratch.userHome);
  }

  @Test
  void badFlagsAreUsageErrors() throws Exception {
    assertThatThrownBy(() -> withFlags("yolo"))
        .hasFieldOrPropertyWithValue("kind", ErrorKind.USAGE)
        .hasMessageContaining("acceptEdits");
    assertThatThrownBy(() -> withFlags(null, Path.of("nope"))).hasMessageContaining("--add-dir");
    assertThatThrownBy(() -> scratch.load(Path.of("nope.json")))
        .hasMessageContaining("no such file");
    scratch.json(
        "~/.toolhost/settings.json", "{'permissions':{'disableBypassPermissionsMode':'disable'}}");
    assertThatThrownBy(() -> withFlags("bypassPermissions"))
        .hasMessageContaining("disableBypassPermissionsMode");
  }

  @Test
  void aBadEntryDisablesOnlyItself() throws Exception {
    Settings settings =
        scratch.load(
            scratch.json(
                "f.json",
                "{'permissions':{'deny':['D'],'Deny':['E'],'allow':[5,'A'],'defaultMode':'auto','additionalDirectories':['gone']},'colour':1,'env':{'X':[]},'mcpServers':{'bad':3,'good':{'command':'c'}}}"));
    assertThat(Scratch.rules(settings)).containsExactly("DENY D", "ALLOW A");
    assertThat(String.join("\n", settings.warnings()))
        .contains(
            "colour", "permissions.Deny", "holds 5", "defaultMode", "gone", "env.X", "\"bad\"");
    assertThat(settings.servers().get(1).problem()).isNull();
  }

  @Test
  void aDenyRuleThatIsNotTextStopsTheRunWithItsPosition() throws Exception {
    scratch.write(
        ".toolhost/settings.yaml", "permissions:\n  deny:\n    - Read\n    - Bash(echo a: b)\n");
    assertThatThrownBy(scratch::load).hasMessageContainingAll("line 4, column 7", "in quotes");
  }

  @Test
  void aRuleKnowsItsPositionAndBase() throws Exception {
    Path file =
        scratch.json(
            ".claude/settings.json", "\uFEFF{'permissions': {'deny': [\r\n  'A',\r\n  'B(']}}");
    RuleText rule = scratch.load(file).rules().get(1);
    assertThat(rule.location()).isEqualTo(file + ", line 3, column 3");
    assertThat(rule.source().base()).isEqualTo(scratch.project);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".toolhost/settings.local.json",
        "settings.yaml",
        ".mcp.json",
        ".toolhost/tools/a/t.yaml",
        "~/.toolhost/settings.json",
        "~/.toolhost/prompts/p.md"
      })
  void goesStaleWhenAFileAppearsChangesOrGoes(String name) throws Exception {
    Settings none = scratch.load();
    scratch.write("unrelated.txt", "x");
    scratch.write("~/.toolhost/logs/x", "x");
    assertThat(none.isStale()).isFalse();
    scratch.write(name, "{}");
    assertThat(none.isStale()).isTrue();
    Settings created = scratch.load();
    assertThat(created.isStale()).isFalse();
    Path file = scratch.write(name, "{ }");
    assertThat(created.isStale()).isTrue();
    Settings changed = scratch.load();
    Files.delete(file);
    assertThat(changed.isStale()).isTrue();
  }

  @Test
  void theExampleLoadsWithoutAWarning() throws Exception {
    Files.copy(Path.of("../settings.example.json"), scratch.project.resolve("settings.json"));
    Settings settings = scratch.trust();
    assertThat(settings.warnings()).isEmpty();
    assertThat(settings.servers()).hasSize(3).allMatch(server -> server.problem() == null);
    Policy policy = new Policy(settings, scratch.home.resolve("spill"));
    assertThat(policy.warnings()).isEmpty();
    assertThat(
            Stream.of("list_directory", "read_text_file", "write_file")
                .map(name -> new McpOrigin("filesystem", name))
                .map(
                    origin ->
                        new Subject(
                            origin.fullName(),
                            origin,
                            Json.object(),
                            List.of(Access.unknown()),
                            Permission.ASK,
                            "",
                            null,
                            false))
                .map(subject -> policy.decide(subject, new Grants()).permission()))
        .containsExactly(Permission.ALLOW, Permission.ALLOW, Permission.ASK);
  }

  @ParameterizedTest
  @ValueSource(strings = {"settings.json", ".toolhost"})
  void whatCannotBeReadIsReported(String name) throws Exception {
    scratch.json("settings.json", "{'permissions':{'deny':['D']}}");
    scratch.json(".toolhost/settings.json", "{'permissions':{'deny':['E']}}");
    Path closed = Files.setPosixFilePermissions(scratch.project.resolve(name), Set.of());
    assumeFalse(Files.isReadable(closed), "root can read anything");
    assertThat(scratch.load().warnings())
        .singleElement()
        .asString()
        .contains("Cannot read " + closed);
  }

  @Test
  void aBrokenLinkIsReported() throws Exception {
    Path link = Files.createDirectories(scratch.home).resolve("settings.json");
    Files.createSymbolicLink(link, Path.of("moved.json"));
    assertThat(scratch.load().warnings())
        .singleElement()
        .asString()
        .startsWith(link + " is a link");
  }

  @Test
  void curlyQuotesDoNotMakeOurFileAnotherProgramsFile() throws Exception {
    scratch.write("settings.json", "{“permissions”: {“deny”: [“Bash”]}}");
    assertThatThrownBy(scratch::load).hasMessageContaining("settings.json, line 1, column 2");
  }

  @Test
  void scriptsInTheUsersSubfoldersAreNotWatched() throws Exception {
    scratch.write("~/.toolhost/tools/venv/lib/a.py", "1");
    Settings settings = scratch.load();

    scratch.write("~/.toolhost/tools/venv/lib/b.py", "2");
    scratch.write("~/.toolhost/tools/venv/c.py", "3");

    assertThat(settings.isStale()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'disableBypassPermissionsMode':'disabled' | must be \"disable\"",
        "'additionalDirectories':['a\\u0000'] | not a folder",
        "'additionalDirectories':['a\\ud800'] | not a folder"
      })
  void aValueThatDoesNothingIsReported(String entry, String warning) throws Exception {
    assertThat(scratch.load(scratch.json("f.json", "{'permissions':{" + entry + "}}")).warnings())
        .singleElement()
        .asString()
        .contains(warning);
  }

  @Test
  void aFlagsPathMayStartWithATildeThatNoShellExpanded() {
    SettingsRequest request =
        ToolHost.builder()
            .environment(Map.of("HOME", scratch.userHome.toString()))
            .directory(scratch.project)
            .project(Path.of("~/other"))
            .settings(Path.of("~/a.json"))
            .settings(Path.of("~b.json"))
            .addDirectory(Path.of("~"))
            .request();

    assertThat(request.project()).isEqualTo(scratch.userHome.resolve("other"));
    assertThat(request.files())
        .containsExactly(scratch.userHome.resolve("a.json"), scratch.project.resolve("~b.json"));
    assertThat(request.addDirs()).containsExactly(scratch.userHome);
  }

  @Test
  void addedFoldersAreAlsoKnownByTheNamesGiven() throws Exception {
    Path link = Files.createSymbolicLink(scratch.project.resolve("link"), scratch.userHome);
    scratch.json(
        "~/.toolhost/settings.json", "{'permissions':{'additionalDirectories':['absent']}}");

    Settings settings = withFlags(null, Path.of("link"));

    assertThat(settings.workingDirectories()).containsExactly(scratch.project, scratch.userHome);
    assertThat(settings.addedDirectoriesAsNamed())
        .containsExactly(link, scratch.project.resolve("absent"));
  }
}
