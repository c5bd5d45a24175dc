package dev.toolhost.app;

import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.daemon.LostDaemon;
import dev.toolhost.app.daemon.client.Client;
import dev.toolhost.runtime.process.Processes;
import java.io.IOException;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/** Runs one command line as this process. */
public final class Main {
  private static final long WIND_UP_SECONDS = 7;

  private Main() {}

  public static void main(String[] arguments) {
    System.setProperty(Processes.WIND_UP_PROPERTY, Long.toString(WIND_UP_SECONDS));
    CountDownLatch finished = new CountDownLatch(1);
    Runtime.getRuntime().addShutdownHook(new WindUp(finished));
    int exitCode;
    try {
      Invocation invocation = Invocation.ofThisProcess(List.of(arguments));
      // Standard output carries results and protocol, so a stray print from a plugin must miss it.
      System.setOut(System.err);
      exitCode = run(invocation);
    } finally {
      finished.countDown();
    }
    System.exit(exitCode);
  }

  private static int run(Invocation invocation) {
    Client client = new Client(invocation);
    try {
      OptionalInt exitCode = client.offer();
      if (exitCode.isPresent()) {
        return exitCode.getAsInt();
      }
    } catch (IOException e) {
      return LostDaemon.report(invocation, e);
    }
    Warmup.startFor(invocation.arguments());
    return Commands.cli().run(client.declined());
  }

  /**
   * On Ctrl-C, SIGTERM or SIGHUP: cancels the command, and lets it report and clean up. Not a
   * lambda, since the first one costs a daemon's client several milliseconds.
   */
  private static final class WindUp extends Thread {
    private final Thread command = Thread.currentThread();
    private final CountDownLatch finished;

    WindUp(CountDownLatch finished) {
      this.finished = finished;
    }

    @Override
    public void run() {
      command.interrupt();
      try {
        finished.await(WIND_UP_SECONDS, TimeUnit.SECONDS);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
