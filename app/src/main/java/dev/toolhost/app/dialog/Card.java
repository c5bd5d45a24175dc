package dev.toolhost.app.dialog;

import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.DiffText;
import dev.toolhost.app.render.Palette;
import dev.toolhost.app.render.Width;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * The text of one question. Only toolhost's own words start at the left edge: whatever others
 * supply is wrapped under an indent or behind a bar, with its control characters shown, so it
 * cannot pass for a part of the question or push one aside unnoticed.
 */
public final class Card {
  private static final int MOST_BLANK_LINES = 3;

  private final Keyboard.Size size;
  private final Palette palette;
  private final List<String> lines = new ArrayList<>();
  private final List<String> keys = new ArrayList<>();

  public Card(Keyboard.Size size, Palette palette) {
    this.size = size;
    this.palette = palette;
  }

  public Card heading(String text) {
    return add("", "    ", ControlCharacters.oneLine(text), palette::bold);
  }

  public Card note(String text) {
    return add("  ", "    ", ControlCharacters.oneLine(text), UnaryOperator.identity());
  }

  Card aside(String text) {
    return add("  ", "    ", ControlCharacters.oneLine(text), palette::dim);
  }

  Card warning(String text) {
    return add("  ", "    ", ControlCharacters.oneLine("! " + text), palette::yellow);
  }

  /** Someone else's text, whole. A diff in it is coloured. */
  Card quote(String text) {
    DiffText diff = new DiffText(palette);
    String bar = palette.dim("  │ ");
    int blanks = 0;
    for (String line : ControlCharacters.reveal(text).lines().toList()) {
      UnaryOperator<String> style = diff.styleOf(line);
      blanks = line.isBlank() ? blanks + 1 : countBlanks(blanks);
      if (blanks <= MOST_BLANK_LINES) {
        add(bar, palette.dim("  ┆ "), line.replace("\t", "    "), style);
      }
    }
    countBlanks(blanks);
    return this;
  }

  /** Ends a run of blank lines, and gives the length of the next one so far. */
  private int countBlanks(int blanks) {
    if (blanks > MOST_BLANK_LINES) {
      aside("(" + (blanks - MOST_BLANK_LINES) + " more blank lines)");
    }
    return 0;
  }

  Card option(char key, String meaning) {
    keys.add(String.valueOf(key));
    return add(
        " " + palette.cyan("[" + key + "]") + " ",
        "     ",
        ControlCharacters.oneLine(meaning),
        UnaryOperator.identity());
  }

  /** Shows the card, and waits for the key of one of its options. */
  Optional<Character> choose(Keyboard keyboard, String question) throws InterruptedException {
    if (lines.size() >= size.rows()) {
      warning("This is " + lines.size() + " lines long. Scroll up to read all of it.");
    }
    return keyboard.choose(
        text() + palette.bold(question) + " [" + String.join("/", keys) + "] ",
        String.join("", keys));
  }

  /** Every line ends in a newline. */
  public String text() {
    return lines.isEmpty() ? "" : String.join("\n", lines) + "\n";
  }

  private Card add(String first, String later, String text, UnaryOperator<String> style) {
    String margin = first;
    for (String piece : Width.wrap(text, size.columns() - 6)) {
      lines.add(margin + style.apply(piece));
      margin = later;
    }
    return this;
  }
}
