package dev.toolhost.app.console;

import java.util.Optional;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** This process's terminal. JLine loads, and the terminal is touched, at the first question. */
final class ProcessKeyboard implements Keyboard {
  private final Lock inUse = new ReentrantLock();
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
    inUse.lock();
    try {
      return opened().choose(prompt, keys);
    } finally {
      inUse.unlock();
    }
  }

  @Override
  public Optional<String> readLine(String prompt, boolean hidden) throws InterruptedException {
    inUse.lock();
    try {
      return opened().readLine(prompt, hidden);
    } finally {
      inUse.unlock();
    }
  }

  private synchronized Keyboard opened() {
    if (opened == null) {
      opened = TerminalKeyboard.onStandardError(inUse);
    }
    return opened;
  }
}
