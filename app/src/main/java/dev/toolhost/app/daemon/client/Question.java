package dev.toolhost.app.daemon.client;

import dev.toolhost.api.DaemonThreads;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.daemon.client.Message.Kind;
import java.io.IOException;
import java.util.Optional;

/**
 * A prompt that the daemon asked for. It has its own thread, so that the daemon can withdraw it.
 */
final class Question implements Runnable {
  private final Message request;
  private final Keyboard keyboard;
  private final Wire wire;
  private final Thread thread = new DaemonThreads("toolhost-question").newThread(this);

  private Question(Message request, Keyboard keyboard, Wire wire) {
    this.request = request;
    this.keyboard = keyboard;
    this.wire = wire;
  }

  static Question ask(Message request, Keyboard keyboard, Wire wire) {
    Question question = new Question(request, keyboard, wire);
    question.thread.start();
    return question;
  }

  @Override
  public void run() {
    Optional<?> answer = Optional.empty();
    try {
      answer =
          request.kind() == Kind.CHOOSE
              ? keyboard.choose(request.text(0), request.text(1))
              : keyboard.readLine(request.text(0), Boolean.parseBoolean(request.text(1)));
    } catch (InterruptedException withdrawn) {
      // The daemon waits for the empty answer, to know that the terminal is free.
    } finally {
      reply(answer);
    }
  }

  private void reply(Optional<?> answer) {
    try {
      wire.send(
          answer.isPresent()
              ? Message.of(Kind.REPLY, request.id(), answer.get().toString())
              : Message.of(Kind.REPLY, request.id()));
    } catch (IOException ignored) {
      // The reading side reports a daemon that has gone.
    }
  }

  /** Takes the prompt down if it is still up, and waits until the terminal is as it was. */
  void withdraw() {
    thread.interrupt();
    try {
      thread.join(Client.PATIENCE_MILLIS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
