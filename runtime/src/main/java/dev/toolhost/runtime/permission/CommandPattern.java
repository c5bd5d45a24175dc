package dev.toolhost.runtime.permission;

import dev.toolhost.api.glob.Wildcard;
import dev.toolhost.runtime.shell.Action;
import dev.toolhost.runtime.shell.ScriptReader;
import dev.toolhost.runtime.shell.Word;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The command of {@code Bash(command)}. Quoting is removed from rule and command alike.
 *
 * @param glob the words as {@link #join} gives them, as a pattern; empty for a whole script
 * @param prefix the text before the first wildcard
 * @param fixed the words before the first wildcard
 * @param spelled the same words, with what their quoting leaves to the shell
 */
record CommandPattern(
    String written, String glob, String prefix, List<String> fixed, List<Word> spelled, Shape shape)
    implements Rule.Specifier {
  /** Stands for a space inside a word, so that {@code "git status"} is not {@code git status}. */
  private static final char INNER_SPACE = '\uE000';

  private static final String LITERAL_STAR = "\uE001";
  private static final String EXPANSION = "\uE002";

  /** Programs for which {@code -rf} is known to mean {@code -r -f}. */
  private static final Set<String> CLUSTERING =
      Set.of("rm", "git", "cp", "mv", "ln", "chmod", "chown", "curl", "sed", "docker", "rsync");

  enum Shape {
    EXACT,
    /** Fixed words, and then any arguments or none. */
    ANY_ARGUMENTS,
    WILDCARDS,
    /** Several commands or a redirection, which can only be compared with the script's text. */
    SCRIPT
  }

  static CommandPattern parse(String written, boolean restricts, Consumer<String> warn)
      throws RuleSyntaxException {
    String text =
        written.endsWith(":*") ? written.substring(0, written.length() - 2) + " *" : written;
    if (text.isBlank() || written.equals(":*")) {
      throw new RuleSyntaxException("the command is empty");
    }
    List<Word> words = ScriptReader.words(text.replace("\\*", LITERAL_STAR));
    if (words.isEmpty()) {
      if (restricts) {
        warn.accept(
            "matches only that very text. Each command of a script is judged alone, so a rule for each is surer");
      } else if (text.contains("*")) {
        warn.accept(
            "never matches, because each command of a script is judged alone. Write a rule for each");
      }
      return new CommandPattern(text, "", "", List.of(), List.of(), Shape.SCRIPT);
    }
    if (text.contains(":* ")) {
      warn.accept("has :* before its end, where the colon is literal. Use a space and *");
    }
    CommandPattern pattern = of(text, words);
    String obstacle =
        restricts || pattern.shape == Shape.EXACT
            ? ""
            : ScriptReader.whyNeverApproved(words, pattern.fixed.size());
    if (!obstacle.isEmpty()) {
      warn.accept(obstacle);
    }
    return pattern;
  }

  private static CommandPattern of(String text, List<Word> words) {
    List<String> fixed = new ArrayList<>();
    while (fixed.size() < words.size() && !words.get(fixed.size()).text().contains("*")) {
      fixed.add(words.get(fixed.size()).text().replace(LITERAL_STAR, "*"));
    }
    String joined = join(words);
    int star = joined.indexOf('*');
    Shape shape =
        star < 0
            ? Shape.EXACT
            : star == joined.length() - 1 && joined.endsWith(" *")
                ? Shape.ANY_ARGUMENTS
                : Shape.WILDCARDS;
    String glob = Wildcard.escape(joined).replace("\\*", "*").replace(LITERAL_STAR, "\\*");
    String prefix =
        joined.substring(
            0, star < 0 ? joined.length() : shape == Shape.ANY_ARGUMENTS ? star - 1 : star);
    return new CommandPattern(
        text,
        glob,
        prefix.replace(LITERAL_STAR, "*"),
        fixed,
        words.subList(0, fixed.size()),
        shape);
  }

  /** One way to read a command, prepared once for all the rules. */
  record Reading(List<Word> words, String text, String certain, boolean isLiteral) {
    static Reading of(List<Word> words) {
      String text = join(words);
      int expansion = text.indexOf(EXPANSION);
      boolean literal = true;
      for (Word word : words) {
        literal &= word.isLiteral();
      }
      return new Reading(words, text, expansion < 0 ? text : text.substring(0, expansion), literal);
    }

    /** Every layer of the command, also with its program's folder left out. */
    static List<Reading> all(Action.Command command) {
      List<Reading> readings = new ArrayList<>();
      for (List<Word> words : command.readings()) {
        if (words.isEmpty()) {
          continue;
        }
        readings.add(of(words));
        Word name = words.get(0);
        if (name.text().contains("/") && !name.text().contains("=")) {
          List<Word> bare = new ArrayList<>(words);
          bare.set(0, Word.literal(name.baseName()));
          readings.add(of(bare));
        }
      }
      return readings;
    }
  }

  private static String join(List<Word> words) {
    StringBuilder text = new StringBuilder();
    for (Word word : words) {
      String plain = word.text().replace(' ', INNER_SPACE);
      text.append(plain, 0, word.known())
          .append(word.dynamic() ? EXPANSION : "")
          .append(plain, word.known(), plain.length())
          .append(' ');
    }
    return text.substring(0, Math.max(0, text.length() - 1));
  }

  /**
   * For an allow rule. An expansion can become anything, so only a final wildcard covers it.
   *
   * @param named how many words a rule with a wildcard has to spell out
   */
  boolean covers(Reading command, int named) {
    if (!matches(command.text()) || expandsWhatIsQuoted(command.words())) {
      return false;
    }
    if (shape == Shape.EXACT) {
      return true;
    }
    if (fixed.size() < named) {
      return false;
    }
    // Bash(./scripts/*) does not mean ./scripts/../../bin/rm.
    if (fixed.isEmpty() && command.text().split(" ", 2)[0].contains("/../")) {
      return false;
    }
    return command.certain().length() == command.text().length()
        || glob.contains(EXPANSION)
        || (glob.endsWith("*") && Wildcard.matchesName(glob, command.certain()));
  }

  /** To allow {@code rm '~/a?'} is not to allow {@code rm ~/a?}. */
  private boolean expandsWhatIsQuoted(List<Word> words) {
    for (int i = 0; i < Math.min(words.size(), spelled.size()); i++) {
      Word given = words.get(i);
      Word own = spelled.get(i);
      if ((given.fromHome() && !own.fromHome())
          || (given.splits() && !own.splits())
          || wildcardsBesideStars(given) > wildcardsBesideStars(own)) {
        return true;
      }
    }
    return false;
  }

  private static int wildcardsBesideStars(Word word) {
    String glob = word.glob();
    return glob == null ? 0 : glob.replaceAll("\\\\.|[^?\\[]", "").length();
  }

  /** For a deny or ask rule. */
  boolean firesOn(Reading command) {
    return matches(command.text())
        || (shape == Shape.WILDCARDS && matches(command.text().replace(INNER_SPACE, ' ')))
        || matchesInAnyOrder(command.words());
  }

  /** Whether an expansion or a file name could turn the command into one that this fires on. */
  boolean mayFireOn(Reading command) {
    if (command.isLiteral() || shape == Shape.SCRIPT) {
      return false;
    }
    List<Word> words = command.words();
    for (int i = 0; i < Math.min(words.size(), fixed.size()); i++) {
      String pattern = words.get(i).glob();
      if (pattern != null && Wildcard.matchesName(pattern, fixed.get(i))) {
        return true;
      }
      if (!words.get(i).text().equals(fixed.get(i))) {
        break;
      }
    }
    String certain = command.certain();
    return certain.length() < command.text().length()
        && (prefix.startsWith(certain)
            || (shape == Shape.WILDCARDS && certain.startsWith(prefix))
            || certain.equals(prefix + " "));
  }

  /** For a rule that is not one command: an allow takes the very text, a deny any ending so. */
  boolean matchesScript(String script, boolean restricts) {
    if (shape != Shape.SCRIPT) {
      return false;
    }
    return restricts
        ? Wildcard.matches("*" + written.replace(" ", ""), script.strip().replace(" ", ""))
        : written.equals(script.strip());
  }

  private boolean matches(String text) {
    if (!text.startsWith(prefix)) {
      return false;
    }
    return (shape == Shape.ANY_ARGUMENTS && text.length() == prefix.length())
        || (shape != Shape.SCRIPT && Wildcard.matchesName(glob, text));
  }

  /** {@code git push --force *} also means {@code git push origin --force}. */
  private boolean matchesInAnyOrder(List<Word> words) {
    if (shape == Shape.WILDCARDS || fixed.isEmpty() || !fixed.get(0).equals(words.get(0).text())) {
      return false;
    }
    List<String> given = new ArrayList<>();
    for (Word word : words) {
      given.add(word.text());
    }
    List<String> wanted = new ArrayList<>(fixed);
    Set<String> givenFlags = takeFlags(given);
    Set<String> wantedFlags = takeFlags(wanted);
    boolean sameOperands =
        shape == Shape.EXACT
            ? given.equals(wanted) && givenFlags.equals(wantedFlags)
            : given.size() >= wanted.size() && given.subList(0, wanted.size()).equals(wanted);
    return sameOperands && givenFlags.containsAll(wantedFlags);
  }

  private static Set<String> takeFlags(List<String> words) {
    String program = words.get(0);
    boolean clusters = CLUSTERING.contains(program);
    Set<String> flags = new HashSet<>();
    for (Iterator<String> rest = words.listIterator(1); rest.hasNext(); ) {
      String word = rest.next();
      // A word with a space, as in -m "- a note", is some option's value.
      if (word.startsWith("-") && !word.contains(" ")) {
        rest.remove();
        if (clusters && !word.startsWith("--")) {
          word.chars()
              .skip(1)
              .forEach(letter -> flags.add(usualSpelling(program, "-" + (char) letter)));
        } else {
          flags.add(usualSpelling(program, word));
        }
      } else if (word.startsWith("--")) {
        rest.remove();
      }
    }
    return flags;
  }

  private static String usualSpelling(String program, String flag) {
    return switch (program + " " + flag) {
      case "rm --force", "git --force" -> "-f";
      case "rm --recursive", "rm -R" -> "-r";
      default -> flag;
    };
  }
}
