package dev.toolhost.mcp.jsonrpc;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.client.MockServer;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FramingTest {
  private static final Message PING = new Message.Request(new TextNode("a"), "ping", Json.object());

  @Test
  void messagesSurviveBothFramingsHoweverTheBytesArrive() throws IOException {
    Random random = new Random(7);
    List<Message> sent = new ArrayList<>();
    ByteArrayOutputStream lines = new ByteArrayOutputStream();
    ByteArrayOutputStream events = new ByteArrayOutputStream();
    for (int i = 0; i < 60; i++) {
      Message message =
          new Message.Response(
              new TextNode("n" + i),
              new TextNode("雪\n\"🙂".repeat(random.nextInt(1 << random.nextInt(15)))));
      sent.add(message);
      new LineWriter(lines).write(message);
      events.writeBytes(("id: e" + i + "\n").getBytes(UTF_8));
      new EventWriter(events).write(message);
      new EventWriter(events).keepAlive();
    }
    LineReader lineReader = new LineReader(inPieces(lines.toByteArray(), random));
    EventReader eventReader = new EventReader(inPieces(events.toByteArray(), random));
    for (Message message : sent) {
      assertThat(lineReader.next()).isEqualTo(message);
      assertThat(eventReader.next()).isEqualTo(new EventReader.Data(message));
    }
    assertThat(lineReader.next()).isNull();
    assertThat(eventReader.next()).isNull();
    assertThat(eventReader.lastId()).contains("e59");
  }

  @ParameterizedTest
  @ValueSource(strings = {"\n", "\r\n", "\r"})
  void eventsTakeEveryLineEndingAndDropAnUnfinishedOne(String ending) throws IOException {
    String text =
        "\uFEFFid: 1|retry: 250|data:||event: other|data: 1||data:{'jsonrpc':'2.0','id':'a',|data: 'method':'ping'}||id: 2|data: {";
    EventReader reader = new EventReader(stream(text.replace("|", ending)));
    assertThat(reader.next()).isEqualTo(new EventReader.Data(PING));
    assertThat(reader.next()).isNull();
    assertThat(reader.lastId()).contains("1");
    assertThat(reader.retry()).contains(Duration.ofMillis(250));
  }

  @Test
  void oversizedLineKeepsItsIdAndTheNextLineIsRead() throws IOException {
    String large =
        "{'result':{'id':1,'text':'\\'id\\':2," + "x".repeat(200_000) + "'}, 'id' : 42}\r\n\r\n";
    LineReader reader =
        new LineReader(
            new SequenceInputStream(stream(large), new ByteArrayInputStream(PING.toBytes())),
            100_000);
    Message.Invalid invalid = (Message.Invalid) reader.next();
    assertThat(invalid.id().asInt()).isEqualTo(42);
    assertThat(invalid.isReply()).isTrue();
    assertThat(invalid.error().message()).contains("limit of 100000 bytes");
    assertThat(reader.next()).isEqualTo(PING);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "booting...|-32700|null",
        "[]|-32600|null",
        "{'id':3}|-32600|3",
        "{'id':3,'method':'m'}|-32600|3",
        "{'jsonrpc':'2.0','id':null,'method':'m'}|-32600|null",
        "{'jsonrpc':'2.0','id':3,'method':'m','params':[]}|-32600|3",
        "{'id':3,'result':NaN}|-32700|3"
      })
  void badInputBecomesTheErrorThatItDeserves(String line, int code, String id) throws IOException {
    JsonNode reply = Message.read(stream(line)).toJson();
    assertThat(reply.at("/error/code").asInt()).isEqualTo(code);
    assertThat(reply.path("id").asText()).isEqualTo(id);
  }

  @Test
  void batchPastTheLimitIsOneError() throws IOException {
    assertThat(Message.read(stream("[" + "1,".repeat(9_999) + "1]")))
        .isInstanceOf(Message.Batch.class);
    assertThat(
            Message.read(stream("[" + "1,".repeat(10_000) + "1]"))
                .toJson()
                .at("/error/message")
                .asText())
        .contains("at most 10000");
  }

  @Test
  void batchIsReadAsItsMessages() throws IOException {
    Message batch = new Message.Batch(List.of(PING, new Message.Notification("n", Json.object())));
    assertThat(Message.read(new ByteArrayInputStream(batch.toBytes()))).isEqualTo(batch);
  }

  @ParameterizedTest
  @ValueSource(strings = {"", "\uFEFF"})
  void longStringsReadInPiecesGiveTheSameTree(String start) throws IOException {
    Random random = new Random(11);
    List<String> parts = List.of("x", "ü", "雪", "🙂", "\\n", "\\\\", "\\\"", "\\ud83d\\ude42");
    StringBuilder text = new StringBuilder();
    while (text.length() < 1_000_000) {
      text.append(parts.get(random.nextInt(parts.size())));
    }
    String json =
        "{\"a\": \"%1$s\",\"n\":[1.10,12345678901234567890,\"\",\"%1$s\"]}".formatted(text);
    byte[] bytes = ("pad" + start + json).getBytes(UTF_8);
    assertThat(
            Json.text(LongStrings.parse(bytes, 3, bytes.length - 3))
                .equals(Json.text(Json.parse(json))))
        .isTrue();
    assertThatIOException().isThrownBy(() -> LongStrings.parse(bytes, 3, bytes.length / 3));
    bytes[bytes.length / 3] = 0;
    assertThatIOException().isThrownBy(() -> LongStrings.parse(bytes, 3, bytes.length - 3));
  }

  /** Reads a message of 50 MB, and prints how long its text is. */
  public static final class SmallHeap {
    private SmallHeap() {}

    public static void main(String[] arguments) throws IOException {
      Message message = new LineReader(System.in).next();
      System.out.println(
          message instanceof Message.Response response
              ? response.result().asText().length()
              : message);
    }
  }

  @Test
  void fiftyMegabytesAreReadInASmallHeap() throws IOException {
    List<String> command = MockServer.command(System.getProperty("java.class.path"));
    command.set(command.size() - 1, SmallHeap.class.getName());
    command.add(1, "-Xmx200m");
    Process reader = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream out = reader.getOutputStream()) {
      new LineWriter(out)
          .write(
              new Message.Response(PING.toJson().path("id"), new TextNode("x".repeat(50_000_000))));
    }
    assertThat(reader.inputReader().readLine()).isEqualTo("50000000");
  }

  private static InputStream stream(String text) {
    return new ByteArrayInputStream(text.replace('\'', '"').getBytes(UTF_8));
  }

  private static InputStream inPieces(byte[] bytes, Random random) {
    return new ByteArrayInputStream(bytes) {
      @Override
      public int read(byte[] buffer, int offset, int length) {
        return super.read(
            buffer, offset, Math.min(length, 1 + random.nextInt(1 << random.nextInt(17))));
      }
    };
  }
}
