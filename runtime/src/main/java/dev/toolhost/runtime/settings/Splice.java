package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.settings.Outline.Member;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Adds or removes one member of a collection in a document's text, in the style of its neighbours.
 * What is added is given as an object or list that holds the one new member.
 */
final class Splice {
  private static final Pattern PLAIN_KEY =
      Pattern.compile("(?!(?i:true|false|null)$)[A-Za-z_][\\w-]*");
  private static final Pattern FIRST_INDENT = Pattern.compile("(?m)^([ \\t]+)\"");

  private final String text;
  private final boolean isYaml;
  private final String newline;
  private final String step;

  Splice(String text, boolean isYaml) {
    this.text = text;
    this.isYaml = isYaml;
    this.newline = text.contains("\r\n") ? "\r\n" : "\n";
    Matcher indent = FIRST_INDENT.matcher(text);
    this.step = !isYaml && indent.find() ? indent.group(1) : "  ";
  }

  /** Gives a document that has only comments its value. */
  String fill(JsonNode root) {
    String before = text.isEmpty() || text.endsWith("\n") ? text : text + newline;
    return before
        + (isYaml ? block(root, "").substring(newline.length()) : pretty(root, ""))
        + newline;
  }

  String replace(Member member, JsonNode value) {
    Outline old = member.value();
    boolean isBlank = old.start() == old.end();
    if (isBlank && text.substring(lineStart(member.start()), member.start()).isBlank()) {
      return insert(text, lineEnd(old.end()), block(value, indentAt(member.start()) + step));
    }
    return text.substring(0, old.start())
        + (isBlank ? " " : "")
        + Json.text(value)
        + text.substring(old.end());
  }

  String append(Outline collection, JsonNode addition) {
    List<Member> members = collection.members();
    if (members.isEmpty()) {
      return appendFirst(collection, addition);
    }
    Member last = members.get(members.size() - 1);
    int end = last.value().end();
    if (collection.isBlock()) {
      return insert(
          text,
          lineEnd(backOverSpace(end)),
          block(addition, " ".repeat(last.start() - lineStart(last.start()))));
    }
    if (!text.substring(lineStart(last.start()), last.start()).isBlank()) {
      return insert(text, end, ", " + inside(Json.text(addition)));
    }
    boolean trailingComma = comma(end, collection.end()) >= 0;
    String added =
        insert(
            text,
            backOverSpace(collection.end() - 1),
            line(addition, indentAt(last.start())) + (trailingComma ? "," : ""));
    return trailingComma ? added : insert(added, end, ",");
  }

  private String appendFirst(Outline collection, JsonNode addition) {
    int close = collection.end() - 1;
    if (isYaml) {
      return insert(text, close, inside(Json.text(addition)));
    }
    String indent = indentAt(collection.start());
    return text.substring(0, backOverSpace(close))
        + line(addition, indent + step)
        + newline
        + indent
        + text.substring(close);
  }

  String remove(Outline collection, Member member) {
    int start = member.start();
    int end = backOverSpace(member.value().end());
    if (collection.isBlock()) {
      return cut(text, start, end);
    }
    int index = collection.members().indexOf(member);
    int after = comma(end, collection.end());
    if (after >= 0) {
      return cut(text.substring(0, after) + text.substring(after + 1), start, end);
    }
    String without = cut(text, start, end);
    int before = index == 0 ? -1 : comma(collection.members().get(index - 1).value().end(), start);
    return before < 0 ? without : cut(without, before, before + 1);
  }

  /** Takes the spaces that follow too, and the line if nothing else is on it. */
  private static String cut(String text, int start, int end) {
    int from = text.lastIndexOf('\n', start - 1) + 1;
    int to = end;
    boolean startsLine = text.substring(from, start).isBlank();
    while (text.startsWith(" ", to)
        && (startsLine || !text.substring(end).stripLeading().matches("(?s)[#/].*"))) {
      to++;
    }
    if (startsLine && (text.startsWith("\n", to) || text.startsWith("\r\n", to))) {
      return text.substring(0, from) + text.substring(text.indexOf('\n', to) + 1);
    }
    return text.substring(0, start) + text.substring(to);
  }

  /** The comma that follows a value, past any comments; -1 if there is none. */
  private int comma(int from, int limit) {
    int at = from;
    while (at < limit) {
      if (text.startsWith("/*", at)) {
        at = text.indexOf("*/", at + 2) + 2;
      } else if (text.startsWith("//", at) || text.startsWith("#", at)) {
        at = lineEnd(at);
      } else if (Character.isWhitespace(text.charAt(at))) {
        at++;
      } else {
        break;
      }
    }
    return text.startsWith(",", at) ? at : -1;
  }

  private String line(JsonNode addition, String indent) {
    Map.Entry<String, JsonNode> field = addition.properties().stream().findFirst().orElse(null);
    return newline
        + indent
        + (field == null
            ? pretty(addition.path(0), indent)
            : quoted(field.getKey()) + ": " + pretty(field.getValue(), indent));
  }

  private String pretty(JsonNode value, String indent) {
    DefaultIndenter indenter = new DefaultIndenter(step, newline + indent);
    Separators separators =
        Separators.createDefaultInstance()
            .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
            .withObjectEmptySeparator("")
            .withArrayEmptySeparator("");
    try {
      return Json.mapper()
          .writer(
              new DefaultPrettyPrinter(separators)
                  .withObjectIndenter(indenter)
                  .withArrayIndenter(indenter))
          .writeValueAsString(value);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** YAML lines, each after a line break. JSON's scalars are YAML too. */
  private String block(JsonNode collection, String indent) {
    StringBuilder lines = new StringBuilder();
    for (Map.Entry<String, JsonNode> field : collection.properties()) {
      JsonNode value = field.getValue();
      lines
          .append(newline)
          .append(indent)
          .append(
              PLAIN_KEY.matcher(field.getKey()).matches() ? field.getKey() : quoted(field.getKey()))
          .append(':')
          .append(value.isEmpty() ? " " + Json.text(value) : block(value, indent + step));
    }
    for (int i = 0; collection.has(i); i++) {
      lines.append(newline).append(indent).append("- ").append(Json.text(collection.path(i)));
    }
    return lines.toString();
  }

  private static String quoted(String key) {
    return Json.text(TextNode.valueOf(key));
  }

  private static String inside(String bracketed) {
    return bracketed.substring(1, bracketed.length() - 1);
  }

  private static String insert(String text, int at, String added) {
    return text.substring(0, at) + added + text.substring(at);
  }

  private int backOverSpace(int from) {
    return text.substring(0, from).stripTrailing().length();
  }

  private int lineStart(int at) {
    return text.lastIndexOf('\n', at - 1) + 1;
  }

  private int lineEnd(int at) {
    int end = at;
    while (end < text.length() && text.charAt(end) != '\n' && text.charAt(end) != '\r') {
      end++;
    }
    return end;
  }

  private String indentAt(int at) {
    String before = text.substring(lineStart(at), at);
    return before.substring(0, before.length() - before.stripLeading().length());
  }
}
