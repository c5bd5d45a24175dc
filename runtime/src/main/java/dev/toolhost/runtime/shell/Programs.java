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
          "pwd",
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
      case "printf" ->
          noFiles(
              Usage.allLiteral(arguments)
                  && !arguments.isEmpty()
                  && onlyPrints(arguments.get(0).text()));
      case "test", "[", "[[" ->
          fileTest(
              arguments.subList(
                  0, Math.max(0, arguments.size() - (program.equals("test") ? 0 : 1))));
      case "command" ->
          noFiles(
              Usage.allLiteral(arguments)
                  && !arguments.isEmpty()
                  && arguments.get(0).text().equalsIgnoreCase("-v"));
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
                      "all almost-all color human-readable recursive group-directories-first")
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
          "nl",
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
      case "awk", "gawk", "jq" -> Usage.reading(false, afterFirst(operands), Reach.ITSELF);
      case "sed" -> sed(new Syntax("", "ef", "expression= file=").parse(arguments, false));
      case "tar", "zip" -> Usage.reading(false, operands, Reach.CONTENT_BELOW);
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

  /** Both {@code -v} and {@code %n} assign to a variable. */
  private static boolean onlyPrints(String format) {
    return !format.startsWith("-")
        && !(format.contains("%")
            && format.substring(format.indexOf('%')).replace("\\n", "").contains("n"));
  }

  private static Usage fileTest(List<Word> test) {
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
        "regexp= file= color count ignore-case line-number files-with-matches invert-match word-regexp fixed-strings only-matching max-count= context= ";
    Syntax syntax =
        ripgrep
            ? new Syntax(
                "cFHiIlnNoqsSuUvwx",
                "ABCefgmtT",
                names + "glob= type= hidden files no-heading no-ignore")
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

  private static Usage sed(Options options) {
    List<Word> paths =
        options.has("e", "f", "expression", "file")
            ? options.operands()
            : afterFirst(options.operands());
    return Usage.UNKNOWN.and(paths, options.has("i", "in-place"), Reach.ITSELF);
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

  private static List<Word> afterFirst(List<Word> words) {
    return words.subList(Math.min(1, words.size()), words.size());
  }
}
