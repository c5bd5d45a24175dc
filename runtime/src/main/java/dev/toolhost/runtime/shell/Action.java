package dev.toolhost.runtime.shell;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One thing that a script does. */
public sealed interface Action {
  /**
   * A simple command, with the assignments and launchers in front of it.
   *
   * @param starts where in the words each layer begins; the last is the program that finally runs
   * @param harmlessLayers how many outer layers an allow rule may see past
   * @param caveat why an allow rule for the program alone is not enough; empty if it is
   * @param exactOnly no rule with a wildcard approves it
   * @param nested another command runs it, and that one's approval covers it
   */
  record Command(
      String source,
      List<Word> words,
      List<Integer> starts,
      int harmlessLayers,
      String caveat,
      boolean exactOnly,
      Effect effect,
      List<FileUse> operands,
      Folders folders,
      boolean nested)
      implements Action {
    /** The program that finally runs; empty if there are only assignments. */
    public String program() {
      int start = starts.get(starts.size() - 1);
      return start < words.size() ? words.get(start).baseName() : "";
    }

    /** How many words, from this layer on, an allow rule with a wildcard has to spell out. */
    public int wordsToName(int start) {
      return exactOnly
          ? Integer.MAX_VALUE
          : Layers.wordsToName(words, start, starts.get(starts.size() - 1));
    }

    /** Each layer's words, and for git also the command without git's own options. */
    public List<List<Word>> readings() {
      List<List<Word>> readings = new ArrayList<>();
      for (int start : starts) {
        readings.add(words.subList(start, words.size()));
      }
      if (program().equals("git")) {
        readings.add(Git.withoutGlobalOptions(readings.get(readings.size() - 1)));
      }
      return readings;
    }
  }

  /** A redirection or a file given to {@code tee}, which needs approval in its own right. */
  record Redirect(FileUse file, Folders folders, boolean nested) implements Action {}

  /**
   * Something that is not fully understood.
   *
   * @param hidesCommands it may run commands that are not among the script's actions
   * @param wholeScript the script as a whole could not be read
   */
  record Unclear(String source, String why, boolean hidesCommands, boolean wholeScript)
      implements Action {}

  /**
   * A file that a command names.
   *
   * @param copied if given, the use is of what this is called once copied into the folder at path
   */
  record FileUse(Word path, boolean write, Reach reach, @Nullable Word copied) {}

  /** How much below a folder is touched. */
  enum Reach {
    ITSELF,
    /** It lists what is below, or changes some of it. */
    NAMES_BELOW,
    CONTENT_BELOW
  }

  /** What is known of a command's side effects. */
  enum Effect {
    UNKNOWN,
    READ_ONLY,
    /** Read-only, unless the repository's configuration runs something. */
    GIT_SUMMARY,
    /** The same, and it prints the content of files. */
    GIT_CONTENT
  }
}
