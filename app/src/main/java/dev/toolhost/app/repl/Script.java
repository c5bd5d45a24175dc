package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Bom;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.TextInputs;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.call.Outcome;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs the statements on standard input, with no banner or prompt. */
record Script(CommandContext context) implements Surface {
  /** Goes on after a failure, as a shell does, and gives the first failure's exit code. */
  int run() throws ToolException, InterruptedException {
    Interpreter interpreter = new Interpreter(context, context.openSession("repl"), this);
    BufferedReader lines =
        new BufferedReader(new InputStreamReader(context.invocation().in(), UTF_8.newDecoder()));
    int firstFailure = 0;
    try {
      while (!interpreter.isFinished()) {
        String text =
            lines.ready()
                ? nextStatement(lines)
                : TextInputs.interruptibly(() -> nextStatement(lines));
        if (text == null) {
          break;
        }
        int exitCode = interpreter.run(text);
        if (Thread.interrupted()) {
          return ErrorKind.CANCELLED.exitCode();
        }
        firstFailure = firstFailure == 0 ? exitCode : firstFailure;
      }
    } catch (CharacterCodingException e) {
      throw Options.usage("The script is not UTF-8. Save it as UTF-8.");
    } catch (IOException e) {
      throw ToolException.cannot("read standard input", e);
    }
    return firstFailure;
  }

  private static @Nullable String nextStatement(BufferedReader lines) throws IOException {
    String first = lines.readLine();
    if (first == null) {
      return null;
    }
    StringBuilder text = new StringBuilder(Bom.strip(first));
    try {
      new Lexer(text, 0, () -> addLine(lines, text)).statement();
    } catch (UncheckedIOException e) {
      throw e.getCause();
    }
    return text.toString();
  }

  private static boolean addLine(BufferedReader lines, StringBuilder text) {
    try {
      String line = lines.readLine();
      if (line != null) {
        text.append('\n').append(line);
      }
      return line != null;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Invocation invocation(List<String> arguments, Path directory) {
    Invocation outer = context.invocation();
    return new Invocation(
        arguments,
        directory,
        outer.environment(),
        Surface.noInput(),
        outer.out(),
        outer.err(),
        outer.terminals(),
        outer.keyboard());
  }

  @Override
  public void report(Outcome outcome) throws ToolException {
    context.report(outcome);
  }

  @Override
  public void fail(ToolException failure) {
    context.printer().failure("", failure);
  }
}
