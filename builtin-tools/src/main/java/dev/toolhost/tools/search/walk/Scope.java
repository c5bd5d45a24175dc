package dev.toolhost.tools.search.walk;

import dev.toolhost.api.Access;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.glob.PathGlob;
import dev.toolhost.api.glob.Wildcard;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a search covers. A glob's literal beginning is a path that the user named: the walk starts
 * there, and that is what permission rules judge.
 */
public final class Scope {
  private final ToolContext context;
  private final Path base;
  private final Map<Path, List<PathGlob>> starts = new TreeMap<>();
  private final Set<Path> namedInFull = new HashSet<>();
  private final List<PathGlob> unwanted = new ArrayList<>();
  private final List<PathGlob> types = new ArrayList<>();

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
    if (!globs.isEmpty() && !Files.isRegularFile(base)) {
      for (String glob : GlobSyntax.expand(globs)) {
        if (glob.startsWith("!")) {
          exclude(glob.substring(1));
        } else {
          want(glob);
        }
      }
    }
    if (starts.isEmpty()) {
      want("*");
    }
    for (String glob : typeGlobs) {
      types.add(GlobSyntax.compile(glob));
    }
  }

  private void exclude(String glob) throws ToolException {
    unwanted.add(GlobSyntax.compile(glob));
    // With path "src", "!src/gen" is read from the working directory too, as a wanted glob is.
    Path here = context.session().workingDirectory();
    String lead = (base.startsWith(here) ? here.relativize(base) : base) + "/";
    if (glob.startsWith(lead)) {
      unwanted.add(GlobSyntax.compile("./" + glob.substring(lead.length())));
    }
  }

  private void want(String glob) throws ToolException {
    List<String> segments = GlobSyntax.segments(glob);
    StringBuilder prefix = new StringBuilder(glob.startsWith("/") ? "/" : "");
    int used = 0;
    for (; used < segments.size() && !Wildcard.isGlob(segments.get(used)); used++) {
      prefix.append(Wildcard.unescape(segments.get(used))).append('/');
    }
    PathGlob rest = GlobSyntax.compile(segments.subList(used, segments.size()), glob);
    Path fromWorkingDirectory = prefix.isEmpty() ? base : context.resolve(prefix.toString());
    Path start =
        prefix.isEmpty() || glob.startsWith("~/")
            ? fromWorkingDirectory
            : context.resolve(base.resolve(prefix.toString()).toString());
    boolean isWhole = used == segments.size();
    addStart(start, rest, isWhole);
    // With path "src", the glob "src/*.c" is a common way to ask for "*.c" there.
    if (!fromWorkingDirectory.equals(start)
        && fromWorkingDirectory.startsWith(base)
        && base.startsWith(context.session().workingDirectory())) {
      addStart(fromWorkingDirectory, rest, isWhole);
    }
  }

  private void addStart(Path start, PathGlob rest, boolean isWhole) {
    starts.computeIfAbsent(start, unseen -> new ArrayList<>()).add(rest);
    if (isWhole) {
      namedInFull.add(start);
    }
  }

  /** Whether a start that turns out to be a file is asked for, as it is not by {@code a/*.c}. */
  boolean takesFile(Path start, Selection selection) {
    return start.equals(base)
        || (namedInFull.contains(start) && selection.takesFile(start.getFileName().toString()));
  }

  /** Whether one start lies below another, so that a walk could meet a file twice. */
  boolean overlaps() {
    for (Path start : starts.keySet()) {
      for (Path above = start.getParent(); above != null; above = above.getParent()) {
        if (starts.containsKey(above)) {
          return true;
        }
      }
    }
    return false;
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

  private @Nullable Selection selectionAt(Path start, List<PathGlob> wanted) {
    List<PathGlob> excluded = unwanted;
    for (int i = start.startsWith(base) ? base.getNameCount() : 0; i < start.getNameCount(); i++) {
      String name = start.getName(i).toString();
      for (PathGlob pattern : excluded) {
        if (pattern.matches(name)) {
          return null;
        }
      }
      excluded = Selection.enterAll(excluded, name);
    }
    return new Selection(wanted, excluded, types);
  }
}
