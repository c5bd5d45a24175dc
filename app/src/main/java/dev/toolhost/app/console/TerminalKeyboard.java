package dev.toolhost.app.console;

import dev.toolhost.api.ErrorKind;
import java.io.IOError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.locks.Lock;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Attributes;
import org.jline.terminal.Terminal;
import org.jline.terminal.spi.SystemStream;
import org.jline.utils.NonBlockingReader;

/** Asks on a JLine terminal, and leaves it in the mode in which it was found. */
public record TerminalKeyboard(Terminal terminal) implements Keyboard {
  private static final int CTRL_C = 3;
  private static final int CTRL_D = 4;

  /** A key with another this close behind it is part of a paste or of an escape sequence. */
  private static final int LONE_KEY_MILLIS = 120;

  /** Someone who was typing must pause for this long before a key counts. */
  private static final int TYPING_PAUSE_MILLIS = 900;

  static Keyboard onStandardError(Lock inUse) {
    try {
      Terminal terminal = SystemTerminal.open(SystemStream.Error, inUse);
      // What the JVM does by itself. After reading a line, JLine would put the system's default in
      // its place, which skips the shutdown hooks.
      terminal.handle(
          Terminal.Signal.INT, signal -> Runtime.getRuntime().exit(ErrorKind.CANCELLED.exitCode()));
      return new TerminalKeyboard(terminal);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public boolean isPresent() {
    return true;
  }

  @Override
  public Size size() {
    org.jline.terminal.Size size = terminal.getSize();
    return size.getColumns() > 0 && size.getRows() > 0
        ? new Size(size.getColumns(), size.getRows())
        : Size.STANDARD;
  }

  @Override
  public Optional<Character> choose(String prompt, String keys) throws InterruptedException {
    Attributes before = enterKeyMode();
    try {
      if (!dropTyping(LONE_KEY_MILLIS)) {
        return Optional.empty();
      }
      print(prompt);
      try {
        Optional<Character> key = awaitKey(keys);
        print(key.map(String::valueOf).orElse(""));
        return key;
      } finally {
        print("\n");
      }
    } catch (IOException e) {
      return lost(e);
    } finally {
      terminal.setAttributes(before);
    }
  }

  @Override
  public Optional<String> readLine(String prompt, boolean hidden) throws InterruptedException {
    LineReader reader = new TerminalLineReader(terminal);
    int lastLine = prompt.lastIndexOf('\n') + 1;
    print(prompt.substring(0, lastLine));
    try {
      // JLine reads % in a prompt as the start of a directive.
      return Optional.of(
          reader.readLine(
              prompt.substring(lastLine).replace("%", "%%"),
              hidden ? Character.valueOf('*') : null));
    } catch (UserInterruptException | EndOfFileException | IOError e) {
      return lost(e);
    }
  }

  private Attributes enterKeyMode() {
    Attributes before = terminal.enterRawMode();
    Attributes keyMode = terminal.getAttributes();
    keyMode.setLocalFlag(Attributes.LocalFlag.ISIG, false);
    terminal.setAttributes(keyMode);
    return before;
  }

  private Optional<Character> awaitKey(String keys) throws IOException {
    while (true) {
      int key = terminal.reader().read();
      if (dismisses(key)) {
        return Optional.empty();
      }
      char letter = Character.toLowerCase((char) key);
      int next = terminal.reader().read(LONE_KEY_MILLIS);
      boolean alone = next == NonBlockingReader.READ_EXPIRED || next == '\r' || next == '\n';
      if (alone && keys.indexOf(letter) >= 0) {
        if (next == NonBlockingReader.READ_EXPIRED || terminal.reader().peek(LONE_KEY_MILLIS) < 0) {
          return Optional.of(letter);
        }
      }
      if (dismisses(next) || !dropTyping(TYPING_PAUSE_MILLIS)) {
        return Optional.empty();
      }
    }
  }

  /** Discards input until there is a pause. False if it held a key that dismisses the question. */
  private boolean dropTyping(int firstPauseMillis) throws IOException {
    int key = terminal.reader().read(firstPauseMillis);
    while (key != NonBlockingReader.READ_EXPIRED && !dismisses(key)) {
      key = terminal.reader().read(TYPING_PAUSE_MILLIS);
    }
    return key == NonBlockingReader.READ_EXPIRED;
  }

  private static boolean dismisses(int key) {
    return key == NonBlockingReader.EOF || key == CTRL_C || key == CTRL_D;
  }

  /** JLine reports an interrupt of the thread as one of its own failures. */
  private static <T> Optional<T> lost(Throwable failure) throws InterruptedException {
    if (Thread.interrupted() || failure instanceof InterruptedIOException) {
      throw new InterruptedException();
    }
    return Optional.empty();
  }

  private void print(String text) {
    terminal.writer().print(text);
    terminal.flush();
  }
}
