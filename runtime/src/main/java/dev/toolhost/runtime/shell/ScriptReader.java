package dev.toolhost.runtime.shell;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns bash scripts into actions. Thread-safe. */
public final class ScriptReader {
  private static final int MAX_PLAIN_LENGTH = 10_000;
  private static final long PARSE_TIMEOUT_MICROS = 1_500_000;

  private final Grammar grammar;
  private final Map<String, String> environment;

  /**
   * A script's actions, in order.
   *
   * @param grammarFailure why the grammar, which this script needs, could not be loaded
   */
  public record Script(List<Action> actions, @Nullable String grammarFailure) {}

  /**
   * Does no I/O.
   *
   * @param cacheFolders where the grammar's native libraries may be unpacked, best first
   * @param environment what scripts start with
   */
  public ScriptReader(List<Path> cacheFolders, Map<String, String> environment) {
    this.grammar = new Grammar(cacheFolders, PARSE_TIMEOUT_MICROS);
    this.environment = environment;
  }

  public Script read(String script, Path directory) {
    Analysis analysis = new Analysis(script, grammar, environment);
    if (script.length() > MAX_PLAIN_LENGTH) {
      analysis.unreadable("it is longer than 10,000 characters", false);
    }
    analysis.script(script, new Whereabouts(new Folders(Set.of(directory), false)));
    return new Script(analysis.actions, analysis.needsGrammar ? grammar.failure() : null);
  }

  /** The words of a text that is one command with no operator or substitution; otherwise empty. */
  public static List<Word> words(String command) {
    final class Plainness implements WordReader.Listener {
      boolean plain = true;

      @Override
      public int substitution(int start) {
        plain = false;
        return start + 2;
      }

      @Override
      public void backquoted(String script) {
        plain = false;
      }

      @Override
      public void evaluates(String source) {
        plain = false;
      }

      @Override
      public void malformed() {
        plain = false;
      }
    }
    Plainness listener = new Plainness();
    WordReader in = new WordReader(command, listener);
    List<Word> words = new ArrayList<>();
    for (in.skipBlanks(); in.atWord(); in.skipBlanks()) {
      words.add(in.word());
    }
    return listener.plain && in.atEnd() ? words : List.of();
  }
}
