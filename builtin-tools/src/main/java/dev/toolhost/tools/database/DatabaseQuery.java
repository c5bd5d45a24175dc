package dev.toolhost.tools.database;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RecordSchema;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Runs one read-only statement on an SQLite file. */
public final class DatabaseQuery implements Tool<DatabaseQuery.Input, ToolResult> {
  /** The file, the statement, and the values for its placeholders. */
  public record Input(
      @JsonPropertyDescription("The SQLite file's path.") @Bounds(min = 1) String database,
      @Bounds(max = 1_000_000) String query,
      @JsonPropertyDescription("Values to bind: a list for ?, or an object for :name.")
          @Nullable JsonNode params) {}

  @Override
  public String name() {
    return "DatabaseQuery";
  }

  @Override
  public String description() {
    return "Runs one read-only statement on an SQLite file: SELECT, WITH, VALUES, EXPLAIN or a schema"
        + " PRAGMA. Anything else is denied. To see the tables: SELECT sql FROM sqlite_schema";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public JsonNode parameters() {
    ObjectNode schema = RecordSchema.of(Input.class);
    ObjectNode params = (ObjectNode) schema.get("properties").get("params");
    params.putArray("type").add("array").add("object");
    params.putObject("items");
    return schema;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.READ_ONLY, Hint.IDEMPOTENT);
  }

  @Override
  public boolean isEnabled() {
    return NativeLibrary.isAvailable();
  }

  @Override
  public Permission checkPermissions(Input input) {
    return new Query(input.query()).forbiddenPart() == null ? Permission.ALLOW : Permission.DENY;
  }

  @Override
  public String denialReason(Input input) {
    return "DatabaseQuery is read-only, and does not run "
        + new Query(input.query()).forbiddenPart()
        + ". Use SELECT, WITH ... SELECT, VALUES, EXPLAIN or a schema PRAGMA.";
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of(Access.read(context.resolve(input.database())));
  }

  @Override
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    Query query = new Query(input.query());
    String sql = query.statement();
    Path file = context.resolve(input.database());
    try (Connection connection =
            ReadOnlyDatabase.open(file, context.session().cacheFolder(), context.files());
        PreparedStatement statement = connection.prepareStatement(sql)) {
      Parameters.bind(statement, query, input.params());
      try (ResultSet results = statement.executeQuery()) {
        return QueryResult.collect(new Rows(results), context.output(), maxResultSizeChars());
      }
    } catch (SQLException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw ReadOnlyDatabase.failure(file, e);
    }
  }
}
