package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Where a value and its parts lie in a document's text, so that an edit can leave the rest alone.
 *
 * @param isBlock a YAML collection that is laid out by indentation, not brackets
 */
record Outline(int start, int end, boolean isBlock, List<Member> members) {
  /** A field, which starts at its key, or a list's item, whose key is its index. */
  record Member(String key, int start, Outline value) {}

  /** The text must parse, and hold a value. */
  static Outline of(String text, Path file) throws ToolException {
    if (Documents.isYaml(file)) {
      return YamlOutline.of(text);
    }
    try (JsonParser parser = JsonDocument.open(text)) {
      parser.nextToken();
      return read(parser);
    } catch (IOException e) {
      throw new ToolException(
          ErrorKind.SETTINGS, "Cannot edit " + file + ": name a YAML file .yaml.", e);
    }
  }

  private static Outline read(JsonParser parser) throws IOException {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    List<Member> members = new ArrayList<>();
    if (!parser.currentToken().isStructStart()) {
      parser.finishToken();
      int end =
          parser.hasToken(JsonToken.VALUE_STRING)
              ? (int) parser.currentLocation().getCharOffset()
              : start + parser.getTextLength();
      return new Outline(start, end, false, members);
    }
    while (!parser.nextToken().isStructEnd()) {
      int memberStart = (int) parser.currentTokenLocation().getCharOffset();
      String key = String.valueOf(members.size());
      if (parser.hasToken(JsonToken.FIELD_NAME)) {
        key = parser.currentName();
        parser.nextToken();
      }
      members.add(new Member(key, memberStart, read(parser)));
    }
    return new Outline(
        start, (int) parser.currentTokenLocation().getCharOffset() + 1, false, members);
  }

  /** The member that a path of one or more keys leads to. */
  Optional<Member> find(List<String> path) {
    Optional<Member> first =
        members.stream().filter(member -> member.key().equals(path.get(0))).findFirst();
    return path.size() == 1
        ? first
        : first.flatMap(member -> member.value().find(path.subList(1, path.size())));
  }

  /**
   * The file, line and column of an item of a rule list, or the file alone if the item is no longer
   * there.
   */
  static String locateRule(Path file, Permission effect, JsonNode rule) {
    try {
      String text = Bom.strip(Documents.text(Documents.bytes(file), file));
      List<String> path = new ArrayList<>(List.of("permissions", PermissionSettings.key(effect)));
      JsonNode list = Documents.parse(text, file).path(path.get(0)).path(path.get(1));
      if (list.isArray()) {
        path.add(String.valueOf(list.valueStream().toList().indexOf(rule)));
      }
      Optional<Member> found = list.isMissingNode() ? Optional.empty() : of(text, file).find(path);
      if (found.isEmpty()) {
        return file.toString();
      }
      String before = text.substring(0, found.get().value().start());
      return Documents.position(
          file.toString(),
          before.split("\n", -1).length,
          before.length() - before.lastIndexOf('\n'));
    } catch (ToolException changedSince) {
      return file.toString();
    }
  }
}
