package dev.toolhost.tools.search.walk;

/** One piece of a search's result. */
public sealed interface Finding {
  /**
   * A line of output.
   *
   * @param afterGap it does not follow on from the line before, and a separator should say so
   */
  record Row(String text, boolean afterGap) implements Finding {}

  /** Something that was passed over. */
  record Skipped(Reason reason, String path) implements Finding {}

  /** Why something was passed over. */
  enum Reason {
    IGNORED,
    DENIED,
    LINK,
    BINARY,
    SPECIAL,
    TOO_LARGE,
    CROWDED,
    UNREADABLE
  }
}
