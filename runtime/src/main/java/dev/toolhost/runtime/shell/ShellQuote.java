package dev.toolhost.runtime.shell;

/** Writes text as one shell word that nothing expands. */
public final class ShellQuote {
  private ShellQuote() {}

  public static String of(String text) {
    return "'" + text.replace("'", "'\\''") + "'";
  }
}
