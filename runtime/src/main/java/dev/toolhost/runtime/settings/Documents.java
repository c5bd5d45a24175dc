package dev.toolhost.runtime.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads JSON, with comments and trailing commas, and YAML. A document with no value gives a missing
 * node. Failures are of kind {@link ErrorKind#SETTINGS}. A repeated key is one, since either value
 * could matter.
 */
public final class Documents {
  private static final int MAX_MEBIBYTES = 32;

  private Documents() {}

  /** Goes by the file's extension, and by {@link #parse} where that says nothing. */
  public static JsonNode read(Path file) throws ToolException {
    return parse(text(bytes(file), file), file);
  }

  /**
   * Reads JSON, or YAML if the text is not JSON. Text that opens with a brace and a double quote is
   * only ever JSON: YAML would accept its mistakes, and turn a line break in a string into a space.
   */
  public static JsonNode parse(String text, String label) throws ToolException {
    String body = Bom.strip(text);
    try {
      return JsonDocument.parse(body, label);
    } catch (ToolException notJson) {
      String start = body.stripLeading();
      if (start.startsWith("{") && start.substring(1).stripLeading().startsWith("\"")) {
        throw notJson;
      }
      try {
        return YamlDocument.parse(body, label);
      } catch (ToolException notYaml) {
        throw start.startsWith("{") || start.startsWith("[") || start.startsWith("/")
            ? notJson
            : notYaml;
      }
    }
  }

  static JsonNode parse(String text, Path file) throws ToolException {
    String label = file.toString();
    if (isYaml(file)) {
      return YamlDocument.parse(Bom.strip(text), label);
    }
    return label.endsWith(".json")
        ? JsonDocument.parse(Bom.strip(text), label)
        : parse(text, label);
  }

  /** A list's items. A lone value counts as a list of one, and null or nothing as an empty one. */
  public static Iterable<JsonNode> items(JsonNode value) {
    return value.isArray() || value.isMissingNode() || value.isNull() ? value : List.of(value);
  }

  static boolean isYaml(Path file) {
    return file.toString().endsWith(".yaml") || file.toString().endsWith(".yml");
  }

  static byte[] bytes(Path file) throws ToolException {
    // A pipe could block, and would be empty when settings are next reloaded.
    if (!Files.isRegularFile(file) && Files.exists(file)) {
      throw new ToolException(
          ErrorKind.SETTINGS, "Cannot read " + file + ": it is not a regular file.");
    }
    try {
      if (Files.size(file) > MAX_MEBIBYTES << 20) {
        throw new ToolException(
            ErrorKind.SETTINGS, "Cannot read " + file + ": it is over " + MAX_MEBIBYTES + " MiB.");
      }
      return Files.readAllBytes(file);
    } catch (IOException e) {
      throw failure("read " + file, e);
    }
  }

  static String text(byte[] bytes, Path file) throws ToolException {
    try {
      return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    } catch (CharacterCodingException e) {
      throw new ToolException(
          ErrorKind.SETTINGS, file + " is not UTF-8 text. Save it as UTF-8.", e);
    }
  }

  static ToolException failure(String action, IOException cause) {
    return new ToolException(
        ErrorKind.SETTINGS, ToolException.cannot(action, cause).getMessage(), cause);
  }

  static ToolException error(String label, int line, int column, String problem) {
    return new ToolException(
        ErrorKind.SETTINGS, position(label, line, column) + ": " + printable(problem));
  }

  /** For text from a project that may not be trusted, on its way to a terminal. */
  static String printable(String text) {
    return text.replaceAll("[\\p{Cc}\\p{Cf}]", "?");
  }

  static String position(String label, int line, int column) {
    return label + ", line " + line + ", column " + column;
  }

  static String repeatedKey(String key) {
    return "the key \"" + key + "\" appears twice. Merge the two into one.";
  }
}
