package dev.toolhost.tools.search.walk;

import dev.toolhost.api.glob.PathGlob;
import dev.toolhost.api.glob.Wildcard;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The git ignore rules in force in one folder. Immutable. */
final class IgnoreRules {
  static final IgnoreRules NONE = new IgnoreRules(null, List.of(), 0);

  private static final int BUCKETS = 64;

  /** Of the rules that match, the one of highest rank decides. */
  private record Rule(PathGlob pattern, int rank, boolean ignores, boolean foldersOnly) {}

  /** One file's rules that hold at any depth, grouped by the last character that they need. */
  private record Floating(List<List<Rule>> byEnding, List<Rule> rest, @Nullable Floating outer) {}

  private final @Nullable Floating floating;
  private final List<Rule> anchored;
  private final int count;

  private IgnoreRules(@Nullable Floating floating, List<Rule> anchored, int count) {
    this.floating = floating;
    this.anchored = anchored;
    this.count = count;
  }

  /**
   * Adds the text of an ignore file that applies from this folder down, above every rule so far.
   */
  IgnoreRules plus(String text) {
    if (text.isEmpty()) {
      return this;
    }
    Floating added =
        new Floating(
            new ArrayList<>(Collections.nCopies(BUCKETS, List.of())), new ArrayList<>(), floating);
    List<Rule> allAnchored = new ArrayList<>(anchored);
    int rank = count;
    for (String line : text.split("\n", -1)) {
      Rule rule = parse(line, ++rank);
      if (rule != null) {
        (rule.pattern().floats() ? groupFor(rule, added) : allAnchored).add(rule);
      }
    }
    return new IgnoreRules(added, allAnchored, rank);
  }

  private static List<Rule> groupFor(Rule rule, Floating groups) {
    String suffix = rule.pattern().suffix();
    if (suffix.isEmpty()) {
      return groups.rest();
    }
    if (groups.byEnding().get(bucket(suffix)).isEmpty()) {
      groups.byEnding().set(bucket(suffix), new ArrayList<>());
    }
    return groups.byEnding().get(bucket(suffix));
  }

  private static int bucket(String name) {
    return name.charAt(name.length() - 1) % BUCKETS;
  }

  private static @Nullable Rule parse(String line, int rank) {
    String text = trim(line);
    boolean ignores = !text.startsWith("!");
    boolean foldersOnly = text.endsWith("/");
    text = text.substring(ignores ? 0 : 1, text.length() - (foldersOnly ? 1 : 0));
    if (text.isEmpty() || line.startsWith("#") || !Wildcard.isWellFormed(text)) {
      return null;
    }
    String path = text.contains("/") ? text.substring(text.startsWith("/") ? 1 : 0) : "**/" + text;
    PathGlob pattern = PathGlob.of(PathGlob.split(path), false);
    return pattern == null ? null : new Rule(pattern, rank, ignores, foldersOnly);
  }

  /** Drops a carriage return, and trailing spaces that no backslash protects. */
  private static String trim(String line) {
    int length = line.length() - (line.endsWith("\r") ? 1 : 0);
    int end = 0;
    for (int i = 0; i < length; i++) {
      if (line.charAt(i) != ' ') {
        i += line.charAt(i) == '\\' ? 1 : 0;
        end = Math.min(i + 1, length);
      }
    }
    return line.substring(0, end);
  }

  IgnoreRules enter(String folder) {
    if (anchored.isEmpty()) {
      return this;
    }
    List<Rule> inside = new ArrayList<>();
    for (Rule rule : anchored) {
      PathGlob advanced = rule.pattern().enter(folder);
      if (advanced != null) {
        inside.add(new Rule(advanced, rule.rank(), rule.ignores(), rule.foldersOnly()));
      }
    }
    return new IgnoreRules(floating, inside, count);
  }

  boolean ignores(String name, boolean isFolder) {
    Rule best = lastMatch(anchored, name, isFolder, null);
    for (Floating file = floating; file != null; file = file.outer()) {
      best = lastMatch(file.byEnding().get(bucket(name)), name, isFolder, best);
      best = lastMatch(file.rest(), name, isFolder, best);
    }
    return best != null && best.ignores();
  }

  /** Whether a file here is ignored whatever its name, unless a rule makes an exception of it. */
  boolean ignoresEverything() {
    return ignores("\0", false);
  }

  private static @Nullable Rule lastMatch(
      List<Rule> rules, String name, boolean isFolder, @Nullable Rule best) {
    for (int i = rules.size() - 1; i >= 0; i--) {
      Rule rule = rules.get(i);
      if (best != null && rule.rank() < best.rank()) {
        break;
      }
      if ((isFolder || !rule.foldersOnly()) && rule.pattern().matches(name)) {
        return rule;
      }
    }
    return best;
  }
}
