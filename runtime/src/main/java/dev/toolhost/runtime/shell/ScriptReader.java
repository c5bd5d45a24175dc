package dev.toolhost.runtime.shell;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns bash scripts into actions. Thread-safe. */
public final class ScriptReader {
  private static final int MAX_PLAIN_LENGTH = 10_000;
  private static final long PARSE_TIMEOUT_MICROS = 1_500_000;

  private final Grammar grammar;
  private final @Nullable String home;

  /**
   * A script's actions, in order.
   *
   * @param grammarFailure why the grammar, which this script needs, could not be loaded
   */
  public record Script(List<Action> actions, Set<Trait> traits, @Nullable String grammarFailure) {}

  /**
   * Does no I/O.
   *
   * @param cacheFolders where the grammar's native libraries may be unpacked, best first
   * @param home the value of {@code HOME} that scripts start with
   */
  public ScriptReader(List<Path> cacheFolders, @Nullable String home) {
    this.grammar = new Grammar(cacheFolders, PARSE_TIMEOUT_MICROS);
    this.home = home;
  }

  public Script read(String script, Path directory) {
    Analysis analysis = new Analysis(script, grammar, home);
    if (script.length() > MAX_PLAIN_LENGTH) {
      analysis.unreadable("it is longer than 10,000 characters", false);
    }
    analysis.script(script, new Whereabouts(new Folders(Set.of(directory), false)));
    return new Script(
        analysis.actions, analysis.traits, analysis.needsGrammar ? grammar.failure() : null);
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
      public void variable() {}

      @Override
      public void malformed() {
        plain = false;
      }
    }
    Plainness listener = new Plainness();
    WordReader in = new WordReader(command, listener);
    List<Word> words = new ArrayList<>();
    for (in.skipBlanks(); in.atWord(); in.skipBlanks()) {
      int start = in.at;
      Word word = in.word();
      words.addAll(
          SimpleCommand.isAssignment(word.text())
              ? List.of(word)
              : BraceExpansion.of(word, start, in));
    }
    return listener.plain && in.atEnd() ? words : List.of();
  }

  /**
   * Why no command can be approved by an allow rule with these words, which hold a wildcard; empty
   * if one can.
   *
   * @param fixed how many words come before the first wildcard
   */
  public static String whyNeverApproved(List<Word> rule, int fixed) {
    List<Word> sample = new ArrayList<>();
    int assignments = 0;
    for (Word word : rule) {
      assignments +=
          assignments == sample.size() && SimpleCommand.isAssignment(word.text()) ? 1 : 0;
      sample.add(Word.literal(word.text()));
    }
    // A final wildcard may stand for both a launcher's own operand and its command.
    sample.add(Word.literal("*"));
    Layers layers = new Layers(sample, assignments);
    List<Word> inner = layers.inner();
    String program = inner.get(0).baseName();
    if (layers.exactOnly
        || program.equals("eval")
        || (Indirection.SHELLS.contains(program) && inner.get(1).text().equals("-c"))
        || (program.equals("find") && Find.mayAct(inner))) {
      return "never matches: a command of this kind can run any other, so its rule cannot have a wildcard";
    }
    int start = layers.starts.get(layers.starts.size() - 1);
    String first = rule.get(0).text();
    boolean usefulAlone = fixed == 1 && first.equals("env");
    return usefulAlone || fixed >= Layers.wordsToName(sample, 0, start)
        ? ""
        : "allows nothing by itself: the command that follows "
            + first
            + " has to be named before any *, here or in its own rule";
  }
}
