package dev.toolhost.app.console;

import java.util.HashMap;
import java.util.List;
import org.jline.keymap.KeyMap;
import org.jline.reader.Binding;
import org.jline.reader.impl.LineReaderImpl;
import org.jline.terminal.Terminal;
import org.jline.utils.AttributedString;
import org.jline.utils.Display;
import org.jspecify.annotations.Nullable;

/** JLine's line reader, giving each character as it was typed and showing it on any terminal. */
public class TerminalLineReader extends LineReaderImpl {
  private static final long NEXT_KEY_MILLIS = 25;

  @SuppressWarnings("this-escape") // No subclass overrides the two methods that it calls.
  protected TerminalLineReader(Terminal terminal) {
    super(terminal, "toolhost", new HashMap<>());
    setOpt(Option.DISABLE_EVENT_EXPANSION);
    // JLine expects the system to edit and echo on a dumb terminal, but here that is in raw mode.
    getKeyMaps().put(MAIN, getKeyMaps().get(EMACS));
  }

  protected final boolean isDumb() {
    return terminal.getType().equals(Terminal.TYPE_DUMB);
  }

  @Override
  public @Nullable Binding readBinding(KeyMap<Binding> keys, @Nullable KeyMap<Binding> local) {
    if (isDumb() && maskingCallback == null) {
      redisplay();
    }
    return super.readBinding(keys, local);
  }

  /** A paste that is not marked as one comes key by key, and each would redraw all before it. */
  @Override
  protected boolean selfInsert() {
    if (buf.length() > DEFAULT_FEATURES_MAX_BUFFER_SIZE && peekCharacter(NEXT_KEY_MILLIS) >= 0) {
      skipRedisplay = true;
      setTailTip("");
    }
    return super.selfInsert();
  }

  /** A shell turns bracketed paste off before it resumes a job, and JLine leaves it so. */
  @Override
  protected synchronized void handleSignal(Terminal.Signal signal) {
    if (signal == Terminal.Signal.CONT && !isDumb()) {
      terminal.writer().write(BRACKETED_PASTE_ON);
    }
    super.handleSignal(signal);
  }

  /** JLine makes a blank display for each line and size, and this is its first use. */
  @Override
  protected void redisplay(boolean flush) {
    lock.lock();
    try {
      boolean sizeless = size.getColumns() <= 0 || size.getRows() <= 0;
      if (sizeless) {
        // JLine would find no room for the line, and show ">...." in its place.
        size.setColumns(Keyboard.Size.STANDARD.columns());
        size.setRows(Keyboard.Size.STANDARD.rows());
      }
      if (sizeless || !(display instanceof WideDisplay)) {
        display = new WideDisplay(terminal);
        display.resize(size.getRows(), size.getColumns());
      }
      super.redisplay(flush);
    } finally {
      lock.unlock();
    }
  }

  /**
   * To reach the right margin, JLine writes a row's last character again, in the last column. One
   * that is two columns wide would land on the next row, in place of what was typed there.
   */
  private static final class WideDisplay extends Display {
    WideDisplay(Terminal terminal) {
      super(terminal, false);
    }

    @Override
    protected void moveVisualCursorTo(int target, List<AttributedString> lines) {
      int row = target / columns1;
      if (cursorPos != target && target % columns1 == columns && row < lines.size()) {
        AttributedString last = lines.get(row).columnSubSequence(columns - 1, columns);
        if (last.columnLength() == 2) {
          moveVisualCursorTo(target - 2);
          last.print(terminal);
          cursorPos = target;
        }
      }
      super.moveVisualCursorTo(target, lines);
    }
  }
}
