package dev.toolhost.app.batch;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.runtime.Session;
import java.time.Duration;
import java.util.List;

/** Answers each line of standard input with one line. */
public final class BatchCommand implements Subcommand {
  private enum Format {
    ANTHROPIC,
    OPENAI
  }

  @Override
  public String name() {
    return "batch";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about(
            "Run calls from standard input, a line of JSON each, in one session.",
            "Each line is {\"tool\": ..., \"input\": {...}, \"id\": ...}, and is answered by one line, in order.")
        .choice(
            "--format",
            List.of("anthropic", "openai"),
            "Take that API's tool calls, and give its tool results.")
        .flag("--no-spill", "Give whole results, however large.")
        .option("--timeout", "DURATION", "Stop each call after this long, such as 30s or 5m.")
        .examples("toolhost batch < calls.jsonl", "toolhost batch --format anthropic --allow Edit");
  }

  @Override
  public int run(Options options, CommandContext context) throws ToolException {
    Format format = options.choice("--format", Format.class).orElse(null);
    Duration timeout = options.duration("--timeout");
    boolean spill = !options.has("--no-spill");
    try (Session session = context.openSession("batch")) {
      Shape shape =
          format == null
              ? new PlainShape()
              : format == Format.ANTHROPIC
                  ? new AnthropicShape(context.resultText())
                  : new OpenAiShape(context.resultText());
      Scheduler scheduler =
          new Scheduler(session, call -> call.withTimeout(timeout).withSpill(spill));
      int firstFailure =
          new Batch(shape, scheduler, context.invocation().terminals().out())
              .run(context.invocation().in(), context.invocation().out());
      // For a model, a failed call is an answer like any other.
      return format == null || Thread.currentThread().isInterrupted() ? firstFailure : 0;
    }
  }
}
