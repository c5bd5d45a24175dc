package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.file.PrivateFolder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSLanguage;
import org.treesitter.TSParser;
import org.treesitter.TSTree;
import org.treesitter.TreeSitterBash;

/** The native bash grammar, loaded on first use. */
final class Grammar {
  private static final String LIBRARY_FOLDER_PROPERTY = "tree-sitter-lib";
  private static final int UNPACKED_BYTES = 4 << 20;

  /** The grammar keeps open here-document delimiters in 1 KB, and overruns that at the margin. */
  private static final int DELIMITER_BUDGET = 900;

  private final List<Path> cacheFolders;
  private final long timeoutMicros;
  private @Nullable TSParser parser;
  private @Nullable String failure;

  /** The native libraries go into the first of these folders that can be made private. */
  Grammar(List<Path> cacheFolders, long timeoutMicros) {
    this.timeoutMicros = timeoutMicros;
    this.cacheFolders = cacheFolders;
  }

  /** Loads the grammar if need be, and says why that failed, or null. */
  synchronized @Nullable String failure() {
    for (int i = 0; parser == null && i < cacheFolders.size(); i++) {
      try {
        parser = load(cacheFolders.get(i));
        failure = null;
      } catch (IOException | LinkageError | RuntimeException e) {
        failure = Objects.requireNonNullElse(failure, e.toString());
      }
    }
    return failure;
  }

  /** The script's structure, or {@link Outline#FAILED}. */
  synchronized Outline outline(String script) {
    if (failure() != null || parser == null || delimiterBytes(script) > DELIMITER_BUDGET) {
      return Outline.FAILED;
    }
    parser.reset();
    String text = masked(script);
    long start = System.nanoTime();
    TSTree tree = parser.parseString(null, text);
    // After a timeout the binding returns a tree with a null pointer, and using it ends the JVM.
    boolean mayHaveTimedOut = (System.nanoTime() - start) / 1_000 > timeoutMicros * 9 / 10;
    return tree == null || mayHaveTimedOut ? Outline.FAILED : Outline.of(tree);
  }

  /** The library rewrites a file that differs from its own copy in place, hence both locks. */
  private TSParser load(Path folder) throws IOException {
    synchronized (Grammar.class) {
      try (FileChannel channel =
              PrivateFolder.openLockFile(PrivateFolder.create(folder).resolve("lock"));
          FileLock lock = channel.lock()) {
        // The binding unpacks in a class initialiser, so after a failure no other folder can be
        // tried.
        if (!folder.resolve("lib").toFile().exists()
            && folder.toFile().getUsableSpace() < UNPACKED_BYTES) {
          throw new IOException("no space left in " + folder);
        }
        System.setProperty(LIBRARY_FOLDER_PROPERTY, folder.toString());
        TSLanguage bash = new TreeSitterBash();
        TSParser loaded = new TSParser();
        if (!loaded.setLanguage(bash)) {
          throw new IOException("the grammar does not fit this version of tree-sitter");
        }
        loaded.setTimeoutMicros(timeoutMicros);
        return loaded;
      }
    }
  }

  /**
   * The same length in plain ASCII, so that byte offsets are character offsets. Letters replace
   * what bash takes as part of a word and the grammar as space: control characters, an escaped
   * blank, and a backslash that starts a line.
   */
  private static String masked(String script) {
    char[] text = script.toCharArray();
    for (int i = 0; i < text.length; i++) {
      char c = text[i];
      char next = i + 1 < text.length ? text[i + 1] : '\n';
      boolean startsLine = i > 0 && text[i - 1] == '\n';
      if (c == '\\' && (next == ' ' || next == '\t' || (startsLine && Character.isLetter(next)))) {
        text[i] = 'x';
        text[++i] = 'x';
      } else if (c == '\\' && next == '\\') {
        i++;
      } else if (c > '~' || (c < ' ' && c != '\n' && c != '\t')) {
        text[i] = 'x';
      }
    }
    if (script.contains("<<")) {
      blankRedirectionsBeforePipe(text);
    }
    return new String(text);
  }

  /** The grammar rejects {@code cat <<E 2>&1 | wc}, and its structure is the same without them. */
  private static void blankRedirectionsBeforePipe(char[] text) {
    Matcher found =
        Pattern.compile("<<-? ?[\\w'\"]++((?: ++\\d?>>?&? ?[\\w./-]++){1,4}) *+\\|")
            .matcher(new String(text));
    while (found.find()) {
      Arrays.fill(text, found.start(1), found.end(1), ' ');
    }
  }

  /** At least what the grammar would keep if every {@code <<} opened a here-document. */
  private static int delimiterBytes(String script) {
    int total = 0;
    for (int at = script.indexOf("<<");
        at >= 0 && total <= DELIMITER_BUDGET;
        at = script.indexOf("<<", at + 2)) {
      int start = script.startsWith("-", at + 2) ? at + 3 : at + 2;
      while (start < script.length() && " \t\n".indexOf(script.charAt(start)) >= 0) {
        start++;
      }
      boolean quoted = script.startsWith("'", start) || script.startsWith("\"", start);
      String enders = quoted ? script.charAt(start) + "\n" : " \t\n";
      int end = start + 1;
      while (end < script.length()
          && (enders.indexOf(script.charAt(end)) < 0 || script.charAt(end - 1) == '\\')) {
        end++;
      }
      total += end - start + 8;
    }
    return total;
  }
}
