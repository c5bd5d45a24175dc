package dev.toolhost.runtime.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Reads the audit log, oldest first, a line at a time. Each read goes on from where the last one
 * stopped.
 */
public final class AuditReader {
  private static final Duration FOLLOW_PAUSE = Duration.ofMillis(100);
  private static final String RECORD_START = "{\"version\":" + AuditLog.VERSION + ",\"time\":";
  private static final int LONGEST_LINE = 8 << 20;

  private final Segments segments;
  private final AuditFilter filter;
  private final Map<Long, Long> positions = new HashMap<>();
  private int damagedLines;

  public AuditReader(Path toolhostHome, AuditFilter filter) {
    this.segments = Segments.under(toolhostHome);
    this.filter = filter;
  }

  /**
   * Passes on the matching records that it has not passed on before. Their text may hold control
   * characters.
   */
  public void read(Consumer<JsonNode> records) throws ToolException {
    List<Long> numbers = segments.numbers();
    positions.keySet().retainAll(numbers);
    if (Files.exists(segments.folder()) && !Files.isReadable(segments.folder())) {
      throw ToolException.cannot(
          "read " + segments.folder(), new AccessDeniedException(segments.folder().toString()));
    }
    for (long number : numbers) {
      Path file = segments.file(number);
      try {
        positions.put(number, readFrom(file, positions.getOrDefault(number, 0L), records));
      } catch (IOException e) {
        // Otherwise a writer has just retired it.
        if (Files.exists(file)) {
          throw ToolException.cannot("read " + file, e);
        }
      }
    }
  }

  /** Reads, and goes on reading as records arrive, for as long as they are wanted. */
  public void follow(Consumer<JsonNode> records, BooleanSupplier wanted)
      throws ToolException, InterruptedException {
    for (read(records); wanted.getAsBoolean(); read(records)) {
      Thread.sleep(FOLLOW_PAUSE.toMillis());
    }
  }

  /** Lines so far that were not a whole record, as after a full disk. */
  public int damagedLines() {
    return damagedLines;
  }

  /** Returns the position after the last whole line. */
  private long readFrom(Path file, long from, Consumer<JsonNode> records) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(file.toFile(), "r")) {
      long done = in.length() < from ? 0 : from;
      in.seek(done);
      ByteArrayOutputStream line = new ByteArrayOutputStream();
      byte[] buffer = new byte[1 << 16];
      for (int count = in.read(buffer); count > 0; count = in.read(buffer)) {
        long bufferStart = in.getFilePointer() - count;
        int start = 0;
        for (int i = 0; i < count; i++) {
          if (buffer[i] == '\n') {
            line.write(buffer, start, i - start);
            deliver(line.toString(UTF_8), records);
            line.reset();
            start = i + 1;
            done = bufferStart + start;
          }
        }
        line.write(buffer, start, line.size() < LONGEST_LINE ? count - start : 0);
      }
      return done;
    }
  }

  private void deliver(String line, Consumer<JsonNode> records) {
    JsonNode record = parse(line);
    if (record == null) {
      damagedLines++;
      // The record after a torn one shares its line.
      record = parse(line.substring(Math.max(0, line.lastIndexOf(RECORD_START))));
    }
    if (record != null && filter.accepts(record)) {
      records.accept(record);
    }
  }

  private static @Nullable JsonNode parse(String line) {
    try {
      return Json.parse(line) instanceof ObjectNode record ? record : null;
    } catch (JsonProcessingException e) {
      return null;
    }
  }
}
