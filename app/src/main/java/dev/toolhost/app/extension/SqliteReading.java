package dev.toolhost.app.extension;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.registry.NearMiss;
import dev.toolhost.tools.database.ReadOnlyDatabase;
import dev.toolhost.tools.database.Rows;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads a schema or a row. Only names that the database itself lists ever reach SQL text. */
record SqliteReading(Path file) {
  private static final String USERS_OBJECTS =
      " FROM sqlite_schema WHERE sql IS NOT NULL AND substr(name, 1, 7) <> 'sqlite_'";

  ObjectNode read(
      @Nullable String table, @Nullable String key, @Nullable String id, ToolContext context)
      throws ToolException, InterruptedException {
    try (Connection database =
        ReadOnlyDatabase.open(file, context.session().cacheFolder(), context.files())) {
      if (table == null) {
        return schema(column(database, "SELECT sql" + USERS_OBJECTS));
      }
      String name =
          listed(
              "table",
              table,
              column(database, "SELECT name" + USERS_OBJECTS + " AND type IN ('table', 'view')"));
      if (id == null) {
        return schema(
            column(
                database, "SELECT sql" + USERS_OBJECTS + " AND tbl_name = ? COLLATE NOCASE", name));
      }
      ObjectNode row = row(database, name, keyColumns(database, name, key), id);
      return Json.object().put("mimeType", "application/json").put("text", Json.text(row));
    } catch (SQLException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw ReadOnlyDatabase.failure(file, e);
    }
  }

  private static ObjectNode schema(List<String> statements) {
    return Json.object()
        .put("mimeType", "application/sql")
        .put("text", statements.stream().map(sql -> sql + ";\n").collect(Collectors.joining()));
  }

  private List<String> keyColumns(Connection database, String table, @Nullable String key)
      throws SQLException, ToolException {
    if (key != null) {
      return List.of(
          listed("column", key, column(database, "SELECT name FROM pragma_table_xinfo(?)", table)));
    }
    List<String> primary =
        column(database, "SELECT name FROM pragma_table_info(?) WHERE pk > 0 ORDER BY pk", table);
    if (primary.isEmpty()
        && !column(
                database, "SELECT name FROM sqlite_schema WHERE type = 'view' AND name = ?", table)
            .isEmpty()) {
      throw ToolException.invalidInput(
          table
              + " is a view, and has no key. Use DatabaseQuery, or a resource whose file sets key.");
    }
    return primary.isEmpty() ? List.of("_rowid_") : primary;
  }

  private ObjectNode row(Connection database, String table, List<String> keys, String id)
      throws SQLException, ToolException {
    List<String> parts = keys.size() == 1 ? List.of(id) : List.of(id.split(",", -1));
    if (parts.size() != keys.size()) {
      throw ToolException.invalidInput(
          "The key of "
              + table
              + " has "
              + keys.size()
              + " columns. Give "
              + String.join(",", keys)
              + ".");
    }
    String where =
        keys.stream().map(key -> quoted(key) + " IN (?, ?)").collect(Collectors.joining(" AND "));
    try (PreparedStatement query =
        database.prepareStatement(
            "SELECT * FROM " + quoted(table) + " WHERE " + where + " LIMIT 2")) {
      for (int i = 0; i < parts.size(); i++) {
        String part = parts.get(i);
        query.setString(2 * i + 1, part);
        // A column with no declared type does not convert text to compare it with a number.
        query.setObject(
            2 * i + 2, part.matches("0|-?[1-9][0-9]{0,17}") ? Long.valueOf(part) : part);
      }
      try (ResultSet results = query.executeQuery()) {
        Rows rows = new Rows(results);
        ObjectNode row = rows.next();
        if (row == null || rows.next() != null) {
          throw ToolException.invalidInput(
              table
                  + (row == null ? " has no row" : " has several rows")
                  + " with "
                  + String.join(",", keys)
                  + " = "
                  + id
                  + ".");
        }
        return row;
      }
    }
  }

  /** The database's own spelling of the name. */
  private String listed(String what, String wanted, List<String> names) throws ToolException {
    if (names.contains(wanted)) {
      return wanted;
    }
    return names.stream()
        .filter(wanted::equalsIgnoreCase)
        .findFirst()
        .orElseThrow(
            () ->
                ToolException.invalidInput(
                    file
                        + " has no "
                        + what
                        + " \""
                        + wanted
                        + "\"."
                        + NearMiss.hint(wanted, names)));
  }

  private static String quoted(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  private static List<String> column(Connection database, String sql, String... values)
      throws SQLException {
    try (PreparedStatement query = database.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        query.setString(i + 1, values[i]);
      }
      List<String> column = new ArrayList<>();
      try (ResultSet results = query.executeQuery()) {
        while (results.next()) {
          column.add(results.getString(1));
        }
      }
      return column;
    }
  }
}
