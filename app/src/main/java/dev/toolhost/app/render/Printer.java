package dev.toolhost.app.render;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.call.Outcome;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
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

  /** Prints a listing. On a terminal of known width, the last column is cut to fit. */
  public void listing(JsonNode data, List<List<String>> rows) {
    answer(data, () -> Columns.fit(rows, columns()));
  }

  /** Prints data as YAML if that was chosen, and otherwise as one line of JSON. */
  public void data(JsonNode data) {
    if (format == OutputFormat.YAML || invocation.terminals().out()) {
      text(format == OutputFormat.YAML ? Yaml.text(data) : Json.text(data));
    } else {
      stream(data);
    }
  }

  /** A result may be tens of megabytes, so no copy of it is made. */
  private synchronized void stream(JsonNode data) {
    try {
      Json.write(data, invocation.out());
      write(invocation.out(), "\n");
    } catch (IOException e) {
      writeFailure = e;
    }
  }

  public void outcome(Outcome outcome, ResultText resultText) {
    if (format != OutputFormat.TEXT) {
      data(Envelope.of(outcome));
      return;
    }
    Outcome.Failure error = outcome.error();
    String text = error == null && invocation.terminals().out() ? "" : resultText.of(outcome);
    if (error == null && invocation.terminals().out()) {
      styled(new RichText(resultText, palette(), columns()).of(outcome));
    } else if (error == null || !error.message().equals(text)) {
      text(text);
    }
    if (error != null && (!outcome.result().isError() || error.message().equals(text))) {
      notice(error.message());
    }
  }

  /** The colours of standard output. */
  public Palette palette() {
    return Palette.of(invocation.environment(), invocation.terminals().out());
  }

  /** The width to fit listings to. Only the REPL and some shells tell it. */
  public int columns() {
    String columns = invocation.environment().getOrDefault("COLUMNS", "");
    return invocation.terminals().out() && columns.matches("[1-9]\\d{1,3}")
        ? Integer.parseInt(columns)
        : Integer.MAX_VALUE;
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
    styled(invocation.terminals().out() ? ControlCharacters.show(text) : text);
  }

  /** Like {@link #text}, for text that is already safe to show and may be in {@link #palette}. */
  public void styled(String text) {
    try {
      write(invocation.out(), text);
    } catch (IOException e) {
      writeFailure = e;
    }
  }

  /** To standard error. */
  public void notice(String message) {
    try {
      write(
          invocation.err(),
          "toolhost: "
              + (invocation.terminals().err() ? ControlCharacters.show(message) : message));
    } catch (IOException ignored) {
      // There is nowhere left to report it.
    }
  }

  /** False once a write to standard output has failed, as when its reader has gone. */
  public boolean isDelivering() {
    return writeFailure == null;
  }

  /** Throws if a result was lost, as on a full disk. A reader that stopped early lost nothing. */
  public void requireDelivered() throws ToolException {
    IOException failure = writeFailure;
    if (failure != null && !"Broken pipe".equals(failure.getMessage())) {
      throw ToolException.cannot("write to standard output", failure);
    }
  }

  private synchronized void write(OutputStream stream, String text) throws IOException {
    if (!text.isEmpty()) {
      stream.write((text.endsWith("\n") ? text : text + "\n").getBytes(UTF_8));
      stream.flush();
    }
  }
}
