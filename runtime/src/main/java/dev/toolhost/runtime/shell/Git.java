package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Action.Effect;
import dev.toolhost.runtime.shell.Action.Reach;
import dev.toolhost.runtime.shell.Options.Syntax;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The arguments of {@code git}. */
final class Git {
  private static final Syntax GLOBAL =
      new Syntax("pP", "Cc", "git-dir= work-tree= namespace= config-env=");
  private static final Syntax HISTORY =
      new Syntax(
          "0123456789bpuswMU",
          "nSG",
          "oneline graph all decorate stat shortstat numstat name-only name-status patch no-patch cached staged color no-color pretty format author= since= until= grep= max-count= reverse merges no-merges first-parent follow abbrev-commit date= unified check quiet exit-code no-decorate word-diff diff-filter= no-ext-diff ignore-all-space left-right count");

  private Git() {}

  static List<Word> withoutGlobalOptions(List<Word> command) {
    List<Word> plain = new ArrayList<>(command.subList(0, 1));
    plain.addAll(GLOBAL.parse(command.subList(1, command.size()), true).operands());
    return plain;
  }

  /** The folders that {@code -C} enters, in turn. */
  static List<Word> folders(List<Word> arguments) {
    return GLOBAL.parse(arguments, true).valuesOf("C");
  }

  /** Whether {@code -c} defines an alias, which can stand for any command. */
  static boolean definesAlias(List<Word> arguments) {
    for (Word setting : GLOBAL.parse(arguments, true).valuesOf("c", "config-env")) {
      if (setting.dynamic() || setting.text().toLowerCase(Locale.ROOT).startsWith("alias.")) {
        return true;
      }
    }
    return false;
  }

  static Usage usage(List<Word> arguments) {
    Options global = GLOBAL.parse(arguments, true);
    List<Word> command = global.operands();
    if (command.isEmpty() || !command.get(0).isLiteral()) {
      return Usage.UNKNOWN;
    }
    Usage usage = usage(command.get(0).text(), Usage.afterFirst(command));
    boolean plain = List.of("C", "no-pager").containsAll(global.flags());
    return plain ? usage : new Usage(Effect.UNKNOWN, usage.files());
  }

  private static Usage usage(String subcommand, List<Word> rest) {
    return switch (subcommand) {
      case "status" ->
          summary(
              new Syntax("sbuzalno", "", "short branch porcelain untracked-files ignored"),
              rest,
              true);
      case "rev-parse" ->
          summary(
              new Syntax(
                  "q", "", "abbrev-ref short verify show-toplevel git-dir is-inside-work-tree"),
              rest,
              true);
      case "ls-files" ->
          summary(new Syntax("cdmosz", "", "cached modified others exclude-standard"), rest, true);
      case "describe" -> summary(new Syntax("", "", "tags always long abbrev"), rest, true);
      case "branch" ->
          summary(
              new Syntax(
                  "arv",
                  "",
                  "all remotes list show-current verbose sort= format= contains= merged= no-merged="),
              rest,
              startsWith(rest, "--list"));
      case "merge-base" -> summary(new Syntax("", "", "is-ancestor"), rest, true);
      case "stash", "worktree" ->
          rest.size() == 1 && startsWith(rest, "list")
              ? new Usage(Effect.GIT_SUMMARY, List.of())
              : Usage.UNKNOWN;
      case "remote" -> summary(new Syntax("v", "", "verbose"), rest, startsWith(rest, "get-url"));
      case "ls-tree" -> summary(new Syntax("dlrtz", "", "name-only"), rest, true);
      case "shortlog" -> summary(new Syntax("ens", "", "all no-merges"), rest, true);
      case "tag" ->
          summary(
              new Syntax("l", "", "list sort="),
              rest,
              startsWith(rest, "-l") || startsWith(rest, "--list"));
      case "log", "rev-list", "diff", "show" -> history(subcommand, HISTORY.parse(rest, false));
      case "blame" ->
          history(subcommand, new Syntax("elsw", "L", "date= porcelain").parse(rest, false));
      case "cat-file" -> history(subcommand, new Syntax("pst", "", "").parse(rest, false));
      case "grep" -> grep(new Syntax("cEFhiIlnvw", "ABC", "cached").parse(rest, false));
      default -> Usage.UNKNOWN;
    };
  }

  private static boolean startsWith(List<Word> words, String first) {
    return !words.isEmpty() && words.get(0).text().equals(first);
  }

  private static Usage grep(Options options) {
    return new Usage(options.understood() ? Effect.GIT_CONTENT : Effect.UNKNOWN, List.of())
        .and(Usage.afterFirst(options.operands()), false, Reach.ITSELF);
  }

  /** An operand turns some subcommands from listing into creating. */
  private static Usage summary(Syntax syntax, List<Word> arguments, boolean takesOperands) {
    Options options = syntax.parse(arguments, false);
    boolean readOnly = options.understood() && (takesOperands || options.operands().isEmpty());
    return readOnly ? new Usage(Effect.GIT_SUMMARY, List.of()) : Usage.UNKNOWN;
  }

  private static Usage history(String subcommand, Options options) {
    boolean content =
        !(subcommand.equals("log") || subcommand.equals("rev-list"))
            || options.has("p", "u", "U", "S", "G", "patch", "unified", "check", "word-diff");
    List<Word> paths = new ArrayList<>();
    for (Word operand : content ? options.operands() : List.<Word>of()) {
      // A revision taken for a path is inside the project, which does no harm.
      paths.add(operand);
      if (operand.text().contains(":")) {
        paths.add(operand.after(operand.text().indexOf(':') + 1));
      }
    }
    Effect effect = content ? Effect.GIT_CONTENT : Effect.GIT_SUMMARY;
    return new Usage(options.understood() ? effect : Effect.UNKNOWN, List.of())
        .and(paths, false, Reach.ITSELF);
  }
}
