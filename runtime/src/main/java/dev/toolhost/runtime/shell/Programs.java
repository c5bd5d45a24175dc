package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Action.Reach;
import dev.toolhost.runtime.shell.Options.Syntax;
import java.util.ArrayList;
import java.util.List;

/**
 * The read-only commands, and the file commands whose operands path rules reach. Options are listed
 * by what is safe: one that writes, runs a program or follows links is simply absent.
 */
final class Programs {
  private static final String DIGITS = "0123456789";

  private Programs() {}

  static Usage usage(String program, List<Word> arguments) {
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
      case "realpath" -> files(new Syntax("ems", "", ""), arguments);
      case "sed" -> sed(new Syntax("nEr", "ef", "expression= file=").parse(arguments, false));
      case "pwd",
          "type",
          "true",
          "false",
          ":",
          "whoami",
          "uname",
          "basename",
          "dirname",
          "sleep",
          "seq",
          "tr",
          "which" ->
          noFiles(Usage.allLiteral(arguments));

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
      case "grep", "egrep", "fgrep", "rg" -> grep(program.equals("rg"), arguments);
      case "diff" ->
          diff(
              new Syntax("abBciNqrsuwy", "UC", "brief color unified recursive")
                  .parse(arguments, false));
      case "find" -> Find.usage(arguments);
      case "git" -> Git.usage(arguments);
      default -> others(program, arguments);
    };
  }

  private static Usage others(String program, List<Word> arguments) {
    Options options = new Syntax("", "", "").parse(arguments, false);
    List<Word> operands = options.operands();
    return switch (program) {
      case "less",
          "more",
          "tac",
          "od",
          "xxd",
          "hexdump",
          "strings",
          "base64",
          "base32",
          "cmp",
          "comm",
          "paste",
          "rev",
          "fold",
          "md5sum",
          "sha1sum",
          "sha256sum",
          "zcat",
          "source",
          "." ->
          Usage.reading(false, operands, Reach.ITSELF);
      case "jq" -> Usage.reading(false, afterFirst(operands), Reach.ITSELF);
      case "awk", "gawk" -> scripted(new Syntax("", "Ffv", "file=").parse(arguments, false), false);
      case "tar", "zip" ->
          Usage.reading(
              false,
              new Syntax("", "", "exclude=").parse(arguments, false).operands(),
              Reach.CONTENT_BELOW);
      case "rm", "chmod", "chown" ->
          Usage.UNKNOWN.and(
              operands,
              true,
              options.has("r", "R", "recursive") ? Reach.CONTENT_BELOW : Reach.ITSELF);
      case "rmdir", "unlink", "touch", "mkdir", "truncate", "shred" ->
          Usage.UNKNOWN.and(operands, true, Reach.ITSELF);
      case "cp", "mv", "ln", "install" ->
          copy(program, new Syntax("", "tSm", "target-directory=").parse(arguments, false));
      case "dd" ->
          Usage.reading(false, valuesAfter("if=", operands), Reach.ITSELF)
              .and(valuesAfter("of=", operands), true, Reach.ITSELF);
      default -> Usage.UNKNOWN;
    };
  }

  private static Usage noFiles(boolean readOnly) {
    return Usage.reading(readOnly, List.of(), Reach.ITSELF);
  }

  /** Whether only its expansions keep this command from being a read-only one. */
  static boolean lacksOnlyLiterals(String program, List<Word> arguments) {
    if (Usage.allLiteral(arguments)
        || usage(program, arguments).effect() != Action.Effect.UNKNOWN) {
      return false;
    }
    List<Word> literals = arguments.stream().map(word -> Word.literal(word.text())).toList();
    return usage(program, literals).effect() != Action.Effect.UNKNOWN;
  }

  /** Any operand but a format sets the clock. */
  private static Usage date(Options options) {
    return noFiles(
        options.understood()
            && options.operands().stream().allMatch(word -> word.text().startsWith("+")));
  }

  private static Usage fileTest(List<Word> words) {
    List<Word> test =
        !words.isEmpty() && words.get(0).text().equals("!") ? afterFirst(words) : words;
    boolean simple =
        test.size() == 2
            && Usage.allLiteral(test)
            && List.of("-e", "-f", "-d", "-s", "-r", "-w", "-x", "-L").contains(test.get(0).text());
    return simple ? Usage.reading(true, afterFirst(test), Reach.ITSELF) : Usage.UNKNOWN;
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
    List<Word> output = afterFirst(options.operands());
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

  private static Usage grep(boolean ripgrep, List<Word> arguments) {
    String names =
        "regexp= file= color count ignore-case line-number files-with-matches invert-match word-regexp fixed-strings only-matching max-count= context= after-context= before-context= quiet line-buffered with-filename no-filename files-without-match ";
    Syntax syntax =
        ripgrep
            ? new Syntax(
                "cFHiIlnNoPqsSuUvwx",
                "ABCefgmMtT",
                names
                    + "glob= type= hidden files no-heading no-ignore smart-case multiline sort= max-depth= max-columns=")
            : new Syntax(
                "abcEFGhHiIlLnoPqrsvwxzZ" + DIGITS,
                "ABCefm",
                names + "recursive extended-regexp include= exclude= exclude-dir=");
    Options options = syntax.parse(arguments, false);
    List<Word> paths =
        options.has("e", "f", "regexp", "file", "files")
            ? options.operands()
            : afterFirst(options.operands());
    boolean recursive =
        ripgrep || options.has("r", "R", "d", "recursive", "dereference-recursive", "directories");
    return Usage.reading(
            options.understood(),
            recursive ? Usage.orHere(paths) : paths,
            recursive ? Reach.CONTENT_BELOW : Reach.ITSELF)
        .and(options.valuesOf("f", "file"), false, Reach.ITSELF);
  }

  /** A sed script can write and run anything, so only printing a range of lines is read-only. */
  private static Usage sed(Options options) {
    Usage usage = scripted(options, options.has("i", "in-place"));
    boolean printsLines =
        options.understood()
            && options.values().isEmpty()
            && !options.operands().isEmpty()
            && options.operands().get(0).text().matches("(\\d+|\\$)(,(\\+?\\d+|\\$))?p");
    return printsLines ? new Usage(Action.Effect.READ_ONLY, usage.files()) : usage;
  }

  /** A program whose first operand is its script, unless an option gives that. */
  private static Usage scripted(Options options, boolean inPlace) {
    List<Word> paths =
        options.has("e", "f", "expression", "file")
            ? options.operands()
            : afterFirst(options.operands());
    return Usage.UNKNOWN
        .and(paths, inPlace, Reach.ITSELF)
        .and(options.valuesOf("f", "file"), false, Reach.ITSELF);
  }

  private static Usage copy(String program, Options options) {
    List<Word> sources = new ArrayList<>(options.operands());
    List<Word> targets = options.valuesOf("t", "target-directory");
    if (targets.isEmpty() && sources.size() > 1) {
      targets.add(sources.remove(sources.size() - 1));
    }
    List<Word> written = new ArrayList<>(targets);
    for (Word target : targets) {
      // The target may be a folder, which receives each source under its own name.
      for (Word source : target.isLiteral() ? sources : List.<Word>of()) {
        String path = target.text() + "/" + source.baseName();
        written.add(new Word(path, path.length(), false, null, target.fromHome()));
      }
    }
    return Usage.reading(false, sources, Reach.CONTENT_BELOW)
        .and(program.equals("mv") ? sources : List.of(), true, Reach.CONTENT_BELOW)
        .and(written, true, Reach.ITSELF);
  }

  private static List<Word> valuesAfter(String prefix, List<Word> words) {
    List<Word> values = new ArrayList<>();
    for (Word word : words) {
      if (word.text().startsWith(prefix)) {
        values.add(word.after(prefix.length()));
      }
    }
    return values;
  }

  static List<Word> afterFirst(List<Word> words) {
    return words.subList(Math.min(1, words.size()), words.size());
  }
}
