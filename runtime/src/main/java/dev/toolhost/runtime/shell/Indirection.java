package dev.toolhost.runtime.shell;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** Finds the commands that a command is told to run, or notes that they cannot be known. */
record Indirection(Analysis analysis, String source, Whereabouts place) {
  static final Set<String> SHELLS = Set.of("bash", "sh", "dash", "zsh", "ksh", "ash");
  private static final Options.Syntax SHELL =
      new Options.Syntax(
          "abefhiklmnprstuvxBCEHPTc", "oO", "login norc noprofile posix version help");

  /** Adds those commands to the analysis; true if only an exact rule may approve this one. */
  boolean follow(String program, List<Word> arguments) {
    switch (program) {
      case "eval" -> {
        script(arguments, place);
        // A chain of && inside it says nothing about where the next command runs.
        place.token(";");
      }
      case "trap" ->
          script(
              SHELL.parse(arguments, true).operands().stream().limit(1).toList(), place.subshell());
      case "find" -> {
        for (List<Word> command : Find.commands(arguments)) {
          analysis.nestedCommand(source, command, place);
        }
        return Find.mayAct(arguments);
      }
      default -> {
        if (SHELLS.contains(program)) {
          return shell(SHELL.parse(arguments, true));
        }
        if (hidesCommands(program, arguments)) {
          analysis.unclear(source, "it can run commands that the script does not spell out", true);
        } else if (evaluates(program, arguments)) {
          analysis.evaluates(source);
        }
        return false;
      }
    }
    return true;
  }

  private static boolean hidesCommands(String program, List<Word> arguments) {
    return switch (program) {
      case "alias", "enable", "fc", "bind", "complete", "compgen" -> !arguments.isEmpty();
      case "hash" -> !new Options.Syntax("r", "", "").parse(arguments, false).understood();
      case "jobs" -> new Options.Syntax("", "", "").parse(arguments, true).has("x");
      case "git" -> Git.definesAlias(arguments);
      case "mapfile", "readarray" ->
          !new Options.Syntax("t", "dnOsuc", "").parse(arguments, false).understood();
      case "source", "." -> !arguments.isEmpty() && mayBeStream(arguments.get(0));
      default -> false;
    };
  }

  private static boolean evaluates(String program, List<Word> arguments) {
    return switch (program) {
      case "let" -> true;
      case "[[" -> arguments.stream().anyMatch(Indirection::isEvaluatingTest);
      case "declare", "typeset", "local" ->
          new Options.Syntax("", "", "").parse(arguments, true).has("i", "n")
              || arguments.stream().anyMatch(Indirection::hasCodeInSubscript);
      case "export", "readonly", "unset", "read", "printf", "test", "[", "wait" ->
          arguments.stream().anyMatch(Indirection::hasCodeInSubscript);
      default -> false;
    };
  }

  private static boolean isEvaluatingTest(Word word) {
    return List.of("-v", "-eq", "-ne", "-lt", "-le", "-gt", "-ge").contains(word.text());
  }

  private static boolean hasCodeInSubscript(Word word) {
    int bracket = word.text().indexOf('[');
    return bracket >= 0
        && (word.text().indexOf("$(", bracket) > 0 || word.text().indexOf('`', bracket) > 0);
  }

  private boolean shell(Options options) {
    List<Word> operands = options.operands();
    if (options.has("O")) {
      analysis.traits.add(Trait.CHANGES_GLOBS);
    }
    if (options.has("c") && !operands.isEmpty()) {
      script(operands.subList(0, 1), place.subshell());
    }
    boolean fromInput =
        operands.isEmpty()
            ? !options.has("version", "help")
            : mayBeStream(operands.get(0)) && !options.has("c");
    if (fromInput
        || options.has("s")
        || !options.understood()
        || (!operands.isEmpty() && operands.get(0).text().startsWith("+"))) {
      analysis.unclear(source, "the script that this shell runs cannot be known beforehand", true);
    }
    return options.has("c");
  }

  /** {@code "$VENV/bin/activate"} is a file, whatever the variable holds. */
  private static boolean mayBeStream(Word file) {
    String text = file.text();
    if (!file.isLiteral()) {
      boolean oneWord = !file.splits() || text.matches("\\$HOME/[\\w./-]*");
      return !oneWord || !text.matches("\\$.*/(?!std)[A-Za-z._][\\w.-]*");
    }
    return text.equals("-") || text.startsWith("/dev/") || text.startsWith("/proc/");
  }

  /** Words that are joined and run as a script. */
  private void script(List<Word> words, Whereabouts where) {
    if (!Usage.allLiteral(words)) {
      analysis.unclear(source, "the script that this runs cannot be known beforehand", true);
    }
    analysis.nestedScript(words.stream().map(Word::text).collect(Collectors.joining(" ")), where);
  }
}
