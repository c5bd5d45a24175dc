package dev.toolhost.app.render;

/** A number with its noun, such as "1 tool" or "2 tools". */
public final class Counted {
  private Counted() {}

  public static String of(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
