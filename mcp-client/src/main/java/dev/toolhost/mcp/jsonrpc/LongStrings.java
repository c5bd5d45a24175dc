package dev.toolhost.mcp.jsonrpc;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads a long string in pieces and joins them once. Read whole, it passes through buffers that
 * together take four times its size, and one such string is what most large messages hold.
 */
final class LongStrings extends JsonParserDelegate {
  /** The size in bytes from which a message is worth reading this way. */
  static final int LONG = 4 << 20;

  private static final int PIECE = 1 << 16;
  private final byte[] bytes;
  private final int offset;
  private final int end;

  private LongStrings(byte[] bytes, int offset, int length) throws IOException {
    super(Json.FACTORY.createParser(bytes, offset, length));
    this.bytes = bytes;
    this.offset = offset;
    this.end = offset + length;
  }

  /** Gives the same tree as {@link Json#parse}. */
  static JsonNode parse(byte[] bytes, int offset, int length) throws IOException {
    try (JsonParser parser = new LongStrings(bytes, offset, length)) {
      JsonNode json = Json.mapper().readTree(parser);
      return json == null ? JsonNodeFactory.instance.missingNode() : json;
    }
  }

  /** A string that the parser itself is never asked for is skipped, and takes it no memory. */
  @Override
  public String getText() throws IOException {
    if (!hasToken(JsonToken.VALUE_STRING)) {
      return super.getText();
    }
    int start = offset + (int) currentTokenLocation().getByteOffset() + 1;
    int stop = endOfPiece(start);
    if (isClosing(stop)) {
      return super.getText();
    }
    List<String> pieces = new ArrayList<>(List.of(decode(start, stop)));
    while (!isClosing(stop)) {
      start = stop;
      stop = endOfPiece(start);
      pieces.add(decode(start, stop));
    }
    return String.join("", pieces);
  }

  private boolean isClosing(int index) {
    return index >= end || bytes[index] == '"';
  }

  /** Never inside an escape or a UTF-8 sequence. */
  private int endOfPiece(int start) {
    int index = start;
    while (!isClosing(index) && (index - start < PIECE || (bytes[index] & 0xc0) == 0x80)) {
      if (bytes[index] == '\\' && index + 1 < end) {
        index += bytes[index + 1] == 'u' ? 6 : 2;
      } else {
        index++;
      }
    }
    return Math.min(index, end);
  }

  private String decode(int start, int stop) throws IOException {
    byte[] quoted = new byte[stop - start + 2];
    System.arraycopy(bytes, start, quoted, 1, stop - start);
    quoted[0] = '"';
    quoted[quoted.length - 1] = '"';
    return Json.parse(quoted, 0, quoted.length).asText();
  }
}
