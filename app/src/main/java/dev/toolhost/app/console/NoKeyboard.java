package dev.toolhost.app.console;

import java.util.Optional;

/** Nobody is there, so every question is dismissed. */
final class NoKeyboard implements Keyboard {
  @Override
  public boolean isPresent() {
    return false;
  }

  @Override
  public Size size() {
    return Size.STANDARD;
  }

  @Override
  public Optional<Character> choose(String prompt, String keys) {
    return Optional.empty();
  }

  @Override
  public Optional<String> readLine(String prompt, boolean hidden) {
    return Optional.empty();
  }
}
