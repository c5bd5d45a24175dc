package dev.toolhost.app.dialog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Caller;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.render.OutputFormat;
import dev.toolhost.app.render.Palette;
import dev.toolhost.app.render.Printer;
import dev.toolhost.mcp.client.ServerPool;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.Approver;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Makes one call for whoever typed it, and puts its questions to them one at a time. */
public final class Dialog implements Caller, Approver {
  @FunctionalInterface
  private interface Exchange<T> {
    T run() throws ToolException, InterruptedException;
  }

  private final CommandContext context;
  private final Invocation invocation;
  private final Palette palette;
  private final Answers answers;
  private final Lock turn = new ReentrantLock();
  private volatile @Nullable LiveView view;
  private @Nullable Supplier<List<String>> footer;
  private @Nullable Thread asker;
  private boolean over;

  /** The invocation gives the keyboard, and the stream for progress. */
  public Dialog(CommandContext context, Invocation invocation, Answers answers) {
    this.context = context;
    this.invocation = invocation;
    this.palette = Palette.of(invocation.environment(), invocation.terminals().err());
    this.answers = answers;
  }

  /** Keeps these lines, which must be safe to show, in view below the progress. */
  public void showBelow(Supplier<List<String>> lines) {
    footer = lines;
  }

  /** Runs {@code unlisted}, if given, in place of the tool that the call names. */
  public Outcome call(ToolCall call, @Nullable Tool<?, ?> unlisted)
      throws ToolException, InterruptedException {
    ToolCall attended =
        call.withCaller(this)
            .withApprover(invocation.keyboard().isPresent() ? this : Approver.NOBODY);
    try {
      Outcome outcome = watch(attended, unlisted);
      // Trust is checked before anything runs, so this is no second sending.
      if (outcome.error() != null
          && outcome.error().kind() == ErrorKind.UNTRUSTED
          && offerTrust()) {
        outcome = watch(attended, unlisted);
      }
      if (outcome.ok() && !answers.unused().isEmpty()) {
        context
            .printer()
            .notice("Nothing asked for --answer " + String.join(", ", answers.unused()) + ".");
      }
      return outcome;
    } finally {
      end();
    }
  }

  /** True if the project was untrusted, and the person has just trusted it. */
  public boolean offerTrust() throws ToolException, InterruptedException {
    return new TrustOffer(context.host(), invocation.keyboard(), palette).make();
  }

  /** Asks for the required parameters that the input lacks, if there is anyone to ask. */
  public ObjectNode askForMissing(Tool<?, ?> tool, ObjectNode input)
      throws ToolException, InterruptedException {
    List<Field> missing =
        Field.allOf(tool.parameters()).stream()
            .filter(field -> field.required() && !input.has(field.name()))
            .toList();
    if (missing.isEmpty()
        || !invocation.keyboard().isPresent()
        || inTurn(() -> new Form(invocation.keyboard(), palette).fill(missing, input))) {
      return input;
    }
    throw new InterruptedException();
  }

  private Outcome watch(ToolCall call, @Nullable Tool<?, ?> unlisted) throws ToolException {
    Session session = context.session();
    LiveView live = null;
    if (invocation.terminals().err() && !Invocation.Terminals.areDumb(invocation.environment())) {
      live = new LiveView(invocation.err(), palette, footer == null ? List::of : footer);
      live.start();
    }
    view = live;
    try {
      return (unlisted == null ? session.start(call) : session.start(unlisted, call)).await();
    } finally {
      if (live != null) {
        live.close();
      }
    }
  }

  /** Withdraws a question that outlived its call, and waits until the keyboard is free. */
  private void end() {
    synchronized (this) {
      over = true;
      if (asker == null) {
        return;
      }
      asker.interrupt();
    }
    turn.lock();
    try {
      view = null;
    } finally {
      turn.unlock();
    }
  }

  private <T> T inTurn(Exchange<T> exchange) throws ToolException, InterruptedException {
    LiveView live = view;
    turn.lockInterruptibly();
    try {
      if (live != null) {
        live.pause();
      }
      synchronized (this) {
        if (over) {
          throw new InterruptedException();
        }
        asker = Thread.currentThread();
      }
      return exchange.run();
    } finally {
      synchronized (this) {
        asker = null;
      }
      if (live != null) {
        live.resume();
      }
      turn.unlock();
    }
  }

  @Override
  public Answer approve(Request request) throws ToolException, InterruptedException {
    return inTurn(() -> new PermissionPrompt(invocation.keyboard(), palette).ask(request));
  }

  @Override
  public JsonNode capabilities() {
    return ServerPool.clientCapabilities(false);
  }

  @Override
  public Map<String, JsonNode> ask(String server, Map<String, Question> questions)
      throws ToolException, InterruptedException {
    Elicitation elicitation =
        new Elicitation(
            server,
            invocation,
            palette,
            answers,
            new Printer(invocation, OutputFormat.TEXT)::notice);
    Map<String, JsonNode> results = new LinkedHashMap<>();
    for (Map.Entry<String, Question> question : questions.entrySet()) {
      if (!question.getValue().method().equals("elicitation/create")) {
        return Caller.super.ask(server, questions);
      }
      results.put(
          question.getKey(), inTurn(() -> elicitation.answer(question.getValue().params())));
    }
    return results;
  }

  @Override
  public boolean wantsProgress() {
    return view != null;
  }

  @Override
  public void progress(double done, @Nullable Double total, @Nullable String message) {
    LiveView live = view;
    if (live != null) {
      live.progress(done, total, message);
    }
  }

  @Override
  public void liveOutput(String text) {
    LiveView live = view;
    if (live != null) {
      live.output(text);
    }
  }
}
