package dev.toolhost.app.render;

import dev.toolhost.app.console.Invocation;
import java.util.Map;

/** Colours for a terminal, or none. The text given must already be safe to show. */
public record Palette(boolean colours) {
  /** Colours only on a terminal that has them, and never under {@code NO_COLOR}. */
  public static Palette of(Map<String, String> environment, boolean terminal) {
    return new Palette(
        terminal
            && !Invocation.Terminals.areDumb(environment)
            && environment.getOrDefault("NO_COLOR", "").isEmpty());
  }

  public String bold(String text) {
    return paint("1", text);
  }

  public String dim(String text) {
    return paint("2", text);
  }

  public String italic(String text) {
    return paint("3", text);
  }

  public String red(String text) {
    return paint("31", text);
  }

  public String green(String text) {
    return paint("32", text);
  }

  public String yellow(String text) {
    return paint("33", text);
  }

  public String cyan(String text) {
    return paint("36", text);
  }

  /** Each line is closed by itself, so that any run of lines can be shown alone. */
  private String paint(String code, String text) {
    if (!colours || text.isEmpty()) {
      return text;
    }
    String on = "\033[" + code + "m";
    return on + text.replace("\n", "\033[0m\n" + on) + "\033[0m";
  }
}
