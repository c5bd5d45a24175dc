package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.glob.Wildcard;
import dev.toolhost.runtime.permission.Finding.Step;
import dev.toolhost.runtime.shell.Action.FileUse;
import dev.toolhost.runtime.shell.Action.Reach;
import dev.toolhost.runtime.shell.Folders;
import dev.toolhost.runtime.shell.Word;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the files that a script's words name, and what path rules have against them. */
record ShellFiles(PathJudge paths, @Nullable String home) {
  private static final int MAX_ENTRIES = 20_000;
  private static final Set<String> STREAMS = Set.of("/dev/null", "/dev/stdout", "/dev/stderr");

  /**
   * What a word names.
   *
   * @param complete it cannot name anything else
   */
  record Named(List<Target> targets, boolean complete) {}

  Named resolve(Word word, Folders folders) {
    try {
      return word.dynamic()
          ? new Named(find(likelyPath(word), folders).targets(), false)
          : find(word, folders);
    } catch (InvalidPathException e) {
      return new Named(List.of(), false);
    }
  }

  /**
   * Enough of a guess to notice {@code $HOME/.bashrc}, {@code $DIR/.env} and an empty {@code
   * $DIR/*}.
   */
  private Word likelyPath(Word word) {
    String text = word.text();
    int slash = (text + "/").indexOf('/');
    String rest = text.substring(slash);
    if (home != null && List.of("$HOME", "${HOME}", "~").contains(text.substring(0, slash))) {
      return Word.literal(home + rest);
    }
    return Word.literal(
        word.known() == 0 && text.startsWith("$") && rest.equals("/*")
            ? "/"
            : text.isEmpty() ? "-" : text);
  }

  private Named find(Word word, Folders folders) {
    if (word.fromHome() && home == null) {
      return new Named(List.of(), false);
    }
    if (STREAMS.contains(word.text())) {
      return new Named(List.of(), true);
    }
    String text = Objects.requireNonNullElse(word.glob(), word.text());
    String absolute = word.fromHome() ? home + text.substring(1) : text;
    boolean complete = !(folders.lost() && !absolute.startsWith("/")) && !text.contains("[:");
    Set<Target> targets = new LinkedHashSet<>();
    for (Path folder : folders.known()) {
      List<Path> matches =
          word.glob() == null ? List.of(folder.resolve(absolute)) : expand(folder, absolute);
      complete &= matches.size() < MAX_ENTRIES;
      for (Path path : matches) {
        complete &= !dependsOnProcess(path);
        targets.add(paths.workspace().locate(path));
      }
    }
    return new Named(List.copyOf(targets), complete);
  }

  /** Such a path, or a link to one, leads elsewhere for the shell than it does for toolhost. */
  private static boolean dependsOnProcess(Path path) {
    String text = path.normalize() + "/";
    return text.startsWith("/dev/fd/")
        || text.startsWith("/dev/stdin/")
        || (text.startsWith("/proc/") && (text.contains("/cwd/") || text.contains("/fd/")))
        || path.toString().contains("self/cwd");
  }

  /** Adds whatever deny and ask rules and protected paths have against this use of files. */
  void addObjections(Call call, FileUse use, Named named, List<Finding> findings) {
    for (Target target : named.targets()) {
      Finding objection = paths.objection(call, target, use.write());
      if (objection == null && use.reach() == Reach.CONTENT_BELOW) {
        objection = below(call, target, use.write());
      }
      if (objection != null) {
        findings.add(objection);
      }
    }
    Rule rule = named.complete() ? null : anyRule(call, use.write(), "/");
    if (rule != null) {
      findings.add(
          Finding.inDoubt(rule, describe(use), "which file that is cannot be known beforehand"));
    }
  }

  static String describe(FileUse use) {
    return (use.write() ? "writing " : "reading ")
        + (use.path().text().isEmpty() ? "files named by its input" : use.path().text());
  }

  /** A deny or ask rule on paths that could match in this folder, and that no sandbox enforces. */
  static @Nullable Rule anyRule(Call call, boolean write, String folder) {
    for (Rule rule : call.rules().restricting.paths()) {
      boolean enforced =
          call.subject().sandboxAllows() && rule.effect() == Permission.DENY && !rule.isBare();
      boolean reaches =
          !(rule.specifier() instanceof PathPattern pattern) || pattern.reachesInto(folder);
      // A Read rule stops writes only because an edit shows the file; the shell's do not.
      if (!enforced
          && reaches
          && RuleSet.governs(rule, write, call.subject())
          && !(write && rule.family() == Rule.Family.READ)) {
        return rule;
      }
    }
    return null;
  }

  private @Nullable Finding below(Call call, Target folder, boolean write) {
    if (!Files.isDirectory(folder.real())) {
      return null;
    }
    String what = folder.describe(write);
    Path tokens = paths.protectedPaths().tokenStore();
    if (write
        ? paths.protectedPaths().isCritical(folder)
        : tokens.startsWith(folder.real()) && Files.exists(tokens)) {
      return Finding.of(
          Step.MUST_ASK,
          what,
          "A folder that holds protected paths always needs approval: " + what + ".");
    }
    Rule possible = anyRule(call, write, PathPattern.text(folder.real()));
    if (possible == null) {
      return null;
    }
    Deque<Path> open = new ArrayDeque<>(List.of(folder.real()));
    for (int seen = 0; !open.isEmpty(); seen++) {
      Path entry = open.remove();
      Rule rule =
          call.rules()
              .restriction(
                  Target.of(entry, Files.isSymbolicLink(entry) ? RealPath.of(entry) : entry),
                  write,
                  call.subject());
      if (rule != null || seen + open.size() > MAX_ENTRIES) {
        return Finding.inDoubt(
            rule == null ? possible : rule,
            what,
            "it reaches into folders, and "
                + (rule == null
                    ? "this one is too large to check"
                    : "this one holds a file that the rule covers"));
      }
      if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
        open.addAll(list(entry, name -> true));
      }
    }
    return null;
  }

  private static List<Path> expand(Path folder, String glob) {
    List<Path> reached = List.of(glob.startsWith("/") ? folder.resolve("/") : folder);
    for (String segment : glob.split("/", -1)) {
      List<Path> next = new ArrayList<>();
      for (int i = 0; i < reached.size() && next.size() < MAX_ENTRIES; i++) {
        if (Wildcard.isGlob(segment)) {
          next.addAll(list(reached.get(i), name -> matches(segment, name)));
        } else {
          next.add(reached.get(i).resolve(Wildcard.unescape(segment)));
        }
      }
      if (next.size() >= MAX_ENTRIES) {
        return next;
      }
      reached = next;
    }
    // A pattern that matches nothing is taken literally.
    return reached.isEmpty() ? List.of(folder.resolve(Wildcard.unescape(glob))) : reached;
  }

  private static boolean matches(String segment, String name) {
    return (segment.startsWith(".") || !name.startsWith("."))
        && Wildcard.matchesName(segment, name);
  }

  /** Stops just past the limit. What toolhost cannot list, the shell cannot either. */
  private static List<Path> list(Path folder, Predicate<String> wanted) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      for (Iterator<Path> rest = stream.iterator();
          entries.size() <= MAX_ENTRIES && rest.hasNext(); ) {
        Path entry = rest.next();
        if (wanted.test(entry.getFileName().toString())) {
          entries.add(entry);
        }
      }
      return entries;
    } catch (IOException | DirectoryIteratorException e) {
      return entries;
    }
  }
}
