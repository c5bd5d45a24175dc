package dev.toolhost.tools.search.walk;

import dev.toolhost.api.ToolException;
import dev.toolhost.api.glob.Braces;
import dev.toolhost.api.glob.PathGlob;
import dev.toolhost.api.glob.Wildcard;
import java.util.ArrayList;
import java.util.List;

/** Reads the globs that a search is given, and says what is wrong with one. */
public final class GlobSyntax {
  private static final int MAX_EXPANSIONS = 2000;

  private GlobSyntax() {}

  /** Splits at commas outside braces, and at spaces before a glob that starts with * or !. */
  public static List<String> splitList(String globs) throws ToolException {
    List<String> all = new ArrayList<>();
    for (String part : splitAtCommas(globs)) {
      for (String glob : part.split(" (?=[*!])", -1)) {
        if (!glob.isBlank()) {
          all.add(glob.strip());
        }
      }
    }
    return all;
  }

  private static List<String> splitAtCommas(String text) throws ToolException {
    List<String> parts = new ArrayList<>();
    int start = 0;
    int depth = 0;
    for (int i = 0; i < text.length(); i += text.charAt(i) == '\\' ? 2 : 1) {
      char c = text.charAt(i);
      depth += c == '{' ? 1 : 0;
      depth -= c == '}' && depth > 0 ? 1 : 0;
      if (c == ',' && depth == 0) {
        parts.add(text.substring(start, i));
        start = i + 1;
      }
    }
    if (depth > 0) {
      throw refusal(text, "an unclosed {. Write \\{ for the character itself.");
    }
    parts.add(text.substring(start));
    return parts;
  }

  /** The globs with their braces expanded. As in a shell, {@code {a,}} gives no empty one. */
  static List<String> expand(List<String> globs) throws ToolException {
    List<String> all = new ArrayList<>();
    for (String glob : globs) {
      splitAtCommas(glob); // refuses an unclosed brace
      List<String> plain = Braces.expand(glob, MAX_EXPANSIONS - all.size());
      if (plain == null) {
        throw ToolException.invalidInput(
            "The glob's braces give more than " + MAX_EXPANSIONS + " patterns. Use * instead.");
      }
      for (String choice : plain) {
        if (!choice.isEmpty() && !choice.equals("!")) {
          all.add(choice);
        }
      }
    }
    return all;
  }

  /** The parts of a glob whose braces are expanded. A bare name is found at any depth. */
  static List<String> segments(String glob) throws ToolException {
    if (!Wildcard.isWellFormed(glob)) {
      throw refusal(glob, "an unclosed [ or a lone backslash. Write \\[ for the character itself.");
    }
    if (glob.contains("|") && glob.matches("(?s).*[@+*?!]\\([^()]*[^\\\\]\\|.*")) {
      throw refusal(glob, "a group such as @(a|b), which is not supported. Write {a,b}.");
    }
    List<String> written = PathGlob.split(glob);
    List<String> segments = new ArrayList<>();
    if (written.size() == 1 && !glob.equals(".") && !glob.equals("..")) {
      segments.add("**");
    }
    for (String segment : written) {
      if (!segment.isEmpty() && !segment.equals(".")) {
        segments.add(segment);
      }
    }
    if (glob.endsWith("/")) {
      segments.add("**");
    }
    return segments;
  }

  static PathGlob compile(String glob) throws ToolException {
    return compile(segments(glob), glob);
  }

  /** No segments at all take everything. */
  static PathGlob compile(List<String> segments, String glob) throws ToolException {
    if (segments.contains("..")) {
      throw refusal(glob, ".. after a wildcard or a !. Give that folder as path.");
    }
    PathGlob compiled = PathGlob.of(segments.isEmpty() ? List.of("**") : segments, true);
    if (compiled == null) {
      throw refusal(glob, "more than " + PathGlob.MAX_SEGMENTS + " parts. Use ** for some.");
    }
    return compiled;
  }

  private static ToolException refusal(String glob, String problem) {
    return ToolException.invalidInput("The glob " + glob + " has " + problem);
  }
}
