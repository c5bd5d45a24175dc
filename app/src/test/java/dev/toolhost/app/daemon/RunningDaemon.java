package dev.toolhost.app.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.app.Scratch;
import dev.toolhost.app.Scratch.Ran;
import dev.toolhost.app.cli.Cli;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.daemon.client.Client;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.OptionalInt;

/** A daemon for a scratch project, on a thread of this JVM, and called through its socket. */
public final class RunningDaemon implements AutoCloseable {
  private final Scratch scratch;
  private final Thread thread;

  public RunningDaemon(Scratch scratch) throws InterruptedException {
    this.scratch = scratch;
    Invocation start =
        scratch.invocation(
            InputStream.nullInputStream(),
            System.err,
            System.err,
            "daemon",
            "start",
            "--foreground");
    thread = new Thread(() -> commandLine().run(start), "daemon-under-test");
    thread.setDaemon(true);
    thread.start();
    while (!control("status").contains("is running")) {
      thread.join(10);
      assertThat(thread.isAlive()).as("the daemon is alive").isTrue();
    }
  }

  private static Cli commandLine() {
    return new Cli(List.of(new DaemonCommand()), new DaemonCommand());
  }

  /** What {@code toolhost daemon VERB} prints. */
  String control(String verb) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    commandLine().run(scratch.invocation(InputStream.nullInputStream(), out, out, "daemon", verb));
    return out.toString(UTF_8);
  }

  public Ran run(String... arguments) throws IOException {
    return pipe("", arguments);
  }

  /** Fails the test unless the daemon is what runs the command. */
  public Ran pipe(String input, String... arguments) throws IOException {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    InputStream in = new ByteArrayInputStream(input.getBytes(UTF_8));
    OptionalInt exitCode = new Client(scratch.invocation(in, out, err, arguments)).offer();
    assertThat(exitCode).as("the daemon's exit code").isPresent();
    return new Ran(exitCode.getAsInt(), out.toString(UTF_8), err.toString(UTF_8));
  }

  void awaitEnd() throws InterruptedException {
    thread.join();
  }

  @Override
  public void close() {
    control("stop");
  }
}
