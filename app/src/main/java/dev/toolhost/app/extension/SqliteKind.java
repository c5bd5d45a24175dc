package dev.toolhost.app.extension;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.extension.Declaration;
import dev.toolhost.runtime.extension.ResourceKind;
import java.util.List;

/** An SQLite file: one row where the URI has {@code {id}}, and otherwise the schema. */
final class SqliteKind implements ResourceKind {
  private static final String TABLE = "table";
  private static final String ID = "id";

  @Override
  public String key() {
    return "sqlite";
  }

  @Override
  public List<String> options() {
    return List.of(TABLE, "key");
  }

  @Override
  public Reader reader(Declaration resource, List<String> variables) throws ToolException {
    String fixedTable = resource.text(TABLE);
    String key = resource.text("key");
    boolean namesTable = fixedTable != null || variables.contains(TABLE);
    if (fixedTable != null && variables.contains(TABLE)) {
      throw Declaration.fault(
          "The table is named twice. Remove the key table, or {table} from uri.");
    }
    if (variables.contains(ID) ? !namesTable : key != null) {
      throw Declaration.fault(
          "For a row, uri needs {id}, and also {table} unless the key table names one.");
    }
    String path = String.valueOf(resource.text(key()));
    for (String variable : variables) {
      if (!variable.equals(TABLE) && !variable.equals(ID) && !path.contains(variable)) {
        throw Declaration.fault("{" + variable + "} in uri selects nothing. Use {table} and {id}.");
      }
    }
    return (file, values, context) ->
        new SqliteReading(file)
            .read(
                fixedTable == null ? values.get(TABLE) : fixedTable, key, values.get(ID), context);
  }
}
