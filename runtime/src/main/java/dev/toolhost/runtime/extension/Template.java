package dev.toolhost.runtime.extension;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.registry.NearMiss;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Text with {@code {{name}}}, and sections: {@code {{#name}}...{{/name}}} is kept if that value is
 * given, and {@code {{^name}}...{{/name}}} if it is not. A value is never read as a template.
 */
final class Template {
  private static final Pattern TAG =
      Pattern.compile("(\\\\?)\\{\\{\\s*+([#^/]?)\\s*([\\p{L}_][\\p{L}\\p{N}_-]*)\\s*}}");

  /** Text, and the tag after it with its sign. The last piece has an empty tag. */
  record Piece(String text, String tag) {
    boolean opens() {
      return tag.startsWith("#") || tag.startsWith("^");
    }

    boolean closes() {
      return tag.startsWith("/");
    }

    String name() {
      return opens() || closes() ? tag.substring(1) : tag;
    }
  }

  private final List<Piece> pieces;

  Template(String text, Collection<String> names) throws ToolException {
    pieces = pieces(text);
    Deque<String> open = new ArrayDeque<>();
    for (Piece piece : pieces.subList(0, pieces.size() - 1)) {
      if (!names.contains(piece.name())) {
        throw Declaration.fault(
            "{{"
                + piece.tag()
                + "}} names nothing that is declared."
                + NearMiss.hint(piece.name(), names)
                + " For the text itself, put a backslash before it.");
      }
      if (piece.opens()) {
        open.push(piece.name());
      } else if (piece.closes() && !piece.name().equals(open.poll())) {
        throw Declaration.fault(
            "{{" + piece.tag() + "}} does not close the section that was opened last.");
      }
    }
    if (!open.isEmpty()) {
      throw Declaration.fault("A section is never closed. Add {{/" + open.peek() + "}}.");
    }
  }

  static List<Piece> pieces(String text) {
    List<Piece> pieces = new ArrayList<>();
    StringBuilder plain = new StringBuilder();
    int done = 0;
    for (Matcher tag = TAG.matcher(text); tag.find(); ) {
      if (!tag.group(1).isEmpty()) {
        plain.append(text, done, tag.start()).append(text, tag.start() + 1, tag.end());
        done = tag.end();
        continue;
      }
      int indent = tag.start();
      while (indent > done && (text.charAt(indent - 1) == ' ' || text.charAt(indent - 1) == '\t')) {
        indent--;
      }
      // A section's tag on a line of its own takes that line with it.
      boolean alone =
          !tag.group(2).isEmpty()
              && (indent == 0 || text.charAt(indent - 1) == '\n')
              && text.startsWith("\n", tag.end());
      plain.append(text, done, alone ? indent : tag.start());
      pieces.add(new Piece(plain.toString(), tag.group(2) + tag.group(3)));
      plain.setLength(0);
      done = alone ? tag.end() + 1 : tag.end();
    }
    pieces.add(new Piece(plain.append(text, done, text.length()).toString(), ""));
    return pieces;
  }

  /** The text before the first tag. */
  String start() {
    return pieces.get(0).text();
  }

  boolean isConstant() {
    return pieces.size() == 1;
  }

  /** An empty value counts as not given. */
  String fill(Map<String, String> values) {
    StringBuilder text = new StringBuilder();
    int skippedDepth = 0;
    for (Piece piece : pieces) {
      String value = values.getOrDefault(piece.name(), "");
      if (skippedDepth > 0) {
        skippedDepth += piece.opens() ? 1 : piece.closes() ? -1 : 0;
        continue;
      }
      text.append(piece.text());
      if (piece.opens()) {
        skippedDepth = piece.tag().startsWith("#") == value.isEmpty() ? 1 : 0;
      } else if (!piece.closes()) {
        text.append(value);
      }
    }
    return text.toString();
  }
}
