package dev.toolhost.tools.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.toolhost.api.Json;
import dev.toolhost.tools.text.Encoding;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A JSON value, held as its place in a file's bytes, so that large outputs are never decoded. */
final class JsonSpan {
  /** An object's entry, which starts at its name's opening quote. */
  record Member(String name, int start, JsonSpan value) {}

  private static final int MAX_CHILDREN = 500_000;
  private static final int MAX_SCALAR_BYTES = 1_000;
  private static final int UNICODE_ESCAPE_BYTES = 6;

  private final byte[] bytes;
  private final int start;
  private final int end;

  private JsonSpan(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.start = start;
    this.end = end;
  }

  /** The document's one value. Its syntax is checked when its children are first listed. */
  static JsonSpan document(byte[] bytes) {
    int start = Encoding.textStart(bytes);
    int end = skipSpaceBack(bytes, bytes.length);
    while (start < end && isSpace(bytes[start])) {
      start++;
    }
    return new JsonSpan(bytes, start, end);
  }

  int start() {
    return start;
  }

  int end() {
    return end;
  }

  int size() {
    return end - start;
  }

  boolean isObject() {
    // A NUL after the brace would have the parser guess at UTF-16, and lose its byte offsets.
    return size() > 1 && bytes[start] == '{' && bytes[start + 1] != 0;
  }

  boolean isArray() {
    return size() > 1 && bytes[start] == '[';
  }

  /** An object's entries, or an array's items with empty names; nothing for a scalar. */
  List<Member> children() throws IOException {
    List<Member> children = new ArrayList<>();
    if (!isObject() && !isArray()) {
      return children;
    }
    try (JsonParser parser = parser()) {
      parser.nextToken();
      JsonToken token = parser.nextToken();
      while (!token.isStructEnd()) {
        if (children.size() == MAX_CHILDREN) {
          throw new IOException("it has a list of over " + MAX_CHILDREN + " entries");
        }
        int memberStart = position(parser);
        String name = "";
        if (token == JsonToken.FIELD_NAME) {
          name = parser.currentName();
          parser.nextToken();
        }
        int valueStart = position(parser);
        token = parser.skipChildren().nextToken();
        int valueEnd = skipSpaceBack(bytes, position(parser));
        if (!token.isStructEnd()) {
          valueEnd = skipSpaceBack(bytes, valueEnd - 1);
        }
        children.add(new Member(name, memberStart, new JsonSpan(bytes, valueStart, valueEnd)));
      }
      if (parser.nextToken() != null) {
        throw new JsonParseException(parser, "More text follows the end of the JSON");
      }
    }
    return children;
  }

  /** An object's values by name, in order. Of two with one name the last counts, as in Jupyter. */
  Map<String, JsonSpan> fields() throws IOException {
    return byName(isObject() ? children() : List.of());
  }

  static Map<String, JsonSpan> byName(List<Member> members) {
    Map<String, JsonSpan> fields = new LinkedHashMap<>();
    for (Member member : members) {
      fields.put(member.name(), member.value());
    }
    return fields;
  }

  /** A short string or a number as text; empty for anything else. */
  static String scalar(@Nullable JsonSpan value) throws IOException {
    if (value == null || value.size() > MAX_SCALAR_BYTES) {
      return "";
    }
    try (JsonParser parser = value.parser()) {
      parser.nextToken();
      return parser.getValueAsString("");
    }
  }

  /** A string, or a list of them joined. What lies past {@code maxBytes} is noted and left out. */
  String text(int maxBytes, String joiner) throws IOException {
    if (size() <= maxBytes) {
      return strings(joiner, new StringBuilder()).toString();
    }
    int cut = boundaryAtOrBefore(start + maxBytes);
    // The quote closes a string that was cut, or else opens one at which the parser stops.
    byte[] head = Arrays.copyOfRange(bytes, start, cut + 1);
    head[cut - start] = '"';
    StringBuilder text = new StringBuilder();
    try {
      new JsonSpan(head, 0, head.length).strings(joiner, text);
    } catch (JsonParseException endOfHead) {
      // A list that was cut is never closed. The whole was checked when its parent was listed.
    }
    if (!text.isEmpty() && Character.isHighSurrogate(text.charAt(text.length() - 1))) {
      text.setLength(text.length() - 1);
    }
    return text + "[" + (end - cut) + " more bytes not shown]";
  }

  private StringBuilder strings(String joiner, StringBuilder text) throws IOException {
    try (JsonParser parser = parser()) {
      String between = "";
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_STRING) {
          text.append(between).append(parser.getText());
          between = joiner;
        }
      }
    }
    return text;
  }

  /** A position that is inside neither an escape nor a character. */
  private int boundaryAtOrBefore(int limit) {
    int boundary = start;
    for (int next = start; next <= limit; ) {
      if ((bytes[next] & 0xC0) != 0x80) {
        boundary = next;
      }
      next += bytes[next] != '\\' ? 1 : bytes[next + 1] == 'u' ? UNICODE_ESCAPE_BYTES : 2;
    }
    return boundary;
  }

  /** Any range of the document. */
  ByteBuffer slice(int from, int to) {
    return ByteBuffer.wrap(bytes, from, to - from);
  }

  /** The white space that ends at this position of the document. */
  String spaceBefore(int position) {
    int from = skipSpaceBack(bytes, position);
    return new String(bytes, from, position - from, UTF_8);
  }

  private JsonParser parser() throws IOException {
    // Python writes NaN and Infinity into outputs.
    return Json.FACTORY
        .createParser(bytes, start, size())
        .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS.mappedFeature());
  }

  private int position(JsonParser parser) {
    return start + (int) parser.currentTokenLocation().getByteOffset();
  }

  private static int skipSpaceBack(byte[] bytes, int position) {
    int from = position;
    while (from > 0 && isSpace(bytes[from - 1])) {
      from--;
    }
    return from;
  }

  private static boolean isSpace(byte value) {
    return value == ' ' || value == '\n' || value == '\r' || value == '\t';
  }
}
