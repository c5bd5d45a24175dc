package dev.toolhost.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.app.Scratch;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.daemon.client.Address;
import dev.toolhost.app.daemon.client.Client;
import dev.toolhost.app.daemon.client.Offer;
import dev.toolhost.app.daemon.client.ProcessTraits;
import dev.toolhost.app.daemon.client.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The test plays the daemon's command, against a real client. */
@Timeout(60)
class RemoteCallerTest {
  private final CountDownLatch prompted = new CountDownLatch(1);
  private final AtomicBoolean promptTakenDown = new AtomicBoolean();
  private FutureTask<OptionalInt> client;
  private Listener listener;
  private Wire wire;
  private RemoteCaller caller;

  private final class Person implements Keyboard {
    @Override
    public boolean isPresent() {
      return true;
    }

    @Override
    public Size size() {
      return new Size(132, 50);
    }

    @Override
    public Optional<Character> choose(String prompt, String keys) {
      return prompt.equals("dismiss") ? Optional.empty() : Optional.of(keys.charAt(1));
    }

    @Override
    public Optional<String> readLine(String prompt, boolean hidden) throws InterruptedException {
      if (prompt.equals("ignore")) {
        try {
          prompted.countDown();
          new CountDownLatch(1).await();
        } finally {
          promptTakenDown.set(true);
        }
      }
      return Optional.of(hidden ? "" : prompt + "雪");
    }
  }

  @BeforeEach
  void connect(@TempDir Path temp) throws Exception {
    Scratch scratch = new Scratch(temp);
    Invocation invocation =
        new Invocation(
            List.of("run"),
            scratch.project(),
            scratch.environment(),
            InputStream.nullInputStream(),
            System.err,
            System.err,
            new Invocation.Terminals(true, false, true),
            new Person());
    listener = Listener.open(Address.of(invocation, scratch.project())).orElseThrow();
    client = new FutureTask<>(() -> new Client(invocation).offer());
    new Thread(client).start();
    wire = listener.accept(Duration.ofSeconds(50)).orElseThrow();
    caller =
        new RemoteCaller(wire, Offer.decode(wire.receive(0), ProcessTraits.build()).orElseThrow());
    new Thread(() -> caller.listen(new Thread(() -> {}))).start();
  }

  @AfterEach
  void disconnect() throws IOException {
    wire.close();
    listener.close();
  }

  @Test
  void questionsReachTheCallersKeyboard() throws Exception {
    assertThat(caller.commit()).isTrue();
    assertThat(caller.invocation().terminals())
        .isEqualTo(new Invocation.Terminals(true, false, true));
    assertThat(caller.isPresent()).isTrue();
    assertThat(caller.size()).isEqualTo(new Keyboard.Size(132, 50));
    assertThat(caller.choose("go?", "yn")).contains('n');
    assertThat(caller.choose("dismiss", "yn")).isEmpty();
    assertThat(caller.readLine("name", false)).contains("name雪");
    assertThat(caller.readLine("secret", true)).contains("");
    caller.exit(7);
    assertThat(client.get()).hasValue(7);
  }

  @Test
  void aCancelledQuestionIsTakenDownBeforeTheCommandGoesOn() throws Exception {
    caller.commit();
    FutureTask<Optional<String>> answer = new FutureTask<>(() -> caller.readLine("ignore", false));
    Thread asking = new Thread(answer);
    asking.start();
    prompted.await();
    asking.interrupt();
    assertThatThrownBy(answer::get).hasCauseInstanceOf(InterruptedException.class);
    assertThat(promptTakenDown).isTrue();
  }

  @Test
  void aDaemonThatGoesBeforeAgreeingLeavesTheCommandToTheCaller() throws Exception {
    wire.close();
    assertThat(client.get()).isEmpty();
    assertThat(caller.commit()).isFalse();
  }
}
