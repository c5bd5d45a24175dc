package dev.toolhost.app;

import dev.toolhost.app.console.Invocation;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Runs one command line as this process. */
public final class Main {
  private static final long WIND_UP_SECONDS = 5;

  private Main() {}

  public static void main(String[] arguments) {
    Thread command = Thread.currentThread();
    CountDownLatch finished = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> windUp(command, finished)));
    int exitCode;
    try {
      Invocation invocation = Invocation.ofThisProcess(List.of(arguments));
      // Standard output carries results and protocol, so a stray print from a plugin must miss it.
      System.setOut(System.err);
      Warmup.startFor(invocation.arguments());
      exitCode = Commands.cli().run(invocation);
    } finally {
      finished.countDown();
    }
    System.exit(exitCode);
  }

  /** On Ctrl-C, SIGTERM or SIGHUP: cancels the command, and lets it report and clean up. */
  private static void windUp(Thread command, CountDownLatch finished) {
    command.interrupt();
    try {
      finished.await(WIND_UP_SECONDS, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
