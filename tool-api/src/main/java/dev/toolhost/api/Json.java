package dev.toolhost.api;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.PrettyPrinter;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The one JSON configuration: numbers keep every digit, and nesting is bounded. */
public final class Json {
  /** The deepest nesting that is read. */
  public static final int MAX_DEPTH = 200;

  /** Makes streaming parsers and generators, without the start-up cost of {@link #mapper()}. */
  public static final JsonFactory FACTORY =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNestingDepth(MAX_DEPTH)
                  .maxStringLength(Integer.MAX_VALUE)
                  .build())
          .streamWriteConstraints(
              StreamWriteConstraints.builder().maxNestingDepth(2 * MAX_DEPTH).build())
          .build();

  private static final class Lazy {
    static final ObjectMapper MAPPER =
        JsonMapper.builder(FACTORY.copy())
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .defaultPropertyInclusion(
                JsonInclude.Value.construct(
                    JsonInclude.Include.NON_NULL, JsonInclude.Include.ALWAYS))
            .build();
  }

  private Json() {}

  /** Shared; do not reconfigure it. Slow to make, so prefer the other methods on start-up paths. */
  public static ObjectMapper mapper() {
    return Lazy.MAPPER;
  }

  public static ObjectNode object() {
    return JsonNodeFactory.instance.objectNode();
  }

  public static ArrayNode array() {
    return JsonNodeFactory.instance.arrayNode();
  }

  /** Parses exactly one value. Blank text gives a missing node. */
  public static JsonNode parse(String text) throws JsonProcessingException {
    try (JsonParser parser = FACTORY.createParser(text)) {
      return JsonTrees.readWhole(parser);
    } catch (JsonProcessingException e) {
      throw e;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Parses exactly one value. Blank input gives a missing node. */
  public static JsonNode parse(byte[] bytes, int offset, int length) throws IOException {
    try (JsonParser parser = FACTORY.createParser(bytes, offset, length)) {
      return JsonTrees.readWhole(parser);
    }
  }

  /** Parses exactly one value, from a parser that is set up for another dialect. */
  public static JsonNode parse(JsonParser parser) throws IOException {
    return JsonTrees.readWhole(parser);
  }

  public static JsonNode toTree(Object value) {
    return value instanceof JsonNode tree ? tree : mapper().valueToTree(value);
  }

  /** On one line. */
  public static String text(JsonNode value) {
    return written(value, null);
  }

  /** On one line, in UTF-8. */
  public static byte[] bytes(JsonNode value) {
    ByteArrayBuilder bytes = new ByteArrayBuilder();
    try {
      write(value, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** On one line, in UTF-8, without a copy in memory. The stream stays open. */
  public static void write(JsonNode value, OutputStream out) throws IOException {
    try (JsonGenerator generator = FACTORY.createGenerator(out)) {
      JsonTrees.write(value, generator.disable(JsonGenerator.Feature.AUTO_CLOSE_TARGET));
    }
  }

  /** For many values on one generator, which is neither flushed nor closed. */
  public static void write(JsonNode value, JsonGenerator generator) throws IOException {
    JsonTrees.write(value, generator);
  }

  /** Indented by two spaces, for people. */
  public static String pretty(JsonNode value) {
    DefaultPrettyPrinter printer =
        new DefaultPrettyPrinter(
            Separators.createDefaultInstance()
                .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                .withObjectEmptySeparator("")
                .withArrayEmptySeparator(""));
    return written(value, printer.withArrayIndenter(DefaultIndenter.SYSTEM_LINEFEED_INSTANCE));
  }

  private static String written(JsonNode value, @Nullable PrettyPrinter printer) {
    StringWriter text = new StringWriter();
    try (JsonGenerator generator = FACTORY.createGenerator(text)) {
      JsonTrees.write(value, generator.setPrettyPrinter(printer));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
