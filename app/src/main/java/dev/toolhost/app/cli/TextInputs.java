package dev.toolhost.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.call.Failures;
import dev.toolhost.runtime.settings.Documents;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/** Reads the files, or the standard input, that a command line names. */
public final class TextInputs {
  private static final int MOST_MEBIBYTES = 64;

  private final Invocation invocation;
  private boolean inputTaken;

  public TextInputs(Invocation invocation) {
    this.invocation = invocation;
  }

  /**
   * Reads on another thread, since Ctrl-C's interrupt does not end a read of a pipe or terminal.
   */
  public static <T extends @Nullable Object> T interruptibly(Callable<T> read)
      throws IOException, ToolException {
    FutureTask<T> task = new FutureTask<>(read);
    DaemonThreads.start("toolhost-input", task);
    try {
      return task.get();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof IOException failure) {
        throw failure;
      }
      throw Failures.explain("toolhost", Objects.requireNonNull(e.getCause()));
    } catch (InterruptedException e) {
      throw Failures.explain("toolhost", e);
    }
  }

  /** The file that a name stands for. A shell leaves a {@code ~} after {@code @} as it is. */
  public Path resolve(String name) {
    String home = invocation.environment().getOrDefault("HOME", "");
    return invocation
        .directory()
        .resolve(
            name.startsWith("~/")
                ? (home.isEmpty() ? System.getProperty("user.home") : home) + name.substring(1)
                : name);
  }

  /** The UTF-8 text of a file; for {@code -}, of standard input. */
  public String read(String name) throws ToolException {
    String label = name.equals("-") ? "standard input" : name;
    try {
      byte[] bytes = name.equals("-") ? standardInput() : file(resolve(name));
      if (bytes.length > MOST_MEBIBYTES << 20) {
        throw Options.usage(
            label + " is larger than " + MOST_MEBIBYTES + " MiB, the limit for one input.");
      }
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw Options.usage(label + " is not UTF-8 text. Save it as UTF-8.");
    } catch (IOException e) {
      throw Options.usage("Cannot read " + label + ": " + ToolException.reason(e) + ".");
    }
  }

  private byte[] standardInput() throws IOException, ToolException {
    if (inputTaken) {
      throw Options.usage("Standard input can give only one value. Name a file for the others.");
    }
    inputTaken = true;
    return interruptibly(() -> pastTheLimit(invocation.in()));
  }

  /** It may be a pipe or a terminal too. */
  private static byte[] file(Path file) throws IOException, ToolException {
    return interruptibly(
        () -> {
          try (InputStream in = Files.newInputStream(file)) {
            return pastTheLimit(in);
          }
        });
  }

  /** Everything, or one byte too many. */
  private static byte[] pastTheLimit(InputStream in) throws IOException {
    return in.readNBytes((MOST_MEBIBYTES << 20) + 1);
  }

  /** The value of {@code --input}: an object as JSON or YAML, {@code @FILE}, or {@code -}. */
  public ObjectNode readObject(@Nullable String given) throws ToolException {
    if (given == null) {
      return Json.object();
    }
    String file = given.startsWith("@") ? given.substring(1) : given.equals("-") ? given : null;
    String text = file == null ? given : read(file);
    return parseObject(text, file == null || file.equals("-") ? "--input" : file);
  }

  /** An object as JSON or YAML. An error starts with the label. */
  public static ObjectNode parseObject(String text, String label) throws ToolException {
    JsonNode value;
    try {
      value = Documents.parse(text, label);
    } catch (ToolException e) {
      throw ToolException.invalidInput(e.getMessage());
    }
    if (value instanceof ObjectNode object) {
      return object;
    }
    throw ToolException.invalidInput(
        label + " must hold an object of named parameters, such as {\"file_path\": \"a.txt\"}.");
  }
}
