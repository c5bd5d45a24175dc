package dev.toolhost.tools.bash;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.SessionState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one bash waiting for a session's next script, since starting it is most of a short
 * command's time. It is used only if a new one would be started in just the same way.
 */
final class SpareShell implements AutoCloseable {
  /** Long enough for the last command's result to have left. */
  private static final long DELAY_MICROS = 500;

  /** A waiting shell keeps its folder from being unmounted, so it does not wait for ever. */
  private static final long KEPT_SECONDS = 120;

  /** A folder's key tells it from another that has since taken its name. */
  private record Recipe(
      ProcessStarter starter, ProcessStarter.Spec spec, @Nullable Object folderKey) {
    static Recipe of(ProcessStarter starter, ProcessStarter.Spec spec) throws IOException {
      return new Recipe(
          starter,
          spec,
          Files.readAttributes(spec.directory(), BasicFileAttributes.class).fileKey());
    }
  }

  private record Spare(Recipe recipe, ProcessStarter.Standby standby) {}

  private @Nullable Spare spare;
  private @Nullable Future<?> expiry;
  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, new DaemonThreads("toolhost-spare-shell"), new ThreadPoolExecutor.DiscardPolicy());

  private SpareShell() {
    timer.setRemoveOnCancelPolicy(true);
    timer.setKeepAliveTime(KEPT_SECONDS, TimeUnit.SECONDS);
    timer.allowCoreThreadTimeOut(true);
  }

  static SpareShell of(SessionState session) {
    return session.value(SpareShell.class, SpareShell::new);
  }

  /** The waiting shell if it fits, and otherwise a new one. */
  ChildProcess start(ProcessStarter starter, ProcessStarter.Spec spec) throws IOException {
    Recipe wanted = Recipe.of(starter, spec);
    Spare taken = take();
    if (taken != null) {
      if (taken.recipe().equals(wanted)) {
        ChildProcess claimed = taken.standby().claim();
        if (claimed.process().toHandle().isAlive()) {
          return claimed;
        }
      }
      taken.standby().close();
    }
    return starter.start(spec);
  }

  /** Returns at once. */
  @SuppressWarnings("FutureReturnValueIgnored") // Nobody waits for a spare.
  void prepare(ProcessStarter starter, ProcessStarter.Spec spec) {
    // Bash runs this file as it starts, so it must not start early.
    if (!spec.environment().containsKey("BASH_ENV")) {
      timer.schedule(() -> startAhead(starter, spec), DELAY_MICROS, TimeUnit.MICROSECONDS);
    }
  }

  private synchronized void startAhead(ProcessStarter starter, ProcessStarter.Spec spec) {
    if (timer.isShutdown() || spare != null) {
      return;
    }
    try {
      Recipe recipe = Recipe.of(starter, spec);
      starter.startAhead(spec).ifPresent(standby -> keep(new Spare(recipe, standby)));
    } catch (IOException e) {
      // The next command meets the same fault, and reports it.
    }
  }

  private void keep(Spare started) {
    spare = started;
    expiry = timer.schedule(this::discard, KEPT_SECONDS, TimeUnit.SECONDS);
  }

  private synchronized @Nullable Spare take() {
    Spare taken = spare;
    spare = null;
    if (expiry != null) {
      expiry.cancel(false);
    }
    return taken;
  }

  private void discard() {
    Spare taken = take();
    if (taken != null) {
      taken.standby().close();
    }
  }

  @Override
  public synchronized void close() {
    timer.shutdown();
    discard();
  }
}
