package dev.toolhost.runtime.permission;

import dev.toolhost.api.RealPath;
import dev.toolhost.runtime.permission.CommandPattern.Reading;
import dev.toolhost.runtime.permission.Finding.Step;
import dev.toolhost.runtime.permission.ShellPaths.Named;
import dev.toolhost.runtime.shell.Action;
import dev.toolhost.runtime.shell.Action.Effect;
import dev.toolhost.runtime.shell.Folders;
import dev.toolhost.runtime.shell.ShellQuote;
import dev.toolhost.runtime.shell.Word;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Judges one simple command.
 *
 * @param trusted the user has trusted this project, and so its repository's configuration
 */
record CommandJudge(PathJudge paths, boolean trusted) {

  /** The first deny or ask rule that fires, or else the first that might. */
  static @Nullable Finding objection(Call call, Action.Command command, String what) {
    List<Rule> rules = call.rules().restricting.commands();
    List<Reading> readings = rules.isEmpty() ? List.of() : Reading.all(command);
    Rule doubtful = null;
    for (Rule rule : rules) {
      for (int i = 0;
          i < readings.size() && rule.specifier() instanceof CommandPattern pattern;
          i++) {
        if (pattern.firesOn(readings.get(i))) {
          return Finding.byRule(rule, what);
        }
        doubtful = doubtful == null && pattern.mayFireOn(readings.get(i)) ? rule : doubtful;
      }
    }
    return doubtful == null
        ? null
        : Finding.inDoubt(doubtful, what, "its arguments cannot be known beforehand");
  }

  /** What allows a command to which there is no objection, short of a grant for the whole call. */
  Finding permit(Call call, Action.Command command, List<Named> files, String what) {
    for (int start : command.starts().subList(0, command.harmlessLayers() + 1)) {
      Reading reading = Reading.of(command.words().subList(start, command.words().size()));
      int named = command.wordsToName(start);
      Rule rule =
          call.allowRule(
              RuleSet.Side::commands,
              r ->
                  r.specifier() instanceof CommandPattern pattern
                      && pattern.covers(reading, named));
      if (rule != null) {
        return Finding.byRule(rule, what);
      }
    }
    String obstacle =
        command.effect() == Effect.UNKNOWN ? command.caveat() : obstacle(call, command, files);
    if (command.effect() != Effect.UNKNOWN && obstacle.isEmpty()) {
      return Finding.of(Step.NEEDS_NO_GRANT, what, what + " only reads, and needs no approval.");
    }
    Finding answer = call.ownAnswer(what, remedies(command));
    if (answer.allows()) {
      return Objects.requireNonNullElse(outside(call, files), answer);
    }
    return obstacle.isEmpty()
        ? answer
        : new Finding(
            Step.NOT_COVERED,
            what,
            "No rule allows " + what + ": " + obstacle + ".",
            null,
            answer.remedies());
  }

  /** The boundary of the working directories comes before the tool's own answer. */
  private @Nullable Finding outside(Call call, List<Named> files) {
    for (Named named : files) {
      for (Target target : named.targets()) {
        Finding found = paths.permit(call, target, named.use().write(), true);
        if (found.step() == Step.OUTSIDE) {
          return found;
        }
      }
    }
    return null;
  }

  boolean isReadOnly(Action.Command command) {
    return command.effect() == Effect.READ_ONLY
        || (command.effect() != Effect.UNKNOWN && isTrustedRepository(command.folders()));
  }

  /** Why a read-only command cannot run unasked; empty if it can. */
  private String obstacle(Call call, Action.Command command, List<Named> files) {
    if (!isReadOnly(command)) {
      return "a repository's configuration can run commands, so git runs unasked only in a trusted project's own repository (toolhost trust)";
    }
    boolean recursive = command.effect() == Effect.GIT_CONTENT;
    for (Named named : files) {
      Action.FileUse use = named.use();
      if (!named.complete()) {
        return "which file " + use.path().text() + " is cannot be known beforehand";
      }
      for (Target target : named.targets()) {
        boolean intoFolder = use.reach() != Action.Reach.ITSELF && Files.isDirectory(target.real());
        if (!paths.permit(call, target, false, true).allows()) {
          return target.describe(false) + " is outside the working directories";
        }
        if (intoFolder && command.program().equals("diff")) {
          return "diff follows the links in a folder";
        }
        recursive |= intoFolder;
      }
    }
    Rule rule = recursive ? ShellFiles.anyRule(call, false, "/") : null;
    return rule == null ? "" : "it could show files that the rule " + rule.text() + " covers";
  }

  /** A folder below the root may be another repository, or be laid out as a bare one. */
  private boolean isTrustedRepository(Folders folders) {
    Path root = paths.workspace().root();
    if (!trusted || folders.lost() || !Files.exists(root.resolve(".git"))) {
      return false;
    }
    for (Path known : folders.known()) {
      for (Path folder = RealPath.of(known); !root.equals(folder); folder = folder.getParent()) {
        if (folder == null
            || Files.exists(folder.resolve(".git"))
            || Files.exists(folder.resolve("HEAD"))) {
          return false;
        }
      }
    }
    return true;
  }

  /** The exact command, so that saving an approval never allows more than was seen. */
  private static List<String> remedies(Action.Command command) {
    List<String> quoted = new ArrayList<>();
    for (Word word :
        command
            .words()
            .subList(command.starts().get(command.harmlessLayers()), command.words().size())) {
      String text = word.text();
      if (word.dynamic()
          || text.chars().anyMatch(Character::isISOControl)
          || (word.glob() == null && text.contains("*"))) {
        return List.of();
      }
      quoted.add(spelling(word).replace("*", "\\*"));
    }
    return List.of("Bash(" + String.join(" ", quoted) + ")");
  }

  /** Quoted where it has to be, and so that the shell would expand it as it does this word. */
  private static String spelling(Word word) {
    String text = word.text();
    String bare = text.equals(word.glob()) ? "_-+=./:,@%~*?[]" : "_-+=./:,@%~*";
    if (!text.isEmpty()
        && text.startsWith("~") == word.fromHome()
        && text.chars().allMatch(c -> Character.isLetterOrDigit(c) || bare.indexOf(c) >= 0)) {
      return text;
    }
    return word.fromHome() ? "~/" + ShellQuote.of(text.substring(2)) : ShellQuote.of(text);
  }
}
