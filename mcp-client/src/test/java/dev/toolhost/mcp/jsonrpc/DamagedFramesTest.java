package dev.toolhost.mcp.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Whatever comes first, a reader neither throws nor loses the sound message after it. */
class DamagedFramesTest {
  private static final Message PING =
      new Message.Request(new TextNode("last"), "ping", Json.object());
  private static final List<String> SOUND =
      List.of(
          "{\"jsonrpc\":\"2.0\",\"id\":1,\"result\":{\"a\":[1e9,\"雪\\u0041\",null]}}",
          "{\"jsonrpc\":\"2.0\",\"id\":\"a\",\"error\":{\"code\":-1,\"message\":\"m\"}}",
          "[{\"jsonrpc\":\"2.0\",\"method\":\"m\",\"params\":{}}]");

  private final Random random = new Random(5);

  @Test
  void lines() throws IOException {
    for (int run = 0; run < 3000; run++) {
      ByteArrayOutputStream bytes = damaged("");
      new LineWriter(bytes).write(PING);
      // Some lines are over this limit, and take the path that only scans for an id.
      LineReader reader = new LineReader(new ByteArrayInputStream(bytes.toByteArray()), 60);
      Message last = null;
      for (Message next = reader.next(); next != null; next = reader.next()) {
        last = next;
      }
      assertThat(last).as(bytes.toString(UTF_8)).isEqualTo(PING);
    }
  }

  @Test
  void events() throws IOException {
    for (int run = 0; run < 3000; run++) {
      ByteArrayOutputStream bytes = damaged("id: 1\r\nretry: 5\revent: message\ndata: ");
      bytes.writeBytes("id: end\n".getBytes(UTF_8));
      new EventWriter(bytes).write(PING);
      EventReader reader = new EventReader(new ByteArrayInputStream(bytes.toByteArray()));
      EventReader.Event last = null;
      for (EventReader.Event next = reader.next(); next != null; next = reader.next()) {
        last = next;
      }
      assertThat(last).as(bytes.toString(UTF_8)).isEqualTo(new EventReader.Data(PING));
      assertThat(reader.lastId()).contains("end");
    }
  }

  private ByteArrayOutputStream damaged(String fields) {
    byte[] frame = (fields + SOUND.get(random.nextInt(SOUND.size()))).getBytes(UTF_8);
    byte[] marks = "\0\r\n\"\\{}[]:,".getBytes(UTF_8);
    for (int changes = random.nextInt(5); changes > 0; changes--) {
      frame[random.nextInt(frame.length)] =
          random.nextBoolean() ? marks[random.nextInt(marks.length)] : (byte) random.nextInt();
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(frame, 0, random.nextBoolean() ? frame.length : random.nextInt(frame.length));
    bytes.writeBytes("\n\n\n".getBytes(UTF_8));
    return bytes;
  }
}
