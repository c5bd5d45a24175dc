package dev.toolhost.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** Reads a JSON value from each line that is not blank, as soon as that line is whole. */
final class JsonLines {
  private static final int MAX_MEBIBYTES = 32;
  private static final int BUFFER_BYTES = 1 << 16;
  private static final int LARGE_BYTES = 1 << 20;

  /** Parsed in place, since a copy of a long line is costly. */
  private static final class Bytes extends ByteArrayOutputStream {
    byte[] array() {
      return buf;
    }
  }

  private final InputStream in;
  private final Runnable makeRoom;
  private final byte[] buffer = new byte[BUFFER_BYTES];
  private int position;
  private int end;
  private long number;

  /** {@code makeRoom} runs before a large line is taken into memory. */
  JsonLines(InputStream in, Runnable makeRoom) {
    this.in = in;
    this.makeRoom = makeRoom;
  }

  /**
   * Null at the end of the input.
   *
   * @throws ToolException for a bad line, after which the next can be read
   */
  @Nullable JsonNode next() throws IOException, ToolException {
    while (hasMore()) {
      number++;
      JsonNode value = parse(line());
      if (!value.isMissingNode()) {
        return value;
      }
    }
    return null;
  }

  private boolean hasMore() throws IOException {
    if (position == end) {
      position = 0;
      end = in.read(buffer);
    }
    return end > 0;
  }

  private Bytes line() throws IOException, ToolException {
    Bytes line = new Bytes();
    long length = 0;
    for (boolean whole = false; !whole && hasMore(); ) {
      int stop = position;
      while (stop < end && buffer[stop] != '\n') {
        stop++;
      }
      if (length < LARGE_BYTES && length + stop - position >= LARGE_BYTES) {
        makeRoom.run();
      }
      length += stop - position;
      if (length <= MAX_MEBIBYTES << 20) {
        line.write(buffer, position, stop - position);
      }
      whole = stop < end;
      position = whole ? stop + 1 : end;
    }
    if (length > MAX_MEBIBYTES << 20) {
      throw fault("is over " + MAX_MEBIBYTES + " MiB, the limit for one line.");
    }
    return line;
  }

  private JsonNode parse(Bytes line) throws ToolException {
    for (int i = 0; i < Math.min(line.size(), 4); i++) {
      if (line.array()[i] == 0) {
        throw fault("is not UTF-8 text. Save the input as UTF-8.");
      }
    }
    try {
      // Jackson takes a byte order mark only where something follows it.
      return line.size() == 3 && line.toString(UTF_8).equals(Bom.MARK)
          ? Json.parse("")
          : Json.parse(line.array(), 0, line.size());
    } catch (OutOfMemoryError e) {
      throw fault("is too large for the memory that Java has. Send less in one line.");
    } catch (IOException e) {
      String reason =
          e instanceof JsonProcessingException json
              ? json.getOriginalMessage()
              : ToolException.reason(e);
      throw fault(
          "is not JSON: "
              + reason.replaceFirst("(?s) \\((start marker|for \\w+ starting) at .*", "")
              + ". Put each call on one line, in UTF-8.");
    }
  }

  private ToolException fault(String problem) {
    return Options.usage("Line " + number + " " + problem);
  }
}
