package dev.toolhost.app.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.app.Scratch;
import dev.toolhost.app.cli.Cli;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.util.List;
import java.util.stream.Stream;

/** A {@code serve} command on a thread of this JVM, with pipes for its streams. */
final class Running implements AutoCloseable {
  final OutputStream in;
  final InputStream out;
  final BufferedReader err;
  private final Thread thread;

  Running(Scratch scratch, String... flags) throws IOException {
    this(scratch, Limits.STANDARD, flags);
  }

  Running(Scratch scratch, Limits limits, String... flags) throws IOException {
    ServeCommand serve = new ServeCommand(limits);
    Pipe input = Pipe.open();
    // Not a Pipe, which unlike real standard output closes if a cancelled call is writing to it.
    Socket output;
    try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      output = new Socket(listener.getInetAddress(), listener.getLocalPort());
      output.setTcpNoDelay(true);
      out = listener.accept().getInputStream();
    }
    Pipe errors = Pipe.open();
    in = Channels.newOutputStream(input.sink());

    err = new BufferedReader(Channels.newReader(errors.source(), UTF_8));
    String[] arguments = Stream.concat(Stream.of("serve"), Stream.of(flags)).toArray(String[]::new);
    thread =
        new Thread(
            () -> {
              try (OutputStream protocol = output.getOutputStream();
                  OutputStream notices = Channels.newOutputStream(errors.sink())) {
                new Cli(List.of(serve), serve)
                    .run(
                        scratch.invocation(
                            Channels.newInputStream(input.source()), protocol, notices, arguments));
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    thread.start();
  }

  /** Waits until the server listens. */
  URI url() throws IOException {
    return urlIn(err);
  }

  static URI urlIn(BufferedReader err) throws IOException {
    return URI.create(err.readLine().replaceFirst(".*(http:\\S+).*", "$1"));
  }

  /** As a signal does. */
  void stop() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }

  @Override
  public void close() throws IOException, InterruptedException {
    stop();
    in.close();
    out.close();
    err.close();
  }
}
