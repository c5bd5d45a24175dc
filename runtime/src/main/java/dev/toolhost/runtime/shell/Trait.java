package dev.toolhost.runtime.shell;

/** A fact about a whole script, which bears on what any of its words may name. */
public enum Trait {
  /** It may show the value of a variable, as a here-document does. */
  EXPANDS_VARIABLES,

  /** A pattern may match more than it usually does. */
  CHANGES_GLOBS,
  CHANGES_HOME,
  /** It changes its working folder. */
  MOVES,
  /** If it moves, where to and for which commands cannot be followed. */
  BLURS_MOVES
}
