package dev.toolhost.app.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.terminal.spi.SystemStream;
import org.jline.terminal.spi.TerminalProvider;
import org.jline.utils.InfoCmp;
import org.jline.utils.ShutdownHooks;

/** Opens this process's terminal. */
public final class SystemTerminal {
  private static final long RELEASE_SECONDS = 3;

  private SystemTerminal() {}

  /**
   * It reads standard input, and writes to the stream given. When the process is told to end, it
   * stays open until {@code inUse} is free, so that its user can tidy the screen.
   */
  public static Terminal open(SystemStream output, Lock inUse) throws IOException {
    // JLine runs these tasks in order, so this one comes before its own closing of the terminal.
    ShutdownHooks.add(
        () -> {
          if (inUse.tryLock(RELEASE_SECONDS, TimeUnit.SECONDS)) {
            inUse.unlock();
          }
        });
    // Otherwise JLine sends box-drawing characters in a legacy set, which tmux shows as letters.
    System.setProperty(TerminalBuilder.PROP_DISABLE_ALTERNATE_CHARSET, "true");
    // Every terminal can backspace, which is all that editing a line needs.
    InfoCmp.setLoadedInfoCmp(
        Terminal.TYPE_DUMB, "dumb,\n\tam,\n\tbel=^G, cr=^M, cub1=^H, cud1=^J, ind=^J,");
    String type =
        Invocation.Terminals.areDumb(System.getenv()) ? Terminal.TYPE_DUMB : System.getenv("TERM");
    // For a type that this machine does not know, as is common over ssh.
    InfoCmp.setDefaultInfoCmp(type, () -> InfoCmp.getDefaultInfoCmp("xterm-256color"));
    // Not built by the builder, whose dumb terminal can neither read one key nor catch Ctrl-C.
    IllegalStateException reasons = new IllegalStateException();
    for (TerminalProvider provider :
        TerminalBuilder.builder().ffm(false).jansi(false).jna(false).getProviders(null, reasons)) {
      if (provider.isSystemStream(SystemStream.Input) && provider.isSystemStream(output)) {
        return provider.sysTerminal(
            "toolhost",
            type,
            false,
            UTF_8,
            UTF_8,
            UTF_8,
            output == SystemStream.Output,
            Terminal.SignalHandler.SIG_DFL,
            false,
            output);
      }
    }
    throw new IOException("JLine found no way to control it", reasons);
  }
}
