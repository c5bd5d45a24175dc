package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Action.Reach;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The arguments of {@code find}. */
final class Find {
  private static final Set<String> PLAIN =
      Set.of(
          "(",
          ")",
          "!",
          "-not",
          "-a",
          "-and",
          "-o",
          "-or",
          "-print",
          "-print0",
          "-prune",
          "-quit",
          "-empty",
          "-depth",
          "-xdev",
          "-ls",
          "-readable",
          "-writable",
          "-executable");
  private static final Set<String> VALUED =
      Set.of(
          "-name",
          "-iname",
          "-path",
          "-ipath",
          "-regex",
          "-iregex",
          "-type",
          "-size",
          "-maxdepth",
          "-mindepth",
          "-mtime",
          "-mmin",
          "-user",
          "-group",
          "-perm",
          "-printf");
  private static final Set<String> RUNNING = Set.of("-exec", "-execdir", "-ok", "-okdir");
  private static final Set<String> WRITING =
      Set.of("-delete", "-fprint", "-fprint0", "-fprintf", "-fls");

  /** With only these, {@code -delete} is as good as {@code rm -r}. */
  private static final Set<String> UNSELECTIVE =
      Set.of("-delete", "-depth", "-mindepth", "-xdev", "-print");

  private Find() {}

  static Usage usage(List<Word> arguments) {
    int first = 0;
    while (first < arguments.size()
        && List.of("-H", "-L", "-P").contains(arguments.get(first).text())) {
      first++;
    }
    int at = first;
    while (at < arguments.size()
        && !arguments.get(at).text().startsWith("-")
        && !PLAIN.contains(arguments.get(at).text())) {
      at++;
    }
    List<Word> roots = Usage.orHere(arguments.subList(first, at));
    boolean readOnly = first == 0 && Usage.allLiteral(arguments);
    boolean deletes = false;
    boolean selects = false;
    List<Word> written = new ArrayList<>();
    while (at < arguments.size()) {
      String primary = arguments.get(at).text();
      readOnly &= PLAIN.contains(primary) || VALUED.contains(primary);
      selects |= !UNSELECTIVE.contains(primary);
      if (primary.equals("-delete")) {
        deletes = true;
      } else if (WRITING.contains(primary) && at + 1 < arguments.size()) {
        written.add(arguments.get(at + 1));
      }
      at += VALUED.contains(primary) ? 2 : 1;
    }
    return Usage.reading(readOnly, roots, Reach.NAMES_BELOW)
        .and(deletes ? roots : List.of(), true, selects ? Reach.NAMES_BELOW : Reach.CONTENT_BELOW)
        .and(written, true, Reach.ITSELF);
  }

  /** Whether it runs or changes something, or an expansion could make it. */
  static boolean mayAct(List<Word> arguments) {
    for (Word word : arguments) {
      if (word.dynamic() || RUNNING.contains(word.text()) || WRITING.contains(word.text())) {
        return true;
      }
    }
    return false;
  }

  static List<List<Word>> commands(List<Word> arguments) {
    List<List<Word>> commands = new ArrayList<>();
    List<Word> open = null;
    boolean afterPlaceholder = false;
    for (Word word : arguments) {
      String text = word.text();
      if (open == null && RUNNING.contains(text)) {
        open = new ArrayList<>();
        commands.add(open);
      } else if (text.equals(";") || (afterPlaceholder && text.equals("+"))) {
        open = null;
      } else if (open != null) {
        open.add(text.contains("{}") ? Word.unknown(text) : word);
      }
      afterPlaceholder = text.equals("{}");
    }
    return commands;
  }
}
