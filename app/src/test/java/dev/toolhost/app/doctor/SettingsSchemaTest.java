package dev.toolhost.app.doctor;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.settings.Documents;
import dev.toolhost.runtime.settings.PermissionMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeps the schema in step with the code that reads settings, and with the manual. */
class SettingsSchemaTest {
  private static final JsonNode TREE = SettingsSchema.read();
  private static final SchemaRegistry REGISTRY =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);
  private static final Schema SCHEMA = REGISTRY.getSchema(TREE);
  private static final Path ROOT = Path.of("..");

  @Test
  void isAValidSchema() {
    assertThat(REGISTRY.getSchema(SchemaLocation.of(TREE.path("$schema").asText())).validate(TREE))
        .isEmpty();
  }

  @Test
  void acceptsTheExampleFileAndEveryExampleInTheManual() throws Exception {
    assertThat(SCHEMA.validate(Documents.read(ROOT.resolve("settings.example.json")))).isEmpty();
    int checked = 0;
    try (Stream<Path> pages = Files.list(ROOT.resolve("docs"))) {
      for (Path page : pages.filter(file -> file.toString().endsWith(".md")).toList()) {
        for (String example :
            groups(
                "(?s)```json\n(\\{\\s*\"(?:mcpServers|permissions|hooks|sandbox|env|audit|daemon)\".*?)```",
                Files.readString(page))) {
          assertThat(SCHEMA.validate(Documents.parse(example, page.toString())))
              .as("%s in %s", example, page)
              .isEmpty();
          checked++;
        }
      }
    }
    assertThat(checked).isGreaterThan(2);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "permisions: {}",
        "permissions: {defaultMode: yolo}",
        "permissions: {deny: [1]}",
        "mcpServers: {a: {}}",
        "mcpServers: {a: {command: x, arg: []}}",
        "sandbox: {filesystem: {denyReed: []}}",
        "hooks: {PreToolUse: [{command: x}]}",
        "audit: {maxFiles: 0}"
      })
  void rejects(String settings) throws ToolException {
    assertThat(SCHEMA.validate(Documents.parse(settings, "test"))).isNotEmpty();
  }

  /** Each row finds the keys in the class that reads one part of the settings. */
  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      textBlock =
          """
      /properties;                                   runtime;    runtime/settings/KnownKeys; (?s)TOP_LEVEL =(.*?)\\)
      /properties/permissions/properties;            runtime;    runtime/settings/KnownKeys; (?s)PERMISSIONS =(.*?)\\)
      /properties/hooks/properties;                  runtime;    runtime/hook/Event;         [A-Z]\\((".*")\\)
      /properties/audit/properties;                  runtime;    runtime/audit/AuditLog;     setting\\((".*?")
      /properties/daemon/properties;                 app;        app/daemon/DaemonSettings;  equals\\((".*?")
      /definitions/hook/properties;                  runtime;    runtime/hook/HookReader;    handler\\.path\\((".*?")
      /definitions/server/properties/oauth/properties; mcp-client; mcp/auth/OAuthSettings;   (?:json, |json\\.path\\()(".*?")
      """)
  void hasExactlyTheKeysThatAreRead(String pointer, String module, String type, String regex)
      throws IOException {
    assertThat(TREE.at(pointer).fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(keysIn(module, type, regex));
  }

  @Test
  void hasExactlyTheKeysOfAServer() throws IOException {
    String read = "(?:entry\\.(?:path|has|hasNonNull)|flag|millis|strings)\\((\".*?\")";
    Set<String> keys = keysIn("mcp-client", "mcp/client/EntryReader", read);
    keys.addAll(keysIn("mcp-client", "mcp/client/ServerConfig", read));
    keys.addAll(keysIn("runtime", "runtime/settings/Servers", "written\\.path\\((\".*?\")"));
    assertThat(TREE.at("/definitions/server/properties").fieldNames())
        .toIterable()
        .containsExactlyInAnyOrderElementsOf(keys);
  }

  @Test
  void hasExactlyTheKeysOfTheSandbox() throws IOException {
    List<String> keys = new ArrayList<>();
    for (Map.Entry<String, JsonNode> key :
        TREE.at("/definitions/sandbox/properties").properties()) {
      keys.add(key.getKey());
      key.getValue()
          .path("properties")
          .fieldNames()
          .forEachRemaining(inner -> keys.add(key.getKey() + "." + inner));
    }
    assertThat(keys)
        .containsExactlyInAnyOrderElementsOf(
            keysIn(
                "runtime",
                "runtime/sandbox/Profile",
                "(?:case|Set\\.of\\()((?:\\s*\"[\\w.]+\",?)+)"));
  }

  @Test
  void hasEveryMode() {
    assertThat(
            TREE.at("/properties/permissions/properties/defaultMode/enum")
                .valueStream()
                .map(JsonNode::asText))
        .containsExactlyInAnyOrderElementsOf(
            Stream.of(PermissionMode.values()).map(PermissionMode::key).toList());
  }

  private static Set<String> keysIn(String module, String type, String regex) throws IOException {
    String source =
        Files.readString(ROOT.resolve(module + "/src/main/java/dev/toolhost/" + type + ".java"));
    return new TreeSet<>(groups("\"(.*?)\"", String.join(" ", groups(regex, source))));
  }

  private static List<String> groups(String regex, String text) {
    return Pattern.compile(regex).matcher(text).results().map(match -> match.group(1)).toList();
  }
}
