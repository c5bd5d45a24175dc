package dev.toolhost.tools.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A result's rows as JSON objects, in which every value keeps its type and its digits. */
public final class Rows {
  private static final long MAX_ROW_CHARS = 32 << 20;

  /** JSON has no infinity. Like SQLite's own JSON, this writes a number that overflows to it. */
  private static final BigDecimal INFINITY = new BigDecimal("9e999");

  private final ResultSet results;
  private final List<String> columns;

  public Rows(ResultSet results) throws SQLException {
    this.results = results;
    this.columns = distinctNames(results.getMetaData());
  }

  /** A repeated name gets a suffix: {@code Name}, {@code Name_2}. */
  public List<String> columns() {
    return columns;
  }

  /** Null after the last row. */
  public @Nullable ObjectNode next() throws SQLException {
    if (!results.next()) {
      return null;
    }
    ObjectNode row = Json.object();
    long chars = 0;
    for (int i = 0; i < columns.size(); i++) {
      JsonNode value = value(i + 1);
      JsonNode text = value.isObject() ? value.get("data") : value;
      chars += text.isTextual() ? text.textValue().length() : 0;
      if (chars > MAX_ROW_CHARS) {
        throw new SQLException("a row is over the limit of 32 MiB; select fewer columns");
      }
      row.set(columns.get(i), value);
    }
    return row;
  }

  private JsonNode value(int column) throws SQLException {
    JsonNodeFactory json = JsonNodeFactory.instance;
    Object value = results.getObject(column);
    if (value instanceof String text) {
      byte[] stored = text.indexOf('\uFFFD') < 0 ? null : results.getBytes(column);
      return stored == null || Arrays.equals(stored, text.getBytes(UTF_8))
          ? json.textNode(text)
          : encoded("text", stored);
    }
    if (value instanceof Double real) {
      return real.isInfinite()
          ? json.numberNode(real > 0 ? INFINITY : INFINITY.negate())
          : json.numberNode(real);
    }
    if (value instanceof Number integer) {
      return json.numberNode(integer.longValue());
    }
    return value instanceof byte[] blob ? encoded("blob", blob) : json.nullNode();
  }

  private static ObjectNode encoded(String type, byte[] bytes) {
    return Json.object()
        .put("type", type)
        .put("encoding", "base64")
        .put("length", bytes.length)
        .put("data", Base64.getEncoder().encodeToString(bytes));
  }

  private static List<String> distinctNames(ResultSetMetaData metadata) throws SQLException {
    List<String> names = new ArrayList<>();
    for (int i = 1; i <= metadata.getColumnCount(); i++) {
      names.add(metadata.getColumnLabel(i));
    }
    Set<String> taken = new HashSet<>(names);
    Map<String, Integer> suffixes = new HashMap<>();
    for (int i = 0; i < names.size(); i++) {
      String name = names.get(i);
      Integer last = suffixes.putIfAbsent(name, 1);
      if (last != null) {
        int suffix = last + 1;
        while (!taken.add(name + "_" + suffix)) {
          suffix++;
        }
        suffixes.put(name, suffix);
        names.set(i, name + "_" + suffix);
      }
    }
    return List.copyOf(names);
  }
}
