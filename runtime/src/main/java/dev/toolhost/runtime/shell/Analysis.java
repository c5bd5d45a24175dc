package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Action.Effect;
import dev.toolhost.runtime.shell.Action.Reach;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects the actions of one script, and of the scripts inside it. */
final class Analysis {
  static final Set<String> SHELLS = Set.of("bash", "sh", "dash", "zsh", "ksh", "ash");
  private static final Set<String> MOVING = Set.of("cd", "pushd", "popd");
  private static final int MAX_DEPTH = 16;
  private static final int MAX_PIECES = 20_000;
  private static final String TOO_MANY_PIECES = "it has more than 20,000 words and operators";
  private static final int MAX_TOTAL_CHARS = 1_000_000;
  private static final Options.Syntax SHELL =
      new Options.Syntax(
          "abefhiklmnprstuvxBCEHPTc", "oO", "login norc noprofile posix version help");

  final List<Action> actions = new ArrayList<>();
  boolean needsGrammar;
  private final String whole;
  private final Grammar grammar;
  private final Map<String, String> environment;
  private boolean unreadable;
  private boolean nested;
  private @Nullable Boolean spellsCodeInSubscript;
  private int depth;
  private int pieces;
  private int totalChars;
  private int tokens;

  Analysis(String whole, Grammar grammar, Map<String, String> environment) {
    this.whole = whole;
    this.grammar = grammar;
    this.environment = environment;
  }

  /** Returns whether the script ends inside a comment. */
  boolean script(String script, Whereabouts place) {
    totalChars += script.length();
    if (depth >= MAX_DEPTH || totalChars > MAX_TOTAL_CHARS || script.indexOf('\0') >= 0) {
      unreadable("it is too large, too deeply nested, or not text", true);
      totalChars = Math.min(totalChars, MAX_TOTAL_CHARS);
      return false;
    }
    String code = script.contains("<<") ? HereDocuments.blanked(script) : script;
    if (!countTokens(code)) {
      unreadable(TOO_MANY_PIECES, true);
      return false;
    }
    depth++;
    boolean endsInComment = new ScriptWalk(script, outline(script, code), this, place).run();
    depth--;
    return endsInComment;
  }

  /** Bounds the grammar's work before it starts. False once the limit is passed. */
  private boolean countTokens(String code) {
    boolean inWord = false;
    for (int i = 0; i < code.length() && tokens <= MAX_PIECES; i++) {
      char c = code.charAt(i);
      boolean operator = ";&|()<>{}$`\n".indexOf(c) >= 0;
      boolean blank = c == ' ' || c == '\t';
      tokens += operator || (!blank && !inWord) ? 1 : 0;
      inWord = !operator && !blank;
    }
    return tokens <= MAX_PIECES;
  }

  /** A lone command has no structure to parse, which saves loading the grammar. */
  private Outline outline(String script, String code) {
    boolean lone = !script.startsWith(" ") && !script.startsWith("\t") && !script.isEmpty();
    for (int i = 0; lone && i < script.length(); i++) {
      lone = ";&|()<>\n#!`\\".indexOf(script.charAt(i)) < 0;
    }
    needsGrammar |= !lone;
    return lone ? Outline.oneCommand(0, script.length()) : grammar.outline(code);
  }

  void unreadable(String why, boolean hidesCommands) {
    if (!unreadable) {
      actions.add(new Action.Unclear(whole, why, hidesCommands, true));
    }
    unreadable |= hidesCommands;
  }

  void unclear(String source, String why, boolean hidesCommands) {
    if (++pieces > MAX_PIECES) {
      unreadable(why, true);
    } else {
      actions.add(new Action.Unclear(source, why, hidesCommands, false));
    }
  }

  /** A value runs code only through a subscript, as in {@code a[$(rm x)]}, or as a prompt. */
  void evaluates(String source) {
    if (spellsCodeInSubscript == null) {
      boolean code = whole.replace("$((", "").contains("$(") || whole.contains("`");
      spellsCodeInSubscript = code && Pattern.compile("[^\\s;&|(\\[]\\[").matcher(whole).find();
    }
    unclear(
        source,
        "bash evaluates variables here, and a value can hold a command",
        spellsCodeInSubscript || source.contains("@P"));
  }

  void loopVariable(String name) {
    if (!Variables.isScriptsOwn(name)) {
      unclear("for " + name, "setting " + name + " can change what a command does", false);
    }
  }

  void command(SimpleCommand command, Whereabouts place) {
    pieces += 1 + command.words().size() + command.files().size();
    if (pieces > MAX_PIECES) {
      unreadable(TOO_MANY_PIECES, true);
      return;
    }
    for (Action.FileUse file : command.files()) {
      actions.add(new Action.Redirect(file, place.current(), nested));
    }
    List<Word> words = command.words();
    int keywords = 0;
    while (keywords < words.size() && ScriptWalk.KEYWORDS.contains(words.get(keywords).text())) {
      unreadable("it has a keyword where a command was expected", true);
      keywords++;
    }
    if (keywords < words.size()) {
      run(
          command.source(),
          new Layers(words.subList(keywords, words.size()), command.assignments()),
          place);
    }
  }

  private void run(String source, Layers layers, Whereabouts place) {
    List<Word> inner = layers.inner();
    Word name = layers.name();
    List<Word> arguments = inner.subList(Math.min(1, inner.size()), inner.size());
    String program = name.baseName();
    Folders folders = layers.changesFolder ? place.current().orAnywhere() : place.current();
    if (!layers.isCertain()) {
      unclear(source, "which command this runs cannot be known beforehand", true);
    }
    while (program.equals("git") && Git.changesFolder(arguments)) {
      folders = destination(program, arguments.subList(1, 2), folders, true);
      arguments = arguments.subList(2, arguments.size());
    }
    int before = actions.size();
    Usage usage = usage(program, arguments, folders);
    boolean runsMore =
        runsMore(
            source, layers.reparsed ? "eval" : program, layers.reparsed ? inner : arguments, place);
    boolean plain = layers.caveat.isEmpty() && program.equals(name.text());
    // The command is listed before those that it runs.
    actions.add(
        before,
        new Action.Command(
            source,
            layers.words,
            layers.starts,
            layers.harmless,
            caveat(program, arguments, layers, runsMore),
            layers.exactOnly || runsMore,
            plain ? usage.effect() : Effect.UNKNOWN,
            usage.files(),
            folders,
            nested));
    if (MOVING.contains(program)) {
      move(
          source,
          destination(program, arguments, folders, layers.starts.size() == 1 && plain),
          place);
    } else {
      place.command(null);
    }
  }

  private void move(String source, Folders destination, Whereabouts place) {
    if (place.mayRepeat()) {
      unclear(
          source, "in a loop or function, the folder that it leads to cannot be followed", false);
    }
    place.command(destination);
  }

  private static String caveat(
      String program, List<Word> arguments, Layers layers, boolean runsMore) {
    if (runsMore) {
      return program + " can run other commands or change files here";
    }
    return layers.caveat.isEmpty() && Programs.lacksOnlyLiterals(program, arguments)
        ? "what a variable, a glob or xargs gives it cannot be checked beforehand"
        : layers.caveat;
  }

  private Usage usage(String program, List<Word> arguments, Folders folders) {
    switch (program) {
      case "cd" -> {
        boolean simple =
            arguments.size() == 1 && !destination(program, arguments, folders, true).lost();
        return Usage.reading(simple, simple ? arguments : List.of(), Reach.ITSELF);
      }
      case "tee" -> {
        Options options = new Options.Syntax("aip", "", "append").parse(arguments, false);
        for (Word file : options.operands()) {
          actions.add(
              new Action.Redirect(new Action.FileUse(file, true, Reach.ITSELF), folders, nested));
        }
        return Usage.reading(options.understood(), List.of(), Reach.ITSELF);
      }
      default -> {
        return Programs.usage(program, arguments);
      }
    }
  }

  private Folders destination(String program, List<Word> arguments, Folders from, boolean direct) {
    Word target =
        arguments.isEmpty()
            ? new Word("~", 1, false, null, true)
            : arguments.get(arguments.size() - 1);
    String text =
        target.fromHome()
            ? environment.getOrDefault("HOME", "-") + target.text().substring(1)
            : target.text();
    boolean searched =
        !environment.getOrDefault("CDPATH", "").isEmpty()
            && !text.startsWith("/")
            && !text.startsWith("./");
    if (!target.isLiteral()
        || text.startsWith("-")
        || text.startsWith("+")
        || searched
        || program.equals("popd")) {
      return from.orAnywhere();
    }
    try {
      Folders reached = from.enter(Path.of(text));
      return direct && arguments.size() == 1 ? reached : reached.or(from);
    } catch (InvalidPathException e) {
      return from.orAnywhere();
    }
  }

  /** Adds the commands that this one is told to run; true if only an exact rule may approve it. */
  private boolean runsMore(String source, String program, List<Word> arguments, Whereabouts place) {
    switch (program) {
      case "eval" -> text(source, arguments, place);
      case "trap" ->
          text(
              source,
              SHELL.parse(arguments, true).operands().stream().limit(1).toList(),
              place.subshell());
      case "find" -> {
        for (List<Word> command : Find.commands(arguments)) {
          inside(
              () ->
                  run(
                      source,
                      new Layers(command, 0),
                      new Whereabouts(place.current().orAnywhere())));
        }
        return Find.mayAct(arguments);
      }
      default -> {
        return SHELLS.contains(program)
            ? shell(source, SHELL.parse(arguments, true), place)
            : indirection(source, program, arguments);
      }
    }
    return true;
  }

  private boolean indirection(String source, String program, List<Word> arguments) {
    boolean renames =
        switch (program) {
          case "alias", "enable", "fc", "bind", "complete", "compgen" -> !arguments.isEmpty();
          case "hash" -> !new Options.Syntax("r", "", "").parse(arguments, false).understood();
          case "git" -> Git.definesAlias(arguments);
          case "mapfile", "readarray" -> source.contains("C");
          case "source", "." -> !arguments.isEmpty() && isStream(arguments.get(0));
          default -> false;
        };
    boolean evaluates =
        switch (program) {
          case "let" -> true;
          case "[[" ->
              arguments.stream()
                  .anyMatch(
                      word ->
                          List.of("-v", "-eq", "-ne", "-lt", "-le", "-gt", "-ge")
                              .contains(word.text()));
          case "declare",
              "typeset",
              "local",
              "export",
              "readonly",
              "unset",
              "read",
              "printf",
              "test",
              "[",
              "wait" ->
              arguments.stream().anyMatch(Analysis::hasCodeInSubscript);
          default -> false;
        };
    if (renames) {
      unclear(source, "it can run commands that the script does not spell out", true);
    } else if (evaluates) {
      evaluates(source);
    }
    return false;
  }

  private static boolean hasCodeInSubscript(Word word) {
    int bracket = word.text().indexOf('[');
    return bracket >= 0
        && (word.text().indexOf("$(", bracket) > 0 || word.text().indexOf('`', bracket) > 0);
  }

  private boolean shell(String source, Options options, Whereabouts place) {
    List<Word> operands = options.operands();
    if (options.has("c") && !operands.isEmpty()) {
      text(source, operands.subList(0, 1), place.subshell());
    }
    boolean fromInput =
        operands.isEmpty()
            ? !options.has("version", "help")
            : isStream(operands.get(0)) && !options.has("c");
    if (fromInput
        || options.has("s")
        || !options.understood()
        || (!operands.isEmpty() && operands.get(0).text().startsWith("+"))) {
      unclear(source, "the script that this shell runs cannot be known beforehand", true);
    }
    return options.has("c");
  }

  private static boolean isStream(Word file) {
    return file.dynamic()
        || file.text().equals("-")
        || file.text().startsWith("/dev/")
        || file.text().startsWith("/proc/");
  }

  /** Words that are joined and run as a script. */
  private void text(String source, List<Word> words, Whereabouts place) {
    if (!Usage.allLiteral(words)) {
      unclear(source, "the script that this runs cannot be known beforehand", true);
    }
    String script = words.stream().map(Word::text).collect(Collectors.joining(" "));
    inside(() -> script(script, place));
  }

  private void inside(Runnable analysis) {
    if (depth >= MAX_DEPTH) {
      unreadable("it is too deeply nested", true);
      return;
    }
    boolean outer = nested;
    nested = true;
    depth++;
    analysis.run();
    depth--;
    nested = outer;
  }
}
