package dev.toolhost.tools.search.walk;

import dev.toolhost.api.Access;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a search covers. A glob's literal beginning is a path that the user named: the walk starts
 * there, and that is what permission rules judge.
 */
public final class Scope {
  private final ToolContext context;
  private final Path base;
  private final Map<Path, List<PathPattern>> starts = new TreeMap<>();
  private final List<PathPattern> unwanted = new ArrayList<>();
  private final List<PathPattern> types = new ArrayList<>();

  /**
   * @param globs a file must match one, if there are any, and none of those that start with !
   * @param typeGlobs a file's name must also match one of these, if there are any
   */
  public Scope(
      ToolContext context, @Nullable String path, List<String> globs, List<String> typeGlobs)
      throws ToolException {
    this.context = context;
    this.base =
        path == null || path.isEmpty()
            ? context.session().workingDirectory()
            : context.resolve(path);
    // A file that is named is searched, whatever the globs say.
    for (String glob : globs.isEmpty() || Files.isRegularFile(base) ? List.<String>of() : globs) {
      boolean negated = glob.startsWith("!");
      for (String plain : Braces.expand(glob.substring(negated ? 1 : 0))) {
        if (negated) {
          unwanted.add(pattern(segments(plain), plain));
        } else {
          want(plain);
        }
      }
    }
    if (starts.isEmpty()) {
      want("*");
    }
    for (String glob : typeGlobs) {
      types.add(pattern(segments(glob), glob));
    }
  }

  private void want(String glob) throws ToolException {
    List<String> segments = segments(glob);
    StringBuilder prefix = new StringBuilder(glob.startsWith("/") ? "/" : "");
    int used = 0;
    for (; used < segments.size(); used++) {
      Wildcard segment = new Wildcard(segments.get(used));
      String literal = segment.isWellFormed() ? segment.literal() : null;
      if (literal == null) {
        break;
      }
      prefix.append(literal).append('/');
    }
    PathPattern rest = pattern(segments.subList(used, segments.size()), glob);
    Path fromWorkingDirectory = prefix.isEmpty() ? base : context.resolve(prefix.toString());
    Path start =
        prefix.isEmpty() || glob.startsWith("~/")
            ? fromWorkingDirectory
            : context.resolve(base.resolve(prefix.toString()).toString());
    starts.computeIfAbsent(start, unseen -> new ArrayList<>()).add(rest);
    // With path "src", the glob "src/*.c" is a common way to ask for "*.c" there.
    if (!fromWorkingDirectory.equals(start)
        && fromWorkingDirectory.startsWith(base)
        && base.startsWith(context.session().workingDirectory())) {
      starts.computeIfAbsent(fromWorkingDirectory, unseen -> new ArrayList<>()).add(rest);
    }
  }

  private static List<String> segments(String glob) {
    List<String> segments = new ArrayList<>();
    if (!glob.contains("/") && !glob.equals(".") && !glob.equals("..")) {
      segments.add("**");
    }
    for (String segment : PathPattern.split(glob)) {
      if (!segment.isEmpty() && !segment.equals(".")) {
        segments.add(segment);
      }
    }
    if (glob.endsWith("/")) {
      segments.add("**");
    }
    return segments;
  }

  private static PathPattern pattern(List<String> segments, String glob) throws ToolException {
    if (segments.contains("..")) {
      throw ToolException.invalidInput(
          "The glob " + glob + " has .. after a wildcard or a !. Give that folder as path.");
    }
    if (glob.contains("|") && glob.matches("(?s).*[@+*?!]\\([^()]*[^\\\\]\\|.*")) {
      throw ToolException.invalidInput(
          "The glob " + glob + " has a group such as @(a|b), which is not supported. Write {a,b}.");
    }
    PathPattern pattern = PathPattern.of(segments.isEmpty() ? List.of("**") : segments, true);
    if (pattern == null) {
      throw ToolException.invalidInput(
          "The glob "
              + glob
              + " has an unclosed [, a lone backslash or more than "
              + PathPattern.MAX_SEGMENTS
              + " parts. Write \\[ for the character itself.");
    }
    return pattern;
  }

  /** The folder or file that the {@code path} parameter names. */
  public Path base() {
    return base;
  }

  public List<Access> accesses() {
    List<Access> reads = new ArrayList<>();
    for (Path start : starts.keySet()) {
      reads.add(Access.read(start));
    }
    return reads;
  }

  /** Each place at which the walk starts, with what is wanted below it. */
  Map<Path, Selection> starts() {
    Map<Path, Selection> selections = new LinkedHashMap<>();
    starts.forEach(
        (start, wanted) -> {
          Selection selection = selectionAt(start, wanted);
          if (selection != null) {
            selections.put(start, selection);
          }
        });
    return selections;
  }

  private @Nullable Selection selectionAt(Path start, List<PathPattern> wanted) {
    List<PathPattern> excluded = unwanted;
    for (int i = start.startsWith(base) ? base.getNameCount() : 0; i < start.getNameCount(); i++) {
      String name = start.getName(i).toString();
      for (PathPattern pattern : excluded) {
        if (pattern.matches(name)) {
          return null;
        }
      }
      excluded = Selection.enterAll(excluded, name);
    }
    return new Selection(wanted, excluded, types);
  }
}
