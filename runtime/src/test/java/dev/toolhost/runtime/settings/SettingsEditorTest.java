package dev.toolhost.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsEditorTest {
  private Scratch scratch;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    scratch = new Scratch(folder);
  }

  private Path allow(Scope scope, String... rules) throws Exception {
    return scratch.editor().addRules(scope, Permission.ALLOW, List.of(rules));
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void jsonKeepsEveryOtherByte(String newline) throws Exception {
    scratch.environment.put("DEMO_KEY", "dummy-4417");
    String before =
        "\uFEFF// mine\n{\n\t\"x\": 1e-05, /* odd */\n\t\"mcpServers\": {\"s\": {\"url\": \"${DEMO_KEY}\"}},\n\t\"permissions\": {\n\t\t\"allow\": [\n\t\t\t\"A\" // why, oh why\n\t\t]\n\t}\n}"
            .replace("\n", newline);
    Path file = scratch.write("~/.toolhost/settings.json", before);
    allow(Scope.USER, "A", "B");
    assertThat(Files.readString(file))
        .isEqualTo(
            before.replace(
                "\"A\" // why, oh why", "\"A\", // why, oh why" + newline + "\t\t\t\"B\""));
    scratch.editor().removeRule(scratch.load().rules().get(1));
    assertThat(Files.readString(file)).isEqualTo(before);
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n"})
  void yamlKeepsEveryOtherByte(String newline) throws Exception {
    String before =
        "# 🙂 mine\npermissions:\n  allow:\n  - A # why\n\n# servers\nmcpServers:\n    s:\n        url: ${DEMO_KEY}\n"
            .replace("\n", newline);
    Path file = scratch.write("~/.toolhost/settings.yaml", before);
    allow(Scope.USER, "Bash(a: b)");
    scratch.editor().addServer(Scope.USER, "t", Scratch.object("{'command':'c','args':['1']}"));
    assertThat(Files.readString(file))
        .isEqualTo(
            before.replace("# why", "# why" + newline + "  - \"Bash(a: b)\"")
                + "    t:\n      command: \"c\"\n      args:\n        - \"1\"\n"
                    .replace("\n", newline));
    scratch.editor().removeRule(scratch.load().rules().get(1));
    scratch.editor().removeServer(null, "t");
    assertThat(Files.readString(file)).isEqualTo(before);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      json | // keep
      json | {/* keep */}
      json | { // keep~}
      json | {"permissions":null, "n":1/* keep */}
      json | {"permissions":{"allow":"Z"},"mcpServers":{},} // keep
      json | {~  "permissions": {"allow": [~    "Z" /* keep, */ ,~  ],},~  "n": true~}
      json | {"permissions": {"allow": [ "Z" // keep~ , "Y"~ ]}, "servers": {"o": {"url": "u"}}}
      yaml | # keep
      yaml | permissions: # keep~mcpServers:
      yaml | permissions:~  allow: [] # keep~mcpServers: {}
      yaml | `{permissions: {allow: [Z, Y]}} # keep`
      yaml | ---~permissions:~  allow: [~    Z, # keep~    Y~  ]~...~
      yaml | `permissions:~  allow: Z # keep~note: |~  text~  more~~`
      yaml | x: &e {A: b} # keep~mcpServers:~  o:~    url: u~    env: *e~
      """)
  void anyLayoutTakesASeriesOfEdits(String extension, String text) throws Exception {
    Path file = scratch.write("~/.toolhost/settings." + extension, text.replace('~', '\n'));
    Random random = new Random(text.hashCode());
    List<String> expected = new ArrayList<>(Scratch.rules(scratch.load()));
    for (int i = 0; i < 12; i++) {
      if (expected.isEmpty() || random.nextBoolean()) {
        String rule = "Bash(cat <<E\nk:* (v) # \"雪🙂\\ // $1 " + i + ")";
        allow(Scope.USER, rule);
        expected.add("ALLOW " + rule);
      } else {
        int index = random.nextInt(expected.size());
        scratch.editor().removeRule(scratch.load().rules().get(index));
        expected.remove(index);
      }
      assertThat(Scratch.rules(scratch.load())).isEqualTo(expected);
    }
    ObjectNode entry = Scratch.object("{'command':'c','args':[],'env':{'null':'1'},'timeout':5}");
    scratch.editor().addServer(Scope.USER, "n", entry);
    assertThat(scratch.load().servers()).last().extracting(ServerEntry::written).isEqualTo(entry);
    scratch.editor().removeServer(Scope.USER, "n");
    assertThat(scratch.load().servers()).noneMatch(server -> server.name().equals("n"));
    assertThat(file).content().contains("keep");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      json | {"permissions": {                          | line 1
      json | {"permissions": 3}                         | must be an object
      json | [1]                                        | must be an object
      yaml | permissions: {allow: &r [A], deny: *r}     | by hand
      """)
  void aFileThatCannotBeEditedSafelyIsUntouched(String extension, String text, String message)
      throws Exception {
    SettingsEditor editor = scratch.editor();
    Path file = scratch.write("~/.toolhost/settings." + extension, text);
    assertThatThrownBy(() -> editor.addRules(Scope.USER, Permission.ALLOW, List.of("B")))
        .hasMessageContaining(message);
    assertThat(file).hasContent(text);
  }

  @Test
  void aSavedApprovalIsPrivateIgnoredByGitAndTrusted() throws Exception {
    Path file = allow(Scope.LOCAL, "A");
    assertThat(file)
        .isEqualTo(scratch.project.resolve(".toolhost/settings.local.json"))
        .hasContent("{\n  \"permissions\": {\n    \"allow\": [\n      \"A\"\n    ]\n  }\n}\n");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
        .isEqualTo("rw-------");
    assertThat(file.resolveSibling(".gitignore")).hasContent(".gitignore\nsettings.local.*\n");
    assertThat(Scratch.rules(scratch.load())).containsExactly("ALLOW A");
  }

  @Test
  void trustIsRenewedOnlyWhereItHeldJustBefore() throws Exception {
    scratch.json("settings.json", "{'permissions':{},'hooks':{'PreToolUse':[]}}");
    allow(Scope.LOCAL, "A");
    assertThat(scratch.load().trust().isTrusted()).isFalse();
    scratch.trust();
    assertThat(allow(Scope.PROJECT, "B")).isEqualTo(scratch.project.resolve("settings.json"));
    assertThat(scratch.load().trust().isTrusted()).isTrue();

    SettingsEditor loadedWhileTrusted = scratch.editor();
    scratch.json(".mcp.json", "{'mcpServers':{'new':{'command':'c'}}}");
    loadedWhileTrusted.addRules(Scope.LOCAL, Permission.ALLOW, List.of("C"));
    assertThatThrownBy(scratch.load().trust()::requireGuards)
        .hasMessageContaining("toolhost trust");
  }

  @Test
  void aFailedSaveKeepsTrust() throws Exception {
    scratch.json("settings.json", "{'permissions':{'allow':['A']}}");
    FileStore full =
        new FileStore() {
          @Override
          public void save(Path file, byte[] content) throws IOException {
            throw new IOException("No space left on device");
          }

          @Override
          public void savePrivate(Path file, byte[] content) throws IOException {
            scratch.files.savePrivate(file, content);
          }

          @Override
          public <T> T locked(Path file, Locked<T> work)
              throws IOException, ToolException, InterruptedException {
            return work.run();
          }
        };
    SettingsEditor editor = new SettingsEditor(scratch.trust(), full);
    assertThatThrownBy(() -> editor.addRules(Scope.PROJECT, Permission.ALLOW, List.of("B")))
        .hasMessageContaining("No space left");
    assertThat(Scratch.rules(scratch.load())).containsExactly("ALLOW A");
  }

  @Test
  void anUntrustedLinkDoesNotSteerASave() throws Exception {
    Path target = scratch.userHome.resolve("other.json");
    Files.createSymbolicLink(
        Files.createDirectories(scratch.project.resolve(".toolhost"))
            .resolve("settings.local.json"),
        target);
    assertThatThrownBy(() -> allow(Scope.LOCAL, "A")).hasMessageContaining("through a link");
    assertThat(target).doesNotExist();
  }

  @Test
  void concurrentEditsLoseNothing() throws Exception {
    SettingsEditor editor = scratch.editor();
    ExecutorService threads = Executors.newFixedThreadPool(4);
    try {
      List<Callable<Path>> edits =
          IntStream.range(0, 12)
              .<Callable<Path>>mapToObj(
                  i ->
                      () ->
                          editor.addRules(
                              i % 2 == 0 ? Scope.LOCAL : Scope.PROJECT,
                              Permission.ALLOW,
                              List.of("R" + i)))
              .toList();
      for (Future<Path> edit : threads.invokeAll(edits)) {
        edit.get();
      }
    } finally {
      threads.shutdown();
    }
    assertThat(scratch.load().rules()).hasSize(12);
  }

  @Test
  void serverNamesAreCheckedAndNeverReplaced() throws Exception {
    ObjectNode entry = Scratch.object("{'command':'c'}");
    scratch.editor().addServer(Scope.PROJECT, "a-b", entry);
    assertThatThrownBy(() -> scratch.editor().addServer(Scope.PROJECT, "a-b", entry))
        .hasMessageContaining("mcp remove a-b");
    assertThatThrownBy(() -> scratch.editor().addServer(Scope.USER, "a_b", entry))
        .hasMessageContaining("\"a-b\"");
    assertThatThrownBy(() -> scratch.editor().addServer(Scope.USER, "a b", entry))
        .hasMessageContaining("letters");
    assertThatThrownBy(() -> scratch.editor().removeServer(null, "ab"))
        .hasMessageContaining("There are: a-b");
  }
}
