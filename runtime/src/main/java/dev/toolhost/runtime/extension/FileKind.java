package dev.toolhost.runtime.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URLConnection;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A file's content: text where it is UTF-8, and otherwise a blob. */
final class FileKind implements ResourceKind {
  private static final int MAX_MEBIBYTES = 16;

  @Override
  public String key() {
    return "file";
  }

  @Override
  public List<String> options() {
    return List.of();
  }

  @Override
  public Reader reader(Declaration resource, List<String> variables) {
    return (path, values, context) -> read(path);
  }

  private static ObjectNode read(Path file) throws ToolException {
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      throw new ToolException("Cannot read " + file + ": it is not a regular file.");
    }
    byte[] bytes;
    try (InputStream in = Files.newInputStream(file)) {
      bytes = in.readNBytes((MAX_MEBIBYTES << 20) + 1);
    } catch (NoSuchFileException e) {
      // To a client this is an unknown resource, as a missing row is, and no fault of the server.
      throw ToolException.invalidInput(ToolException.cannot("read " + file, e).getMessage());
    } catch (IOException e) {
      throw ToolException.cannot("read " + file, e);
    }
    if (bytes.length > MAX_MEBIBYTES << 20) {
      throw new ToolException(
          file
              + " is over "
              + MAX_MEBIBYTES
              + " MiB, the limit for a resource. Page through it with Read.");
    }
    String text = text(bytes);
    String type = URLConnection.guessContentTypeFromName(String.valueOf(file.getFileName()));
    ObjectNode content =
        Json.object()
            .put(
                "mimeType",
                Objects.requireNonNullElse(
                    type, text == null ? "application/octet-stream" : "text/plain"));
    return text == null
        ? content.put("blob", Base64.getEncoder().encodeToString(bytes))
        : content.put("text", text);
  }

  private static @Nullable String text(byte[] bytes) {
    try {
      String text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
      return text.indexOf('\0') >= 0 ? null : Bom.strip(text);
    } catch (CharacterCodingException binary) {
      return null;
    }
  }
}
