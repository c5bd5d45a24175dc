package dev.toolhost.runtime.shell;

import dev.toolhost.runtime.shell.Action.Effect;
import dev.toolhost.runtime.shell.Action.Reach;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds to an analysis what one simple command runs, touches and changes about the shell. */
record CommandAnalysis(Analysis analysis, @Nullable String home) {
  private static final Set<String> MOVING = Set.of("cd", "pushd", "popd");

  /**
   * Adds the command, and after it those that it runs.
   *
   * @param piped its standard input is a pipe
   */
  void add(String source, Layers layers, boolean piped, Whereabouts place) {
    Word name = layers.name();
    String program = name.baseName();
    List<Word> arguments = Usage.afterFirst(layers.inner());
    Folders folders = layers.changesFolder ? place.current().orAnywhere() : place.current();
    if (!layers.isCertain()) {
      analysis.unclear(source, "which command this runs cannot be known beforehand", true);
    }
    if (program.equals("git")) {
      for (Word folder : Git.folders(arguments)) {
        folders = enter(folders, folder);
      }
    }
    analysis.traits.addAll(Builtins.traits(program, arguments, layers.assigned));
    int before = analysis.actions.size();
    boolean direct = layers.starts.size() == 1;
    Usage usage = usage(program, arguments, folders, piped && direct);
    Indirection indirection = new Indirection(analysis, source, place);
    boolean runsMore =
        layers.reparsed
            ? indirection.follow("eval", layers.inner())
            : indirection.follow(program, arguments);
    boolean plain = layers.caveat.isEmpty() && program.equals(name.text());
    analysis.actions.add(
        before,
        new Action.Command(
            source,
            layers.words,
            layers.starts,
            layers.harmless,
            caveat(program, arguments, layers, runsMore),
            layers.exactOnly || runsMore,
            plain ? usage.effect() : Effect.UNKNOWN,
            usage.files(),
            folders,
            analysis.nested));
    if (MOVING.contains(program)) {
      Folders reached = destination(program, arguments, folders);
      move(source, direct && plain && arguments.size() == 1 ? reached : reached.or(folders), place);
    } else {
      place.command(null);
    }
  }

  private void move(String source, Folders destination, Whereabouts place) {
    analysis.traits.add(Trait.MOVES);
    if (place.mayRepeat()) {
      analysis.traits.add(Trait.BLURS_MOVES);
      analysis.unclear(
          source, "in a loop or function, the folder that it leads to cannot be followed", false);
    }
    place.command(destination);
  }

  private static String caveat(
      String program, List<Word> arguments, Layers layers, boolean runsMore) {
    if (runsMore) {
      return program + " can run other commands or change files here";
    }
    return layers.caveat.isEmpty() && Programs.lacksOnlyLiterals(program, arguments)
        ? "what a variable, a glob or xargs gives it cannot be checked beforehand"
        : layers.caveat;
  }

  private Usage usage(String program, List<Word> arguments, Folders folders, boolean piped) {
    switch (program) {
      case "cd" -> {
        boolean simple = arguments.size() == 1 && !enter(folders, arguments.get(0)).lost();
        return Usage.reading(simple, simple ? arguments : List.of(), Reach.ITSELF);
      }
      case "tee" -> {
        Options options = new Options.Syntax("aip", "", "append").parse(arguments, false);
        for (Word file : options.operands()) {
          Action.FileUse use = new Action.FileUse(file, true, Reach.ITSELF, null);
          analysis.actions.add(new Action.Redirect(use, folders, analysis.nested));
        }
        return Usage.reading(options.understood(), List.of(), Reach.ITSELF);
      }
      default -> {
        return Programs.usage(program, arguments, piped);
      }
    }
  }

  private Folders destination(String program, List<Word> arguments, Folders from) {
    if (arguments.isEmpty()) {
      return program.equals("cd") ? enter(from, Word.HOME) : from.orAnywhere();
    }
    return program.equals("popd")
        ? from.orAnywhere()
        : enter(from, arguments.get(arguments.size() - 1));
  }

  private Folders enter(Folders from, Word target) {
    String text = target.text();
    if (!target.isLiteral()
        || text.startsWith("-")
        || text.startsWith("+")
        || (target.fromHome() && home == null)) {
      return from.orAnywhere();
    }
    try {
      return from.enter(Path.of(target.fromHome() ? home + text.substring(1) : text));
    } catch (InvalidPathException e) {
      return from.orAnywhere();
    }
  }
}
