package dev.toolhost.tools.database;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Output;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;

/**
 * Collects rows as a JSON object on each line. Once they pass a limit they stream to the output,
 * from the middle of a value if need be.
 */
final class JsonLines extends Writer {
  private static final int BATCH_CHARS = 16_384;

  private final StringBuilder held = new StringBuilder();
  private final Output output;
  private final int limitChars;

  /** Making one costs more than a row does. */
  private final JsonGenerator generator;

  private long length;

  JsonLines(Output output, int limitChars) {
    this.output = output;
    this.limitChars = limitChars;
    try {
      generator = Json.FACTORY.createGenerator(this).setRootValueSeparator(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void add(ObjectNode row) {
    try {
      Json.write(row, generator);
      generator.writeRaw('\n');
      generator.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The characters in all the rows so far. */
  long length() {
    return length;
  }

  /** What has not gone to the output. */
  String held() {
    return held.toString();
  }

  @Override
  public void write(char[] chars, int offset, int count) {
    held.append(chars, offset, count);
    length += count;
    if (length > limitChars
        && held.length() > BATCH_CHARS
        && !Character.isHighSurrogate(held.charAt(held.length() - 1))) {
      output.append(held());
      held.setLength(0);
    }
  }

  @Override
  public void flush() {}

  @Override
  public void close() {}
}
