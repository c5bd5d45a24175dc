package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Action.FileUse;
import dev.toolhost.runtime.shell.Action.Reach;
import dev.toolhost.runtime.shell.Options.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** The files named to well-known commands that always need approval, for path rules to reach. */
final class FileCommands {
  private static final Set<String> READERS =
      Set.of(
          ("less more od xxd hexdump strings base64 base32 fold fmt column join expand iconv"
                  + " zcat cksum source .")
              .split(" "));

  private FileCommands() {}

  static Usage usage(String program, List<Word> arguments) {
    Options options = parse("", "", arguments);
    List<Word> operands = options.operands();
    Reach reach = options.has("r", "R", "recursive") ? Reach.CONTENT_BELOW : Reach.ITSELF;
    return switch (program) {
      case "jq", "yq" ->
          scripted(parse("", "", filterAndFiles(arguments)), options.has("i", "inplace"));
      case "perl" -> perl(parse("eEIMm", "", arguments));
      case "awk", "gawk" -> scripted(parse("Ffv", "file=", arguments), false);
      case "tar" -> tar(arguments);
      case "zip" -> zip(arguments);
      case "rm", "chmod" -> Usage.UNKNOWN.and(operands, true, reach);
      case "chown", "chgrp" ->
          Usage.UNKNOWN.and(
              options.has("reference") ? operands : Usage.afterFirst(operands), true, reach);
      case "rmdir", "unlink", "touch", "mkdir", "truncate", "shred" ->
          Usage.UNKNOWN.and(operands, true, Reach.ITSELF);
      case "gzip", "gunzip", "bzip2", "xz" ->
          Usage.reading(false, operands, reach)
              .and(options.has("c", "k", "l", "t") ? List.of() : operands, true, reach);
      case "cp", "mv", "ln", "install" ->
          copy(program, parse("tSmog", "target-directory=", arguments));
      case "rsync", "scp" -> copy(program, parse("e", "exclude= include= filter=", arguments));
      case "curl" -> curl(parse("oTdFHXAuwme", "output= upload-file=", arguments));
      case "wget" ->
          written(parse("O", "output-document=", arguments).valuesOf("O", "output-document"));
      case "dd" ->
          written(valuesAfter("of=", operands))
              .and(valuesAfter("if=", operands), false, Reach.ITSELF);
      default ->
          READERS.contains(program) ? Usage.reading(false, operands, Reach.ITSELF) : Usage.UNKNOWN;
    };
  }

  /** A program whose first operand is its script, unless an option gives that. */
  static Usage scripted(Options options, boolean inPlace) {
    List<Word> files = options.valuesOf("f", "file");
    boolean given = !files.isEmpty() || !options.valuesOf("e", "E", "expression").isEmpty();
    return Usage.UNKNOWN
        .and(
            given ? options.operands() : Usage.afterFirst(options.operands()),
            inPlace,
            Reach.ITSELF)
        .and(files, false, Reach.ITSELF);
  }

  private static Options parse(String valued, String names, List<Word> arguments) {
    return new Syntax("", valued, names).parse(arguments, false);
  }

  private static Usage written(List<Word> paths) {
    return Usage.UNKNOWN.and(paths, true, Reach.ITSELF);
  }

  /** Leaves out jq's named values and yq's subcommand. */
  private static List<Word> filterAndFiles(List<Word> arguments) {
    List<Word> rest = new ArrayList<>();
    int skipped = 0;
    for (Word word : arguments) {
      if (skipped <= 0 && List.of("--arg", "--argjson").contains(word.text())) {
        skipped = 3;
      }
      if (skipped-- <= 0 && !List.of("e", "eval").contains(word.text())) {
        rest.add(word);
      }
    }
    return rest;
  }

  /** Where it unpacks to is named by the archive, which is not looked into. */
  private static Usage tar(List<Word> arguments) {
    List<Word> dashed = new ArrayList<>(arguments);
    if (!dashed.isEmpty() && dashed.get(0).text().matches("[a-zA-Z]+")) {
      // In "tar cfz a.tgz" the letters take their values from the words that follow.
      String letters = dashed.get(0).text();
      dashed.set(
          0, Word.literal("-" + letters.replace("f", "") + (letters.contains("f") ? "f" : "")));
    }
    Options options = parse("fC", "exclude= file= directory=", dashed);
    boolean packs = options.has("c", "r", "u", "create", "append", "update");
    Usage usage = Usage.UNKNOWN.and(options.valuesOf("f", "file"), packs, Reach.ITSELF);
    List<Word> folders = options.valuesOf("C", "directory");
    return packs
        ? usage
            .and(folders, false, Reach.CONTENT_BELOW)
            .and(options.operands(), false, Reach.CONTENT_BELOW)
        : usage.and(options.has("x", "extract") ? folders : List.of(), true, Reach.ITSELF);
  }

  /** Everything after {@code -x} is a pattern to leave out. */
  private static Usage zip(List<Word> arguments) {
    List<Word> operands =
        parse("", "", arguments.stream().takeWhile(word -> !word.text().equals("-x")).toList())
            .operands();
    return written(operands.stream().limit(1).toList())
        .and(Usage.afterFirst(operands), false, Reach.CONTENT_BELOW);
  }

  /** Only with {@code -p} or {@code -n} are its arguments known to be files. */
  private static Usage perl(Options options) {
    return options.has("p", "n") ? scripted(options, options.has("i")) : Usage.UNKNOWN;
  }

  private static Usage curl(Options options) {
    List<Word> sent = options.valuesOf("T", "upload-file");
    for (Word data : options.valuesOf("d", "F")) {
      String before = data.text().substring(0, data.text().indexOf('@') + 1);
      if (before.equals("@") || before.endsWith("=@")) {
        sent.add(data.after(before.length()));
      }
    }
    // After a long option that is not listed, such as --data-binary, the value is an operand.
    sent.addAll(valuesAfter("@", options.operands()));
    return written(options.valuesOf("o", "output")).and(sent, false, Reach.ITSELF);
  }

  private static Usage copy(String program, Options options) {
    List<Word> sources = new ArrayList<>(options.operands());

    List<Word> folders = options.valuesOf("t", "target-directory");
    Word target;
    if (!folders.isEmpty()) {
      target = folders.get(folders.size() - 1);
    } else if (sources.size() > 1) {
      target = sources.remove(sources.size() - 1);
    } else if (program.equals("ln")) {
      target = Word.literal(".");
    } else {
      return written(program.equals("install") ? sources : List.of());
    }
    List<FileUse> files = new ArrayList<>();
    files.add(new FileUse(target, true, Reach.ITSELF, null));
    for (Word source : sources) {
      boolean merges =
          program.equals("rsync")
              ? source.text().endsWith("/")
              : options.has("T", "no-target-directory");
      files.add(new FileUse(target, true, Reach.NAMES_BELOW, merges ? source.contents() : source));
    }
    return new Usage(Action.Effect.UNKNOWN, files)
        .and(sources, false, Reach.CONTENT_BELOW)
        .and(program.equals("mv") ? sources : List.of(), true, Reach.CONTENT_BELOW);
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
}
