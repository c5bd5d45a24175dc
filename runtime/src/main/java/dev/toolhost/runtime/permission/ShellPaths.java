package dev.toolhost.runtime.permission;

import dev.toolhost.api.RealPath;
import dev.toolhost.api.glob.Wildcard;
import dev.toolhost.runtime.shell.Action.FileUse;
import dev.toolhost.runtime.shell.Folders;
import dev.toolhost.runtime.shell.Trait;
import dev.toolhost.runtime.shell.Word;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the files that the words of one script name. */
record ShellPaths(
    Workspace workspace, @Nullable String home, Set<Trait> traits, Listings listings) {
  private static final Set<String> STREAMS = Set.of("/dev/null", "/dev/stdout", "/dev/stderr");

  /**
   * The files of one use.
   *
   * @param complete it cannot name anything else
   * @param ifFolder these are the files only if an absent path has become a folder by then
   */
  record Named(FileUse use, List<Target> targets, boolean complete, boolean ifFolder) {}

  private record Found(List<Target> targets, boolean complete) {
    static final Found UNKNOWN = new Found(List.of(), false);
  }

  /** With {@code afterChanges}, earlier commands may have made folders. */
  Named resolve(FileUse use, Folders folders, boolean afterChanges) {
    Found found = find(use.path(), folders);
    Word copied = use.copied();
    if (copied == null) {
      return new Named(use, found.targets(), found.complete(), false);
    }
    List<Target> into = new ArrayList<>();
    boolean certain = false;
    for (Target target : found.targets()) {
      boolean folder = use.path().text().endsWith("/") || Files.isDirectory(target.real());
      if (folder || (afterChanges && !Files.exists(target.real()))) {
        into.add(target);
      }
      certain |= folder;
    }
    Found copies = into.isEmpty() ? new Found(List.of(), true) : copies(copied, into, folders);
    return new Named(use, copies.targets(), copies.complete(), !certain);
  }

  /** A folder receives each source under its own name, and for {@code source/.} its entries. */
  private Found copies(Word source, List<Target> into, Folders folders) {
    Found sources = find(source, folders);
    List<Target> copies = new ArrayList<>();
    for (Target from : sources.targets()) {
      for (Path entry :
          source.baseName().equals(".") ? listings.of(from.real()) : List.of(from.link())) {
        for (Target folder : into) {
          if (copies.size() >= Listings.MAX_PER_WORD) {
            return new Found(copies, false);
          }
          String name = Objects.toString(entry.getFileName(), "");
          copies.add(
              Target.of(folder.link().resolve(name), RealPath.of(folder.real().resolve(name))));
        }
      }
    }
    return new Found(copies, sources.complete() && !listings.areSpent());
  }

  private Found find(Word word, Folders folders) {
    if (word.isPipe() || STREAMS.contains(word.text())) {
      return new Found(List.of(), true);
    }
    if (word.text().length() > Policy.LONGEST_PATH) {
      return Found.UNKNOWN;
    }
    try {
      return word.dynamic()
          ? new Found(locate(likelyPath(word), folders).targets(), false)
          : locate(word, folders);
    } catch (InvalidPathException e) {
      return Found.UNKNOWN;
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

  private Found locate(Word word, Folders folders) {
    if (word.fromHome() && home == null) {
      return Found.UNKNOWN;
    }
    String text = Objects.requireNonNullElse(word.glob(), word.text());
    String path = word.fromHome() ? home + text.substring(1) : text;
    boolean lost =
        folders.lost() || (traits.contains(Trait.MOVES) && traits.contains(Trait.BLURS_MOVES));
    boolean complete =
        (path.startsWith("/") || !lost)
            && !(word.fromHome() && traits.contains(Trait.CHANGES_HOME));
    Set<Target> targets = new LinkedHashSet<>();
    for (Path folder : folders.known()) {
      List<Path> matches =
          word.glob() == null ? List.of(folder.resolve(path)) : expand(folder, path);
      complete &= word.glob() == null || isAllThatMatches(path, folder, matches);
      for (Path match : matches) {
        complete &= !dependsOnProcess(match);
        targets.add(workspace.locate(match));
      }
    }
    return new Found(List.copyOf(targets), complete);
  }

  private boolean isAllThatMatches(String glob, Path folder, List<Path> matches) {
    // A match that starts with a dash is an option to the program, and can mean anything.
    boolean option =
        "*?[".indexOf(glob.charAt(0)) >= 0
            && matches.stream()
                .anyMatch(match -> folder.relativize(match).toString().startsWith("-"));
    return !option
        && matches.size() < Listings.MAX_PER_WORD
        && !listings.areSpent()
        // Classes, equivalence classes and collating symbols depend on the locale.
        && !(glob.contains("[:") || glob.contains("[=") || glob.contains(".]"))
        && !traits.contains(Trait.CHANGES_GLOBS);
  }

  /** Such a path leads elsewhere for the shell than it does for toolhost. */
  private static boolean dependsOnProcess(Path path) {
    String text = path.normalize() + "/";
    return text.startsWith("/dev/fd/")
        || text.startsWith("/dev/stdin/")
        || text.startsWith("/dev/tcp/")
        || text.startsWith("/dev/udp/")
        || (text.startsWith("/proc/") && (text.contains("/cwd/") || text.contains("/fd/")))
        || path.toString().contains("self/cwd");
  }

  private List<Path> expand(Path folder, String glob) {
    List<Path> reached = List.of(glob.startsWith("/") ? folder.resolve("/") : folder);
    for (String segment : glob.split("/", -1)) {
      List<Path> next = new ArrayList<>();
      for (Path parent : reached) {
        if (Wildcard.isGlob(segment)) {
          listings.of(parent).stream().filter(entry -> matches(segment, entry)).forEach(next::add);
        } else {
          next.add(parent.resolve(Wildcard.unescape(segment)));
        }
        if (next.size() >= Listings.MAX_PER_WORD) {
          return next.subList(0, Listings.MAX_PER_WORD);
        }
      }
      reached = next;
    }
    // A pattern that matches nothing is taken literally.
    return reached.isEmpty() ? List.of(folder.resolve(Wildcard.unescape(glob))) : reached;
  }

  private static boolean matches(String segment, Path entry) {
    String name = entry.getFileName().toString();
    return (segment.startsWith(".") || !name.startsWith("."))
        && Wildcard.matchesName(segment, name);
  }
}
