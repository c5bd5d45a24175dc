package dev.toolhost.runtime.permission;

import dev.toolhost.api.RealPath;
import dev.toolhost.api.glob.Braces;
import dev.toolhost.api.glob.PathGlob;
import dev.toolhost.api.glob.Wildcard;
import dev.toolhost.runtime.settings.Source;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    List<String> alternatives = Braces.expand(text, MAX_ALTERNATIVES);
    if (alternatives == null) {
      throw new RuleSyntaxException("its braces give more than " + MAX_ALTERNATIVES + " paths");
    }
    // Keyed by root and text, since several readings often come to the same.
    Map<String, PathPattern.Glob> globs = new LinkedHashMap<>();
    try {
      for (String alternative : alternatives) {
        // The stray comma in {src,docs,} must not stand for the whole project.
        if (alternative.isEmpty()) {
          continue;
        }
        for (String spelling : spellings(alternative)) {
          addReadings(spelling, exempts, globs);
        }
      }
    } catch (InvalidPathException e) {
      throw new RuleSyntaxException("that is not a path: " + e.getReason());
    }
    if (globs.isEmpty()) {
      warn.accept("matches nothing. Write the path without .. or empty braces");
    }
    return new PathPattern(
        List.copyOf(globs.values()), !text.startsWith("/") && !text.startsWith("~"), exempts);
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

  private void addReadings(String text, boolean exempts, Map<String, PathPattern.Glob> globs)
      throws RuleSyntaxException {
    boolean generous = restricts && !exempts;
    if (text.startsWith("//")) {
      add(workspace.fileSystemRoot(), text, generous, globs);
    } else if (text.equals("~") || text.startsWith("~/")) {
      add(workspace.userHome(), text.substring(1), generous, globs);
    } else if (text.startsWith("/")) {
      addFromSource(text, generous, globs);
    } else {
      addMistakenHome(text, generous, globs);
      List<String> parts = parts(text);
      boolean bareName = parts.size() == (text.endsWith("/") ? 2 : 1);
      boolean anchored = (text + "/").startsWith("./") || (text + "/").startsWith("../");
      String glob = !anchored && (bareName || generous) ? "**/" + text : text;
      for (Path base : workspace.relativeBases(source, restricts, anchored)) {
        add(base, glob, generous, globs);
        // No reading at any depth leaves the base, as src/../../x does.
        if (!glob.equals(text) && parts.contains("..")) {
          add(base, text, generous, globs);
        }
      }
    }
  }

  private void addFromSource(String text, boolean generous, Map<String, PathPattern.Glob> globs)
      throws RuleSyntaxException {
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

  private void addMistakenHome(String text, boolean generous, Map<String, PathPattern.Glob> globs)
      throws RuleSyntaxException {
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

  private static void add(
      Path base, String text, boolean generous, Map<String, PathPattern.Glob> globs)
      throws RuleSyntaxException {
    List<String> segments = new ArrayList<>();
    Path fixed = Path.of("");
    for (String segment : parts(text)) {
      if (segment.isEmpty() || segment.equals(".")) {
        continue;
      }
      if (segments.isEmpty() && !Wildcard.isGlob(segment)) {
        fixed = fixed.resolve(Wildcard.unescape(segment));
      } else if (segment.equals("..") && endsInName(segments)) {
        segments.remove(segments.size() - 1);
      } else {
        segments.add(segment);
      }
    }
    if (segments.contains("..")) {
      return;
    }
    PathGlob below = segments.isEmpty() ? null : compile(segments, generous);
    boolean withContents = generous || text.endsWith("/") || below == null || endsInName(segments);
    Path root = base.resolve(fixed);
    // A link inside a project must not stretch an allow rule, but a deny rule follows it.
    Path real = generous ? RealPath.of(root) : RealPath.of(base).resolve(fixed).normalize();
    for (Path spelling : List.of(root.normalize(), real)) {
      globs.put(spelling + "\0" + text, new PathPattern.Glob(spelling, below, withContents));
    }
  }

  /** Escaped or not, {@code .} and {@code ..} are steps, since no file has such a name. */
  private static List<String> parts(String text) {
    List<String> parts = new ArrayList<>();
    for (String part : PathGlob.split(text)) {
      String plain = Wildcard.unescape(part);
      parts.add(plain.equals(".") || plain.equals("..") ? plain : part);
    }
    return parts;
  }

  private static boolean endsInName(List<String> segments) {
    String last = segments.get(segments.size() - 1);
    return !Wildcard.isGlob(last) && !last.equals("..");
  }

  /** A generous {@code app/[id]} also means the folder that is spelled so. */
  private static PathGlob compile(List<String> segments, boolean generous)
      throws RuleSyntaxException {
    PathGlob glob = PathGlob.of(segments, generous);
    if (glob == null) {
      throw new RuleSyntaxException(
          "it has more than " + PathGlob.MAX_SEGMENTS + " parts. Use ** for some");
    }
    return glob;
  }
}
