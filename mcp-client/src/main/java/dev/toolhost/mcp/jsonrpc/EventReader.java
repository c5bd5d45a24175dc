package dev.toolhost.mcp.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Bom;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads server-sent events in bounded memory. For one thread. */
public final class EventReader {
  /** What MCP sends as an event. */
  public sealed interface Event {}

  /** A {@code message} event. */
  public record Data(Message message) implements Event {}

  /** The old HTTP+SSE transport's first event: where to post. */
  public record Endpoint(String uri) implements Event {}

  private static final int MAX_FIELD = 8192;
  private static final byte[] NEWLINE = {'\n'};

  private final InputStream in;
  private final byte[] buffer = new byte[16_384];
  private final MessageBuffer data = new MessageBuffer(Message.MAX_BYTES);
  private final ByteArrayOutputStream dataStart = new ByteArrayOutputStream();
  private final ByteArrayOutputStream field = new ByteArrayOutputStream();
  private int position;
  private int end;
  private boolean afterReturn;
  private String type = "";
  private @Nullable String nextId;
  private @Nullable String lastId;
  private @Nullable Duration retry;

  public EventReader(InputStream in) {
    this.in = in;
  }

  /** The id of the last whole event that had one. */
  public Optional<String> lastId() {
    return Optional.ofNullable(lastId).filter(id -> !id.isEmpty());
  }

  /** How long the server asked its client to wait before reconnecting. */
  public Optional<Duration> retry() {
    return Optional.ofNullable(retry);
  }

  /** The next event that has data, or null at the end of the stream. */
  public @Nullable Event next() throws IOException {
    while (peek() >= 0) {
      if (afterReturn && peek() == '\n') {
        position++;
        afterReturn = false;
        continue;
      }
      Event event = null;
      if (isLineEnd(peek())) {
        event = dispatch();
      } else {
        readField();
      }
      if (peek() >= 0) {
        afterReturn = buffer[position++] == '\r';
      }
      if (event != null) {
        return event;
      }
    }
    return null;
  }

  private @Nullable Event dispatch() {
    lastId = nextId;
    String name = type;
    String start = dataStart.toString(UTF_8).strip();
    Message message = data.isEmpty() ? null : data.take();
    type = "";
    dataStart.reset();
    if (message == null || start.isEmpty()) {
      return null;
    }
    if (name.equals("endpoint")) {
      return new Endpoint(start);
    }
    return name.isEmpty() || name.equals("message") ? new Data(message) : null;
  }

  private void readField() throws IOException {
    String name = readText(':');
    if (peek() == ':') {
      position++;
      position += peek() == ' ' ? 1 : 0;
    }
    // The stream may begin with a byte order mark.
    switch (Bom.strip(name)) {
      case "data" -> readData();
      case "event" -> type = readText('\n');
      case "id" -> nextId = readText('\n');
      case "retry" -> {
        String millis = readText('\n');
        if (millis.matches("[0-9]{1,9}")) {
          retry = Duration.ofMillis(Long.parseLong(millis));
        }
      }
      default -> readText('\n');
    }
  }

  private void readData() throws IOException {
    if (!data.isEmpty()) {
      data.append(NEWLINE, 0, 1);
    }
    while (peek() >= 0 && !isLineEnd(peek())) {
      int start = position;
      while (position < end && !isLineEnd(buffer[position])) {
        position++;
      }
      data.append(buffer, start, position - start);
      dataStart.write(buffer, start, Math.min(position - start, MAX_FIELD - dataStart.size()));
    }
  }

  private String readText(char stop) throws IOException {
    field.reset();
    for (int b = peek(); b >= 0 && b != stop && !isLineEnd(b); b = peek()) {
      if (field.size() < MAX_FIELD) {
        field.write(b);
      }
      position++;
    }
    return field.toString(UTF_8);
  }

  private int peek() throws IOException {
    if (position == end) {
      position = 0;
      end = Math.max(0, in.read(buffer));
    }
    return position < end ? buffer[position] & 0xff : -1;
  }

  private static boolean isLineEnd(int b) {
    return b == '\n' || b == '\r';
  }
}
