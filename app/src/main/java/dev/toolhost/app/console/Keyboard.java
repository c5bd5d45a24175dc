package dev.toolhost.app.console;

import java.util.Optional;

/**
 * A person at a terminal, who can be asked one thing at a time. Prompts go to that terminal as they
 * are, colours included, so the caller makes them safe. An empty answer means that the person
 * dismissed the question, with Ctrl-C or Ctrl-D, or that the terminal has gone.
 */
public interface Keyboard {
  /** Where there is no terminal. */
  Keyboard NONE = new NoKeyboard();

  /** A terminal's size in characters. */
  record Size(int columns, int rows) {
    /** For a terminal that does not tell its size. */
    public static final Size STANDARD = new Size(80, 24);
  }

  /** Whether anyone can answer. This is cheap, and the other methods may not be. */
  boolean isPresent();

  Size size();

  /**
   * Shows the prompt and waits for one of the keys, which are lower-case letters. Nothing that was
   * typed ahead or pasted counts.
   */
  Optional<Character> choose(String prompt, String keys) throws InterruptedException;

  /** Shows the prompt and reads a line, which goes into no history. */
  Optional<String> readLine(String prompt, boolean hidden) throws InterruptedException;
}
