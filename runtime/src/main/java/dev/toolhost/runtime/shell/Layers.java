package dev.toolhost.runtime.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Peels the assignments and launchers off a command, to reach the program that finally runs. */
final class Layers {
  private static final int MAX_LAYERS = 16;

  /** With no command, these take commands from their input. */
  private static final Set<String> STARTING_A_SHELL =
      Set.of("su", "runuser", "script", "parallel", "unshare", "nsenter", "chroot");

  final List<Word> words;
  final List<Integer> starts = new ArrayList<>(List.of(0));
  final List<String> assigned = new ArrayList<>();
  int harmless;
  String caveat = "";
  boolean exactOnly;

  /** A launcher's arguments were not understood, so the inner command is a guess. */
  boolean guessed;

  boolean changesFolder;

  /** A launcher hands the inner command to a shell as text. */
  boolean reparsed;

  Layers(List<Word> command, int assignments) {
    words = new ArrayList<>(command);
    assignments(assignments, assignments == words.size());
    boolean more = true;
    while (more && starts.size() < MAX_LAYERS) {
      more = peel();
    }
    guessed |= more;
  }

  /** A rule that starts with a launcher such as sudo means whatever that runs. */
  static int wordsToName(List<Word> words, int start, int program) {
    if (start == program) {
      return 0;
    }
    Launcher launcher = Launcher.named(words.get(start).baseName());
    boolean named =
        launcher != null
            && launcher.trust() == Launcher.Trust.NAMED
            && !words.get(start).text().contains("=");
    return named ? 1 : program - start + 1;
  }

  List<Word> inner() {
    return words.subList(start(), words.size());
  }

  /** The program that finally runs. */
  Word name() {
    return inner().isEmpty() ? Word.literal(":") : inner().get(0);
  }

  boolean isCertain() {
    return name().isLiteral() && !guessed && !ScriptWalk.KEYWORDS.contains(name().text());
  }

  private int start() {
    return starts.get(starts.size() - 1);
  }

  private void assignments(int count, boolean standalone) {
    for (Word assignment : inner().subList(0, count)) {
      String name = SimpleCommand.variableName(assignment.text());
      boolean subscript = assignment.text().startsWith("[", name.length());
      boolean splitsLines =
          name.equals("IFS") && count < inner().size() && inner().get(count).text().equals("read");
      boolean safe =
          standalone ? Variables.isScriptsOwn(name) : splitsLines || Variables.isHarmless(name);
      assigned.add(name);
      // Bash expands its trace prompt before each command.
      guessed |= name.equals("PS4") && assignment.text().matches("(?s).*(\\$\\(|`).*");
      guessed |= name.equals("BASH_CMDS") || name.equals("BASH_ALIASES");
      if (subscript || !safe) {
        object("setting " + name + " can change what a command does");
      }
    }
    if (count > 0) {
      enter(start() + count);
    }
  }

  private boolean peel() {
    List<Word> command = inner();
    String name = command.isEmpty() || !command.get(0).isLiteral() ? "" : command.get(0).baseName();
    Launcher launcher = Launcher.named(name);
    if (launcher == null) {
      return false;
    }
    Options options = launcher.syntax().parse(command.subList(1, command.size()), true);
    List<Word> operands = options.operands();
    if (onlyPrints(name, options)) {
      return false;
    }
    guessed |=
        !options.understood()
            || (launcher.skipped() > 0 && !operands.isEmpty() && !operands.get(0).isLiteral());
    if (operands.size() <= launcher.skipped()) {
      guessed |= STARTING_A_SHELL.contains(name);
      return false;
    }
    boolean altered = (name.equals("env") || name.equals("xargs")) && !options.flags().isEmpty();
    if (guessed
        || altered
        || launcher.trust() != Launcher.Trust.HARMLESS
        || !name.equals(command.get(0).text())) {
      object(name + " runs another command");
    }
    exactOnly |= launcher.trust() == Launcher.Trust.EXACT;
    enter(words.size() - operands.size() + launcher.skipped());
    applyQuirks(name, options);
    return true;
  }

  /** With no command after its variables, env prints the whole environment. */
  private static boolean onlyPrints(String launcher, Options options) {
    return launcher.equals("env")
        ? options.understood() && options.operands().stream().allMatch(Layers::setsVariable)
        : launcher.equals("command") && options.has("v", "V");
  }

  private void applyQuirks(String launcher, Options options) {
    guessed |= inner().get(0).text().startsWith("-");
    changesFolder |= options.has("C", "D", "chdir") || launcher.equals("chroot");
    reparsed |= launcher.equals("watch");
    switch (launcher) {
      case "su", "runuser", "script", "parallel" -> guessed = true;
      case "env", "sudo", "time" -> {
        int count = 0;
        for (Word word : inner()) {
          if (!setsVariable(word)) {
            break;
          }
          // The program time, and the keyword before a quoted word, would run the file CI=/x.
          if (launcher.equals("time") && word.text().contains("/")) {
            object("time may take " + word.text() + " for a program");
          }
          count++;
        }
        assignments(count, false);
      }
      case "xargs" -> {
        for (Word placeholder : options.valuesOf("I")) {
          inner()
              .replaceAll(
                  word ->
                      word.text().contains(placeholder.text()) ? Word.unknown(word.text()) : word);
        }
        if (!options.has("I")) {
          words.add(Word.unknown(""));
        }
      }
      default -> {}
    }
  }

  private static boolean setsVariable(Word word) {
    return !word.splits() && word.text().substring(0, word.known()).contains("=");
  }

  private void object(String reason) {
    caveat = caveat.isEmpty() ? reason : caveat;
  }

  private void enter(int start) {
    starts.add(start);
    harmless += caveat.isEmpty() ? 1 : 0;
  }
}
