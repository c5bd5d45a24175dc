package dev.toolhost.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.settings.Documents;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Reads the files, or the standard input, that a command line names. */
public record TextInputs(Invocation invocation) {
  private static final int MOST_MEBIBYTES = 64;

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
    try (InputStream file = name.equals("-") ? null : Files.newInputStream(resolve(name))) {
      // Unwrapped, Java 17's FileInputStream seeks here, which a pipe refuses.
      byte[] bytes =
          (file == null ? new BufferedInputStream(invocation.in()) : file)
              .readNBytes((MOST_MEBIBYTES << 20) + 1);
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

  /** The value of {@code --input}: an object as JSON or YAML, {@code @FILE}, or {@code -}. */
  public ObjectNode readObject(@Nullable String given) throws ToolException {
    if (given == null) {
      return Json.object();
    }
    String file = given.startsWith("@") ? given.substring(1) : given.equals("-") ? given : null;
    String text = file == null ? given : read(file);
    String label = file == null || file.equals("-") ? "--input" : file;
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
