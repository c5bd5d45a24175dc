package dev.toolhost.runtime.shell;

import java.util.List;
import java.util.regex.Pattern;

/** The uses of bash's own commands that only print, or steer the script itself. */
final class Builtins {
  private Builtins() {}

  static boolean isHarmless(String program, List<Word> arguments) {
    if (program.equals("echo")) {
      for (Word word : arguments) {
        if (!word.isLiteral() && !expandsOnlyStatus(word)) {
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
