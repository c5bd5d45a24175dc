package dev.toolhost.runtime.permission;

import dev.toolhost.api.RealPath;
import dev.toolhost.runtime.settings.Source;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads one rule's path. Where a spelling has several readings, a deny or ask rule takes them all,
 * and an allow rule the narrowest.
 */
record PathPatternParser(
    Workspace workspace, Source source, boolean restricts, Consumer<String> warn) {
  private static final int MAX_ALTERNATIVES = 64;

  /** Settings are shared between machines, so these count even where they are absent. */
  private static final List<String> SYSTEM_FOLDERS =
      List.of("Users", "Volumes", "home", "mnt", "nix", "opt", "usr");

  PathPattern parse(String written) throws RuleSyntaxException {
    boolean exempts = written.startsWith("!");
    String text = exempts ? written.substring(1) : written;
    if (exempts && !restricts) {
      throw new RuleSyntaxException("only deny and ask rules can start with !");
    }
    if (text.isEmpty()) {
      throw new RuleSyntaxException("the path is empty");
    }
    List<PathPattern.Glob> globs = new ArrayList<>();
    try {
      for (String alternative : expandBraces(text)) {
        for (String spelling : spellings(alternative)) {
          addReadings(spelling, exempts, globs);
        }
      }
    } catch (InvalidPathException e) {
      throw new RuleSyntaxException("that is not a path: " + e.getReason());
    }
    return new PathPattern(
        List.copyOf(new LinkedHashSet<>(globs)),
        !text.startsWith("/") && !text.startsWith("~"),
        exempts);
  }

  /** An accented letter has two encodings, which look alike and on macOS name one file. */
  private List<String> spellings(String text) {
    boolean ascii = true;
    for (int i = 0; i < text.length(); i++) {
      ascii &= text.charAt(i) < 128;
    }
    return ascii || !restricts
        ? List.of(text)
        : List.of(
            text,
            Normalizer.normalize(text, Normalizer.Form.NFC),
            Normalizer.normalize(text, Normalizer.Form.NFD));
  }

  private void addReadings(String text, boolean exempts, List<PathPattern.Glob> globs) {
    boolean generous = restricts && !exempts;
    if (text.startsWith("//")) {
      add(workspace.fileSystemRoot(), text, generous, globs);
    } else if (text.equals("~") || text.startsWith("~/")) {
      add(workspace.userHome(), text.substring(1), generous, globs);
    } else if (text.startsWith("/")) {
      addFromSource(text, generous, globs);
    } else {
      addMistakenHome(text, generous, globs);
      int slash = text.indexOf('/');
      boolean bareName = slash < 0 || slash == text.length() - 1;
      boolean anchored = (text + "/").startsWith("./") || (text + "/").startsWith("../");
      String glob = !anchored && (bareName || generous) ? "**/" + text : text;
      for (Path base : workspace.relativeBases(source, restricts, anchored)) {
        add(base, glob, generous, globs);
      }
    }
  }

  private void addFromSource(String text, boolean generous, List<PathPattern.Glob> globs) {
    add(source.base(), text, generous, globs);
    String first = text.split("/", 3)[1];
    if (first.isEmpty() || Wildcard.isGlob(first)) {
      return;
    }
    if (generous) {
      add(workspace.fileSystemRoot(), text, true, globs);
    }
    boolean looksAbsolute =
        SYSTEM_FOLDERS.contains(first) || Files.exists(workspace.fileSystemRoot().resolve(first));
    if (looksAbsolute && !Files.exists(source.base().resolve(first))) {
      warn.accept(
          "starts with one /, which means "
              + source.base()
              + ". For an absolute path start with //, as in /"
              + text
              + (generous ? ". Both readings are enforced" : ""));
    }
  }

  private void addMistakenHome(String text, boolean generous, List<PathPattern.Glob> globs) {
    for (String variable : List.of("$HOME/", "${HOME}/")) {
      if (text.startsWith(variable)) {
        String rest = text.substring(variable.length());
        warn.accept(
            "holds a variable, and rules do not expand them. Write ~/"
                + rest
                + (generous ? ". It is enforced that way" : ""));
        if (generous) {
          add(workspace.userHome(), rest, true, globs);
        }
        return;
      }
    }
    if (text.startsWith("$") || text.startsWith("~")) {
      warn.accept("is taken literally, since rules expand only ~/. Start an absolute path with //");
    }
  }

  private static void add(Path base, String text, boolean generous, List<PathPattern.Glob> globs) {
    List<String> segments = new ArrayList<>();
    Path fixed = Path.of("");
    for (String segment : text.split("/", -1)) {
      if (segment.isEmpty() || segment.equals(".")) {
        continue;
      }
      if (segments.isEmpty() && !Wildcard.isGlob(segment)) {
        fixed = fixed.resolve(Wildcard.unescape(segment));
      } else {
        segments.add(segment);
      }
    }
    boolean withContents =
        generous
            || text.endsWith("/")
            || segments.isEmpty()
            || !Wildcard.isGlob(segments.get(segments.size() - 1));
    Path root = base.resolve(fixed);
    globs.add(new PathPattern.Glob(root.normalize(), segments, withContents));
    // A link inside a project must not stretch an allow rule, but a deny rule follows it.
    Path real = generous ? RealPath.of(root) : RealPath.of(base).resolve(fixed).normalize();
    globs.add(new PathPattern.Glob(real, segments, withContents));
  }

  /** {@code *.{pem,key}} is two patterns. */
  private static List<String> expandBraces(String text) throws RuleSyntaxException {
    List<String> expanded = new ArrayList<>(List.of(text));
    int next = 0;
    while (next < expanded.size()) {
      List<String> choices = expandInnermost(expanded.get(next));
      if (choices.isEmpty()) {
        next++;
      } else {
        expanded.remove(next);
        expanded.addAll(next, choices);
      }
      if (expanded.size() > MAX_ALTERNATIVES) {
        throw new RuleSyntaxException("its braces give more than " + MAX_ALTERNATIVES + " paths");
      }
    }
    return expanded;
  }

  /** Empty if no braces hold a comma, which leaves them ordinary characters. */
  private static List<String> expandInnermost(String text) {
    // For each open brace, its position and those of its own commas.
    Deque<List<Integer>> groups = new ArrayDeque<>();
    List<String> choices = new ArrayList<>();
    for (int i = 0; i < text.length() && choices.isEmpty(); i += text.charAt(i) == '\\' ? 2 : 1) {
      char c = text.charAt(i);
      if (c == '{') {
        groups.push(new ArrayList<>(List.of(i)));
      } else if (c == ',' && !groups.isEmpty()) {
        groups.element().add(i);
      } else if (c == '}' && !groups.isEmpty()) {
        List<Integer> marks = groups.pop();
        marks.add(i);
        int count = marks.size() > 2 ? Math.min(marks.size() - 1, MAX_ALTERNATIVES + 1) : 0;
        for (int n = 0; n < count; n++) {
          String choice = text.substring(marks.get(n) + 1, marks.get(n + 1));
          choices.add(text.substring(0, marks.get(0)) + choice + text.substring(i + 1));
        }
      }
    }
    return choices;
  }
}
