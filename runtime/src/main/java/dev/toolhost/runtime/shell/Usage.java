package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Action.Effect;
import dev.toolhost.runtime.shell.Action.FileUse;
import dev.toolhost.runtime.shell.Action.Reach;
import java.util.ArrayList;
import java.util.List;

/** What a known program does with its arguments. */
record Usage(Effect effect, List<FileUse> files) {
  static final Usage UNKNOWN = new Usage(Effect.UNKNOWN, List.of());

  static Usage reading(boolean readOnly, List<Word> paths, Reach reach) {
    return new Usage(readOnly ? Effect.READ_ONLY : Effect.UNKNOWN, List.of())
        .and(paths, false, reach);
  }

  Usage and(List<Word> paths, boolean write, Reach reach) {
    List<FileUse> all = new ArrayList<>(files);
    for (Word path : paths) {
      all.add(new FileUse(path, write, reach, null));
    }
    return new Usage(effect, all);
  }

  /** These operands, or the working folder if there are none. */
  static List<Word> orHere(List<Word> operands) {
    return operands.isEmpty() ? List.of(Word.literal(".")) : operands;
  }

  static List<Word> afterFirst(List<Word> words) {
    return words.subList(Math.min(1, words.size()), words.size());
  }

  static boolean allLiteral(List<Word> words) {
    for (Word word : words) {
      if (!word.isLiteral()) {
        return false;
      }
    }
    return true;
  }
}
