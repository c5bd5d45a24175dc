package dev.toolhost.app.daemon;

import dev.toolhost.app.cli.Cli;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.daemon.client.Client;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Runs a daemon and its client in this process, so that the start-up archive holds both. */
public final class Rehearsal {
  private static final int POLL_MILLIS = 10;
  private static final int MOST_TRIES = 1000;

  private Rehearsal() {}

  public static void run(Path project, Map<String, String> environment)
      throws IOException, InterruptedException {
    Function<String, Invocation> typed =
        line ->
            new Invocation(
                List.of(line.split(" ", -1)),
                project,
                environment,
                InputStream.nullInputStream(),
                System.out,
                System.err,
                Invocation.Terminals.NONE);
    Cli cli = new Cli(List.of(new DaemonCommand()), new DaemonCommand());
    Thread daemon = new Thread(() -> cli.run(typed.apply("daemon start --foreground")));
    daemon.start();
    Invocation call = typed.apply("run --tool Glob pattern=*");
    int tries = MOST_TRIES;
    while (daemon.isAlive() && new Client(call).offer().isEmpty() && --tries > 0) {
      daemon.join(POLL_MILLIS);
    }
    daemon.interrupt();
    daemon.join();
  }
}
