package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Action.Effect;
import dev.toolhost.runtime.shell.Action.Reach;
import dev.toolhost.runtime.shell.Options.Syntax;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/**
 * The read-only commands. Options are listed by what is safe: one that writes, runs a program or
 * follows links is simply absent.
 */
final class Programs {
  private static final String DIGITS = "0123456789";
  private static final Set<String> OPEN_NO_FILE =
      Set.of(
          ": basename dirname false id nproc pwd seq sleep tr true type uname which whoami"
              .split(" "));

  /** A file that a leading {@code *} matches could be named like an option that writes or runs. */
  private static final Set<String> CAN_ACT = Set.of("sort", "rg", "sed", "find", "diff");

  private Programs() {}

  /**
   * What a program does with these arguments.
   *
   * @param piped its standard input is a pipe
   */
  static Usage usage(String program, List<Word> arguments, boolean piped) {
    Usage usage = asWritten(program, arguments, piped);
    if (usage.effect() != Effect.UNKNOWN || Usage.allLiteral(arguments)) {
      return usage;
    }
    // Whatever is expanded has to stand where files do, so that it gets checked.
    Set<Word> files = Collections.newSetFromMap(new IdentityHashMap<>());
    usage.files().forEach(file -> files.add(file.path()));
    boolean endsOptions = arguments.contains(Word.literal("--"));
    for (Word word : arguments) {
      boolean checked =
          files.contains(word)
              ? word.isPipe() || isPlainGlob(program, word)
              : !endsOptions && isNameFilter(word);
      if (!word.isLiteral() && !checked) {
        return usage;
      }
    }
    return effectOfText(program, arguments) == Effect.READ_ONLY
        ? new Usage(Effect.READ_ONLY, usage.files())
        : usage;
  }

  /**
   * What {@code ?} and sets match depends on the locale, and before bash 5.2 {@code .*} matches
   * {@code ..}. A second file is one that uniq writes.
   */
  private static boolean isPlainGlob(String program, Word word) {
    return word.glob() != null
        && !word.text().matches("(?s)-.*|.*[?\\[].*|(.*/)?\\.+\\*.*")
        && !program.equals("uniq")
        && !(word.text().startsWith("*") && CAN_ACT.contains(program));
  }

  /** Whatever files this may match, it stays the same option. */
  private static boolean isNameFilter(Word word) {
    return word.glob() != null && word.text().matches("--(include|exclude|exclude-dir|glob)=.*");
  }

  private static Effect effectOfText(String program, List<Word> arguments) {
    List<Word> literals = arguments.stream().map(word -> Word.literal(word.text())).toList();
    return asWritten(program, literals, false).effect();
  }

  private static Usage asWritten(String program, List<Word> arguments, boolean piped) {
    return switch (program) {
      case "echo",
          "printf",
          "command",
          "set",
          "export",
          "read",
          "exit",
          "break",
          "continue",
          "wait" ->
          noFiles(Builtins.isHarmless(program, arguments));
      case "date" -> date(new Syntax("uRI", "", "utc").parse(arguments, false));
      case "nl" -> files(new Syntax("", "bnsvw", ""), arguments);
      case "realpath", "readlink" -> files(new Syntax("efms", "", ""), arguments);
      case "tac", "rev", "md5sum", "sha1sum", "sha256sum", "sha512sum" ->
          files(new Syntax("", "", ""), arguments);
      case "comm", "cmp" -> files(new Syntax("123ls", "", ""), arguments);
      case "paste" -> files(new Syntax("s", "d", ""), arguments);
      case "sed" -> sed(new Syntax("nEr", "ef", "expression= file=").parse(arguments, false));
      case "test", "[", "[[" ->
          fileTest(
              arguments.subList(
                  0, Math.max(0, arguments.size() - (program.equals("test") ? 0 : 1))));
      case "cat" -> files(new Syntax("AbeEnstTuv", "", "number show-all"), arguments);
      case "head", "tail" ->
          files(new Syntax("qvzfF" + DIGITS, "nc", "lines= bytes= quiet"), arguments);
      case "wc" -> files(new Syntax("clmwL", "", "lines words bytes chars"), arguments);
      case "stat" -> files(new Syntax("Lt", "c", "format= printf="), arguments);
      case "cut" -> files(new Syntax("sz", "bcdf", "delimiter= fields= complement"), arguments);
      case "sort" ->
          sort(
              new Syntax("bdfghMnrRsuVz", "kto", "reverse unique numeric-sort key= output=")
                  .parse(arguments, false));
      case "uniq" -> uniq(new Syntax("cdiu", "fsw", "count").parse(arguments, false));
      case "ls" ->
          ls(
              new Syntax(
                      "1aAbBcCdfFgGhiklmnopqQrRsStuUvxX",
                      "",
                      "all almost-all color human-readable recursive group-directories-first time-style= sort=")
                  .parse(arguments, false));
      case "du" ->
          names(
              new Syntax("abchkmsx", "d", "max-depth= summarize human-readable apparent-size")
                  .parse(arguments, false),
              Reach.NAMES_BELOW);
      case "grep", "egrep", "fgrep", "rg" -> grep(program.equals("rg"), arguments, piped);
      case "diff" ->
          diff(
              new Syntax("abBciNqrsuwy", "UC", "brief color unified recursive")
                  .parse(arguments, false));
      case "find" -> Find.usage(arguments);
      case "git" -> Git.usage(arguments);
      default ->
          OPEN_NO_FILE.contains(program)
              ? noFiles(Usage.allLiteral(arguments))
              : FileCommands.usage(program, arguments);
    };
  }

  private static Usage noFiles(boolean readOnly) {
    return Usage.reading(readOnly, List.of(), Reach.ITSELF);
  }

  /** Whether only its expansions keep this command from being a read-only one. */
  static boolean lacksOnlyLiterals(String program, List<Word> arguments) {
    return !Usage.allLiteral(arguments)
        && usage(program, arguments, false).effect() == Effect.UNKNOWN
        && effectOfText(program, arguments) != Effect.UNKNOWN;
  }

  /** Any operand but a format sets the clock. */
  private static Usage date(Options options) {
    return noFiles(
        options.understood()
            && options.operands().stream().allMatch(word -> word.text().startsWith("+")));
  }

  private static Usage fileTest(List<Word> words) {
    List<Word> test =
        !words.isEmpty() && words.get(0).text().equals("!") ? Usage.afterFirst(words) : words;
    boolean simple =
        test.size() == 2
            && Usage.allLiteral(test)
            && List.of("-e", "-f", "-d", "-s", "-r", "-w", "-x", "-L").contains(test.get(0).text());
    return simple ? Usage.reading(true, Usage.afterFirst(test), Reach.ITSELF) : Usage.UNKNOWN;
  }

  private static Usage files(Syntax syntax, List<Word> arguments) {
    Options options = syntax.parse(arguments, false);
    return Usage.reading(options.understood(), options.operands(), Reach.ITSELF);
  }

  private static Usage sort(Options options) {
    List<Word> output = options.valuesOf("o", "output");
    return Usage.reading(options.understood() && output.isEmpty(), options.operands(), Reach.ITSELF)
        .and(output, true, Reach.ITSELF);
  }

  private static Usage uniq(Options options) {
    List<Word> output = Usage.afterFirst(options.operands());
    return Usage.reading(options.understood() && output.isEmpty(), options.operands(), Reach.ITSELF)
        .and(output, true, Reach.ITSELF);
  }

  private static Usage ls(Options options) {
    return names(options, options.has("R", "recursive") ? Reach.NAMES_BELOW : Reach.ITSELF);
  }

  private static Usage names(Options options, Reach reach) {
    return Usage.reading(options.understood(), Usage.orHere(options.operands()), reach);
  }

  /** Given folders, diff reads their files and follows their links. */
  private static Usage diff(Options options) {
    return Usage.reading(options.understood(), options.operands(), Reach.CONTENT_BELOW);
  }

  private static Usage grep(boolean ripgrep, List<Word> arguments, boolean piped) {
    String names =
        "regexp= file= count ignore-case line-number files-with-matches invert-match word-regexp fixed-strings only-matching max-count= context= after-context= before-context= quiet line-buffered with-filename no-filename files-without-match ";
    Syntax syntax =
        ripgrep
            ? new Syntax(
                "cFHiIlnNoPqsSuUvwx",
                "ABCdEefgjmMrtT",
                names
                    + "color= glob= iglob= type= type-not= replace= encoding= threads= max-filesize= hidden files no-heading no-ignore smart-case multiline sort= max-depth= max-columns=")
            : new Syntax(
                "abcEFGhHiIlLnoPqrsvwxzZ" + DIGITS,
                "ABCefm",
                names + "color recursive extended-regexp include= exclude= exclude-dir=");
    Options options = syntax.parse(arguments, false);
    List<Word> paths =
        options.has("e", "f", "regexp", "file", "files")
            ? options.operands()
            : Usage.afterFirst(options.operands());
    boolean searchesInput = piped && paths.isEmpty() && !options.has("f", "file", "files");
    boolean recursive =
        ripgrep
            ? !searchesInput
            : options.has("r", "R", "d", "recursive", "dereference-recursive", "directories");
    Reach reach = recursive ? Reach.CONTENT_BELOW : Reach.ITSELF;
    return Usage.reading(options.understood(), recursive ? Usage.orHere(paths) : paths, reach)
        .and(options.valuesOf("f", "file"), false, reach);
  }

  /**
   * A sed script can write and run anything, so only printing lines or one plain substitution is
   * read-only.
   */
  private static Usage sed(Options options) {
    Usage usage = FileCommands.scripted(options, options.has("i", "in-place"));
    boolean onlyPrints =
        options.understood()
            && options.values().isEmpty()
            && !options.operands().isEmpty()
            && options
                .operands()
                .get(0)
                .text()
                .matches(
                    "(\\d+|\\$)(,(\\+?\\d+|\\$))?p|s(/[^/\n]*/[^/\n]*/|\\|[^|\n]*\\|[^|\n]*\\|)[gp]*");
    return onlyPrints ? new Usage(Effect.READ_ONLY, usage.files()) : usage;
  }
}
