package dev.toolhost.runtime.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What bash's own commands do to the script that runs them. */
final class Builtins {
  private Builtins() {}

  /**
   * What a command changes about the meaning of the script's other words.
   *
   * @param assigned the variables that are set in front of it
   */
  static List<Trait> traits(String program, List<Word> arguments, List<String> assigned) {
    List<Trait> traits = new ArrayList<>();
    switch (program) {
      case "trap" -> traits.add(Trait.BLURS_MOVES);
      case "shopt" -> traits.addAll(List.of(Trait.CHANGES_GLOBS, Trait.BLURS_MOVES));
      case "export", "declare", "typeset", "local", "readonly", "unset", "read", "printf" -> {
        for (Word word : arguments) {
          traits.addAll(Variables.traitsOfSetting(SimpleCommand.variableName(word.text())));
        }
      }
      default -> {}
    }
    // In front of any other program, a variable changes nothing that rules can see.
    if (List.of(":", "cd", "pushd", "eval").contains(program)
        || Indirection.SHELLS.contains(program)) {
      for (String name : assigned) {
        traits.addAll(Variables.traitsOfSetting(name));
      }
    }
    return traits;
  }

  /** Whether it only prints what the script spells out, or steers the script itself. */
  static boolean isHarmless(String program, List<Word> arguments) {
    if (program.equals("echo")) {
      for (Word word : arguments) {
        if (!word.isLiteral() && !expandsOnlyStatus(word) && !isQuotedOutput(word)) {
          return false;
        }
      }
      return true;
    }
    if (program.equals("exit") && arguments.size() == 1 && arguments.get(0).text().equals("$?")) {
      return true;
    }
    if (!Usage.allLiteral(arguments)) {
      return false;
    }
    List<String> texts = arguments.stream().map(Word::text).toList();
    return switch (program) {
      case "exit", "break", "continue", "wait" -> String.join(" ", texts).matches("\\d*");
      case "set" ->
          texts.size() < 20
              && (String.join(" ", texts) + " ")
                  .matches("([-+]([eEuxv]+|[eEuxv]*o (pipefail|errexit|nounset|xtrace)) )+");
      case "printf" -> !texts.isEmpty() && onlyPrints(texts.get(0));
      case "command" -> !texts.isEmpty() && texts.get(0).equalsIgnoreCase("-v");
      case "export" -> !texts.isEmpty() && texts.stream().allMatch(Builtins::setsHarmlessVariable);
      case "read" -> texts.stream().allMatch(text -> text.equals("-r") || isOwnVariable(text));
      default -> false;
    };
  }

  /** The commands in {@code "$(date)"} are judged in their own right. */
  private static boolean isQuotedOutput(Word word) {
    return word.dynamic() && !word.splits() && !word.text().replace("$(", "").contains("$");
  }

  /** {@code $?} is always a number. */
  private static boolean expandsOnlyStatus(Word word) {
    return word.text().contains("$?")
        && word.text().replace("$?", "").chars().noneMatch(c -> "$`{<>~*?[".indexOf(c) >= 0);
  }

  /** Both {@code -v} and {@code %n} assign to a variable. */
  private static boolean onlyPrints(String format) {
    return !format.startsWith("-")
        && !Pattern.compile("%[^%a-zA-Z]*+[hjlLtz]*+n").matcher(format).find();
  }

  private static boolean setsHarmlessVariable(String assignment) {
    String name = SimpleCommand.variableName(assignment);
    return Variables.isHarmless(name) && assignment.startsWith("=", name.length());
  }

  private static boolean isOwnVariable(String text) {
    return SimpleCommand.variableName(text).equals(text) && Variables.isScriptsOwn(text);
  }
}
