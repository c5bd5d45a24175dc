package dev.toolhost.api;

/** The byte order mark, which some editors put at the start of a text and Java's decoders keep. */
public final class Bom {
  public static final String MARK = "\uFEFF";

  private Bom() {}

  public static String strip(String text) {
    return text.startsWith(MARK) ? text.substring(1) : text;
  }
}
