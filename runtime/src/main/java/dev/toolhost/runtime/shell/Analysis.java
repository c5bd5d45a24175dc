package dev.toolhost.runtime.shell;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the actions of one script, and of the scripts inside it, within fixed limits. */
final class Analysis {
  private static final int MAX_DEPTH = 16;
  private static final String TOO_DEEP = "it nests more than 16 levels deep";
  private static final int MAX_PIECES = 20_000;
  private static final String TOO_MANY_PIECES = "it has more than 20,000 words and operators";
  private static final int MAX_TOTAL_CHARS = 1_000_000;

  final List<Action> actions = new ArrayList<>();
  final Set<Trait> traits = new HashSet<>();
  boolean needsGrammar;

  /** Another command runs the one that is being read. */
  boolean nested;

  private final String whole;
  private final Grammar grammar;
  private final CommandAnalysis commands;
  private boolean unreadable;
  private @Nullable Boolean spellsCodeInSubscript;
  private int depth;
  private int pieces;
  private int totalChars;
  private int tokens;

  Analysis(String whole, Grammar grammar, @Nullable String home) {
    this.whole = whole;
    this.grammar = grammar;
    commands = new CommandAnalysis(this, home);
  }

  /** Returns whether the script ends inside a comment. */
  boolean script(String script, Whereabouts place) {
    String refusal = refusal(script);
    if (refusal != null) {
      unreadable(refusal, true);
      return false;
    }
    totalChars += script.length();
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

  private @Nullable String refusal(String script) {
    if (depth >= MAX_DEPTH) {
      return TOO_DEEP;
    }
    if (script.length() > MAX_TOTAL_CHARS - totalChars) {
      return "it has more than a million characters";
    }
    return script.indexOf('\0') < 0 ? null : "it holds a NUL character";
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
    return lone ? Outline.oneCommand(script.length()) : grammar.outline(code);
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
      traits.addAll(Variables.traitsOfSetting(name));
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
      commands.add(
          command.source(),
          new Layers(words.subList(keywords, words.size()), command.assignments()),
          place.followsPipe() && !command.redirectsInput(),
          place);
    } else {
      place.command(null);
    }
  }

  /** Adds the actions of a script that a command runs. */
  void nestedScript(String script, Whereabouts place) {
    boolean outer = nested;
    nested = true;
    script(script, place);
    nested = outer;
  }

  /** Adds the actions of a command that another runs, in any folder. */
  void nestedCommand(String source, List<Word> words, Whereabouts place) {
    if (depth >= MAX_DEPTH) {
      unreadable(TOO_DEEP, true);
      return;
    }
    boolean outer = nested;
    nested = true;
    depth++;
    commands.add(
        source, new Layers(words, 0), false, new Whereabouts(place.current().orAnywhere()));
    depth--;
    nested = outer;
  }
}
