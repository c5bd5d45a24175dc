package dev.toolhost.app.console;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** This process's terminal. JLine loads, and the terminal is touched, at the first question. */
final class ProcessKeyboard implements Keyboard {
  private @Nullable Keyboard opened;

  @Override
  public boolean isPresent() {
    return true;
  }

  @Override
  public Size size() {
    return opened().size();
  }

  @Override
  public Optional<Character> choose(String prompt, String keys) throws InterruptedException {
    return opened().choose(prompt, keys);
  }

  @Override
  public Optional<String> readLine(String prompt, boolean hidden) throws InterruptedException {
    return opened().readLine(prompt, hidden);
  }

  private synchronized Keyboard opened() {
    if (opened == null) {
      opened = TerminalKeyboard.onStandardError();
    }
    return opened;
  }
}
