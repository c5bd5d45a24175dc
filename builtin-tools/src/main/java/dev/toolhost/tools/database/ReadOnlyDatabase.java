package dev.toolhost.tools.database;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.text.RegularFile;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.sqlite.ProgressHandler;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteConnection;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;
import org.sqlite.SQLiteLimits;

/** Opens an SQLite file so that the engine itself refuses to write, attach or load anything. */
public final class ReadOnlyDatabase {
  /** The largest string or blob that a query may handle. */
  private static final int MAX_VALUE_BYTES = 16 << 20;

  private static final int BUSY_MILLIS = 5_000;
  private static final int STEPS_BETWEEN_CHECKS = 250;

  private ReadOnlyDatabase() {}

  /**
   * Opens an existing file; the caller closes the connection. An interrupt stops a running query.
   *
   * <p>Run SQL only through {@code prepareStatement}: the driver's {@code Statement.execute} has
   * commands of its own, such as {@code backup to}, that write files even here.
   *
   * @param cache where the engine's native library is kept
   */
  public static Connection open(Path file, Path cache, FileStore files) throws ToolException {
    Path real = RegularFile.require(RealPath.of(file)).path();
    // SQLite opens these too, and would wait for ever on a pipe.
    for (String suffix : List.of("-journal", "-wal", "-shm")) {
      Path companion = real.resolveSibling(real.getFileName() + suffix);
      if (companion.toFile().exists()) {
        RegularFile.require(companion);
      }
    }
    NativeLibrary.prepare(cache, files);
    SQLiteConfig config = new SQLiteConfig();
    config.setReadOnly(true);
    config.enableLoadExtension(false);
    config.setBusyTimeout(BUSY_MILLIS);
    try {
      // In a plain path, a question mark would start the driver's options.
      return restrict(
          (SQLiteConnection)
              config.createConnection("jdbc:sqlite:" + real.toUri().toASCIIString()));
    } catch (SQLException e) {
      throw failure(real, e);
    }
  }

  /** SQLite's own words, without the driver's, and with advice where there is some. */
  public static ToolException failure(Path file, SQLException cause) {
    String message = String.valueOf(cause.getMessage());
    String advice = "";
    if (cause instanceof SQLiteException sqlite) {
      SQLiteErrorCode code = sqlite.getResultCode();
      String lead = code + " (";
      if (message.startsWith(lead) && message.endsWith(")")) {
        message = message.substring(lead.length(), message.length() - 1);
      }
      advice = advice(code, message);
    } else if (cause.getCause() != null) {
      // The driver says only "Error opening connection" when its native library does not load.
      message += ": " + cause.getCause().getMessage();
    }
    return new ToolException(
        ErrorKind.FAILED, "Cannot query " + file + ": " + message + "." + advice, cause);
  }

  private static String advice(SQLiteErrorCode code, String message) {
    if (message.startsWith("no such table")) {
      return " To list the tables: SELECT name FROM sqlite_schema";
    }
    if (message.startsWith("no such column")) {
      return " To list a table's columns: PRAGMA table_info(TABLE)";
    }
    return switch (code) {
      case SQLITE_TOOBIG -> " The limit for one value is 16 MiB; leave that column out.";
      case SQLITE_NOTADB -> " Give an unencrypted SQLite 3 file.";
      case SQLITE_READONLY_ROLLBACK ->
          " A writer was stopped midway, and its -journal file must be rolled back first: read the"
              + " database once with a program that may write, such as sqlite3.";
      case SQLITE_BUSY, SQLITE_BUSY_RECOVERY -> " Another program is writing to it; try again.";
      case SQLITE_READONLY_DIRECTORY ->
          " A database in WAL mode needs a writable folder; query a copy.";
      default -> "";
    };
  }

  private static Connection restrict(SQLiteConnection connection) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      // VACUUM INTO attaches its target, so this stops it as well as ATTACH.
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_ATTACHED, 0);
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES);
      // The driver's own limit is a million bytes, which a million characters can pass.
      connection.setLimit(SQLiteLimits.SQLITE_LIMIT_SQL_LENGTH, MAX_VALUE_BYTES);
      statement.execute("PRAGMA query_only = ON");
      // Reads the header, so that a file that is no database fails whatever the query is.
      statement.execute("PRAGMA schema_version");
      // Unlike cancel(), this cannot come too early, before the query has started.
      ProgressHandler.setHandler(connection, STEPS_BETWEEN_CHECKS, new StopOnInterrupt());
      return connection;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  private static final class StopOnInterrupt extends ProgressHandler {
    @Override
    protected int progress() {
      return Thread.currentThread().isInterrupted() ? 1 : 0;
    }
  }
}
