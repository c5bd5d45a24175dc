package dev.toolhost.app.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.call.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes results to standard output in the chosen format, and all else to standard error. */
public final class Printer {
  private final Invocation invocation;
  private final OutputFormat format;
  private volatile @Nullable IOException writeFailure;

  public Printer(Invocation invocation, OutputFormat format) {
    this.invocation = invocation;
    this.format = format;
  }

  public OutputFormat format() {
    return format;
  }

  /** Prints a command's answer: the text for people, or the data under {@code --output}. */
  public void answer(JsonNode data, Supplier<String> text) {
    if (format == OutputFormat.TEXT) {
      text(text.get());
    } else {
      data(data);
    }
  }

  /** Prints data as YAML if that was chosen, and otherwise as one line of JSON. */
  public void data(JsonNode data) {
    text(format == OutputFormat.YAML ? Yaml.text(data) : Json.text(data));
  }

  public void outcome(Outcome outcome, ResultText resultText) {
    if (format != OutputFormat.TEXT) {
      data(Envelope.of(outcome));
      return;
    }
    String text = resultText.of(outcome);
    Outcome.Failure error = outcome.error();
    if (error == null || !error.message().equals(text)) {
      text(text);
    }
    if (error != null && (!outcome.result().isError() || error.message().equals(text))) {
      notice(error.message());
    }
  }

  /** Prints a failure that no call produced. */
  public void failure(String tool, ToolException failure) {
    if (format == OutputFormat.TEXT) {
      notice(failure.getMessage());
    } else {
      data(Envelope.of(Outcome.failed(tool, failure)));
    }
  }

  /** To standard output, ending in a newline. Empty text prints nothing. */
  public void text(String text) {
    try {
      write(invocation.out(), invocation.terminals().out(), text);
    } catch (IOException e) {
      writeFailure = e;
    }
  }

  /** To standard error. */
  public void notice(String message) {
    try {
      write(invocation.err(), invocation.terminals().err(), "toolhost: " + message);
    } catch (IOException ignored) {
      // There is nowhere left to report it.
    }
  }

  /** Throws if a result was lost, as on a full disk. A reader that stopped early lost nothing. */
  public void requireDelivered() throws ToolException {
    IOException failure = writeFailure;
    if (failure != null && !"Broken pipe".equals(failure.getMessage())) {
      throw ToolException.cannot("write to standard output", failure);
    }
  }

  private synchronized void write(OutputStream stream, boolean terminal, String text)
      throws IOException {
    if (!text.isEmpty()) {
      String shown = terminal ? ControlCharacters.show(text) : text;
      stream.write((shown.endsWith("\n") ? shown : shown + "\n").getBytes(UTF_8));
      stream.flush();
    }
  }
}
