package dev.toolhost.app.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class JsonLinesTest {
  private static final List<String> GOOD =
      List.of("{\"a\":\"雪🙂\\n\"}", "[1,2]", "7", "\"" + "x".repeat(70_000) + "\"");
  private static final List<String> BAD = List.of("{\"a\":", "1 2", "]", "\0", "{\0\"\0");
  private static final List<String> BLANK = List.of("", " \t", Bom.MARK);

  @Test
  void generatedLinesGiveOneValueOrOneFaultEachHoweverTheyArrive() throws Exception {
    Random random = new Random(1);
    for (int round = 0; round < 100; round++) {
      StringBuilder text = new StringBuilder();
      List<String> expected = new ArrayList<>();
      for (int number = 1; number <= 10; number++) {
        List<String> kind = List.of(GOOD, BAD, BLANK).get(random.nextInt(3));
        String line = kind.get(random.nextInt(kind.size()));
        text.append(line)
            .append(List.of("\n", "\r\n", "").get(random.nextInt(number == 10 ? 3 : 2)));
        if (!kind.equals(BLANK)) {
          expected.add(kind.equals(GOOD) ? line : "Line " + number);
        }
      }
      assertThat(readAll(inPieces(text.toString(), random))).isEqualTo(expected);
    }
  }

  private static List<String> readAll(InputStream in) throws IOException {
    JsonLines lines = new JsonLines(in, () -> {});
    List<String> found = new ArrayList<>();
    while (true) {
      try {
        JsonNode value = lines.next();
        if (value == null) {
          return found;
        }
        found.add(Json.text(value));
      } catch (ToolException fault) {
        found.add(fault.getMessage().substring(0, fault.getMessage().indexOf(" is ")));
      }
    }
  }

  private static InputStream inPieces(String text, Random random) {
    return new ByteArrayInputStream(text.getBytes(UTF_8)) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(
            into, offset, Math.min(length, 1 + random.nextInt(random.nextBoolean() ? 4 : 100_000)));
      }
    };
  }
}
