package dev.toolhost.tools.database;

import static dev.toolhost.api.ErrorKind.DENIED;
import static dev.toolhost.api.ErrorKind.FAILED;
import static dev.toolhost.api.ErrorKind.INVALID_INPUT;
import static dev.toolhost.api.ErrorKind.TIMEOUT;
import static dev.toolhost.tools.Workbench.failure;
import static dev.toolhost.tools.Workbench.input;
import static dev.toolhost.tools.Workbench.structured;
import static dev.toolhost.tools.Workbench.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import dev.toolhost.tools.OnWorkbench;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.sqlite.SQLiteException;
import org.sqlite.util.LibraryLoaderUtil;

class DatabaseQueryTest extends OnWorkbench {
  private static final String COUNTING =
      "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) ";

  @TempDir private Path cache;
  private Path file;
  private byte[] original;

  @BeforeEach
  void copyTheExample() throws IOException {
    file = Files.copy(Path.of("..", "examples", "shop.db"), bench.path("shop.db"));
    original = Files.readAllBytes(file);
  }

  private Outcome query(String sql) {
    return bench.call("DatabaseQuery", "database", "shop.db", "query", sql);
  }

  private Outcome query(String sql, Object params) {
    return bench.call("DatabaseQuery", "database", "shop.db", "query", sql, "params", params);
  }

  private static String rows(Outcome outcome) {
    return Json.text(structured(outcome).get("rows"));
  }

  private void assertUntouched() throws IOException {
    assertThat(file).hasBinaryContent(original);
    try (Stream<Path> files = Files.list(file.getParent())) {
      assertThat(files).containsExactly(file);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select count(*) n from orders",
        "/* tally; DROP */ SELECT count(*) n FROM orders",
        "\uFEFF-- tally\r\nSELECT count(*) n FROM orders; -- end",
        ";SELECT count(*) n FROM orders WHERE status != 'it''s; DELETE';;",
        "WITH g AS (SELECT * FROM orders) SELECT count(*) n FROM g",
        "WITH a(x) AS NOT MATERIALIZED (VALUES (8)), \"delete\" AS (SELECT ')') SELECT x [n] FROM a"
      })
  void judgesReadsByTheirGrammar(String sql) {
    assertThat(Json.text(structured(query(sql))))
        .isEqualTo("{\"rows\":[{\"n\":8}],\"count\":1,\"columns\":[\"n\"]}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "EXPLAIN QUERY PLAN SELECT * FROM orders",
        "EXPLAIN DELETE FROM orders",
        "PRAGMA table_info(orders)",
        "pragma main.table_info = 'orders'",
        "PRAGMA user_version",
        "PRAGMA integrity_check",
        "VALUES (1)"
      })
  void explainsAndDescribes(String sql) throws Exception {
    assertThat(structured(query(sql)).get("count").asInt()).isPositive();
    assertUntouched();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH g AS (SELECT * FROM orders) DELETE FROM orders",
        "/* SELECT */ DROP TABLE orders",
        "SELECT 1; DELETE FROM orders",
        "PRAGMA user_version = 3",
        "PRAGMA journal_mode(WAL)",
        "EXPLAIN PRAGMA hard_heap_limit = 1",
        "ATTACH 'new.db' AS other",
        "VACUUM INTO 'copy.db'",
        "backup to copy.db",
        "SELECT \"load_extension\"('x')",
        "CREATE TEMP TABLE t(a)"
      })
  void deniesEverythingElse(String sql) throws Exception {
    assertThat(failure(query(sql), DENIED)).contains("read-only");
    assertUntouched();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH g AS (SELECT 1) DELETE FROM orders",
        "PRAGMA user_version = 3",
        "ATTACH 'DIR/new.db' AS other",
        "ATTACH 'DIR/shop.db' AS other",
        "VACUUM INTO 'DIR/copy.db'",
        "backup to DIR/copy.db",
        "CREATE TEMP TABLE t(a)"
      })
  void theEngineRefusesToo(String sql) throws Exception {
    try (Connection connection = ReadOnlyDatabase.open(file, cache, bench.host().files())) {
      assertThatThrownBy(
              () ->
                  connection
                      .prepareStatement(sql.replace("DIR", file.getParent().toString()))
                      .execute())
          .isInstanceOf(SQLException.class);
    }
    assertUntouched();
  }

  @Test
  void takesExactlyOneStatement() {
    assertThat(failure(query("SELECT 1; SELECT 2"), INVALID_INPUT)).contains("2 statements");
    assertThat(failure(query("-- nothing"), INVALID_INPUT)).contains("no statement");
    assertThat(failure(query("SELECT 1 \0 WHERE 0"), INVALID_INPUT)).contains("NUL");
  }

  @Test
  void valuesKeepTheirTypes() {
    Outcome outcome =
        query(
            "SELECT x'00ff80' a, CAST(x'ff' AS TEXT) b, NULL c, '' d, 'NULL' e, 9007199254740993 f, 0.1 g, 9e999 h, x'' i, char(65533, 0, 10) j");
    assertThat(rows(outcome))
        .isEqualTo(
            ("[{'a':{'type':'blob','encoding':'base64','length':3,'data':'AP+A'},"
                    + "'b':{'type':'text','encoding':'base64','length':1,'data':'/w=='},'c':null,'d':'','e':'NULL','f':9007199254740993,"
                    + "'g':0.1,'h':9E+999,'i':{'type':'blob','encoding':'base64','length':0,'data':''},'j':'\uFFFD\\u0000\\n'}]")
                .replace('\'', '"'));
    assertThat(outcome.text())
        .contains("<blob, 3 bytes, base64 AP+A>", "| NULL |   | \"NULL\" |")
        .hasLineCount(4);
  }

  @Test
  void repeatedNamesLoseNoValue() {
    assertThat(
            rows(
                query(
                    "SELECT c.name, p.name, 3 name_2 FROM customers c JOIN products p USING (id) LIMIT 1")))
        .isEqualTo("[{\"name\":\"Harbour Café\",\"name_3\":\"Notebook\",\"name_2\":3}]");
  }

  @Test
  void alignsColumnsByDisplayWidth() {
    assertThat(text(query("SELECT column1 a, 1 b FROM (VALUES ('東京'), ('Oslo'), ('🙂'))")))
        .isEqualTo("a    | b\n---- | -\n東京 | 1\nOslo | 1\n🙂   | 1\n(3 rows)");
    assertThat(text(query("SELECT id FROM orders WHERE 0"))).isEqualTo("id\n--\n(0 rows)");
  }

  @Test
  void bindsByPositionOrName() {
    assertThat(
            rows(
                query(
                    "SELECT ? a, ? b, ? c, ? d, ? e",
                    Arrays.asList("'; --", Long.MAX_VALUE, 1.5, true, null))))
        .isEqualTo("[{\"a\":\"'; --\",\"b\":9223372036854775807,\"c\":1.5,\"d\":1,\"e\":null}]");
    assertThat(rows(query("SELECT :y a, ':z' b, @x c, :y d", Map.of("x", "007", ":y", 2))))
        .isEqualTo("[{\"a\":2,\"b\":\":z\",\"c\":\"007\",\"d\":2}]");
    assertThat(rows(query("SELECT ? a", "[4]"))).isEqualTo("[{\"a\":4}]");
    assertThat(failure(query("SELECT ?"), INVALID_INPUT)).contains("takes 1");
    assertThat(failure(query("SELECT :a", Map.of("b", 1)), INVALID_INPUT)).contains(":a");
    assertThat(failure(query("SELECT ?", List.of(BigInteger.TEN.pow(20))), INVALID_INPUT))
        .contains("64-bit");
  }

  @Test
  void explainsFailures() throws Exception {
    assertThat(
            failure(bench.call("DatabaseQuery", "database", "shp.db", "query", "SELECT 1"), FAILED))
        .contains("not found", bench.path("shp.db").toString());
    assertThat(failure(query("SELECT * FROM nope"), FAILED))
        .endsWith(
            "shop.db: no such table: nope. To list the tables: SELECT name FROM sqlite_schema");
    assertThat(failure(query("SELECT zeroblob(900000000)"), FAILED)).contains("16 MiB");
    assertUntouched();
    bench.put("text.db", "not a database, though long enough to have a header");
    assertThat(
            failure(
                bench.call("DatabaseQuery", "database", "text.db", "query", "SELECT 1"), FAILED))
        .contains("not a database");
  }

  @Test
  void aPathIsOnlyAPath() throws Exception {
    String name = "a b%41#ü?mode=rwc&x=1.db";
    Files.move(file, bench.path(name));
    assertThat(
            rows(
                bench.call(
                    "DatabaseQuery", "database", name, "query", "SELECT count(*) n FROM orders")))
        .isEqualTo("[{\"n\":8}]");
  }

  @Test
  void readRulesApply() throws Exception {
    try (ToolHost host = bench.builder().deny("Read(./shop.db)").build();
        Session session = host.openSession()) {
      failure(
          session.call("DatabaseQuery", input("database", "shop.db", "query", "SELECT 1")), DENIED);
    }
  }

  @Test
  void seesWhatALiveWriterHasCommitted() throws Exception {
    text(query("SELECT 1"));
    try (Connection writer = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = writer.createStatement()) {
      statement.execute("PRAGMA journal_mode = WAL");
      statement.execute("DELETE FROM orders WHERE id > 2");
      assertThat(rows(query("SELECT count(*) n FROM orders"))).isEqualTo("[{\"n\":2}]");
    }
  }

  @Test
  void aLargeResultGoesWholeToTheSpillFile() throws Exception {
    String sql = COUNTING + "SELECT i FROM n LIMIT 20000";
    Outcome outcome = query(sql);
    assertThat(structured(outcome).get("count").asInt()).isEqualTo(20_000);
    assertThat(structured(outcome).get("truncated").asBoolean()).isTrue();
    assertThat(rows(outcome)).startsWith("[{\"i\":1},").hasSizeLessThan(50_000);
    assertThat(outcome.text()).hasSizeLessThanOrEqualTo(50_000);
    assertThat(Files.readAllLines(outcome.result().spill().path()))
        .hasSize(20_001)
        .endsWith("{\"i\":20000}", "(20000 rows, as JSON Lines, with the columns [\"i\"])");

    ToolCall unspilled =
        ToolCall.of("DatabaseQuery", input("database", "shop.db", "query", sql)).withSpill(false);
    assertThat(structured(bench.session().start(unspilled).outcome().get()).get("rows"))
        .hasSize(20_000);

    unspilled =
        ToolCall.of(
                "DatabaseQuery",
                input(
                    "database",
                    "shop.db",
                    "query",
                    sql.replace("SELECT i FROM", "SELECT i" + ", i".repeat(15) + " FROM")))
            .withSpill(false);
    Outcome wide = bench.session().start(unspilled).outcome().get();
    assertThat(structured(wide).get("truncated").asBoolean()).isTrue();
    assertThat(wide.text()).hasLineCount(20_001);
  }

  @Test
  void aRunawayQueryEndsAtTheTimeoutAndFreesTheFile() throws Exception {
    text(query("SELECT 1"));
    ObjectNode runaway =
        input(
            "database", "shop.db", "query", COUNTING + "SELECT count(*) FROM n CROSS JOIN orders");
    failure(
        bench
            .session()
            .start(ToolCall.of("DatabaseQuery", runaway).withTimeout(Duration.ofMillis(200)))
            .outcome()
            .get(),
        TIMEOUT);
    try (Connection writer =
            DriverManager.getConnection("jdbc:sqlite:" + file + "?busy_timeout=60000");
        Statement statement = writer.createStatement()) {
      assertThat(statement.executeUpdate("DELETE FROM orders")).isEqualTo(8);
    }
  }

  @Test
  void unpacksTheEngineOnceAndTrustsOnlyAPrivateCopy() throws Exception {
    Path folder = NativeLibrary.unpack(cache, bench.host().files()).orElseThrow();
    Path library = folder.resolve(LibraryLoaderUtil.getNativeLibName());
    Object inode = Files.getAttribute(library, "fileKey");
    assertThat(folder).hasParentRaw(cache);
    assertThat(NativeLibrary.unpack(cache, bench.host().files())).contains(folder);
    assertThat(Files.getAttribute(library, "fileKey")).isEqualTo(inode);
    Files.setPosixFilePermissions(folder, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThat(NativeLibrary.unpack(cache, bench.host().files())).isEmpty();
  }

  @Test
  void theCountSurvivesAtEverySizeAroundTheLimit() {
    for (int length = 49_930; length <= 50_000; length++) {
      Outcome outcome = query("SELECT printf('%.*c', ?, 'x') t", List.of(length));
      assertThat(structured(outcome).get("count").asInt()).isEqualTo(1);
      assertThat(Json.text(structured(outcome))).hasSizeLessThanOrEqualTo(50_000);
      assertThat(structured(outcome).has("truncated")).isEqualTo(rows(outcome).equals("[]"));
    }
  }

  @Test
  void numberedPlaceholdersTakeTheValueOfTheirNumber() {
    assertThat(rows(query("SELECT $2 a, $1 b, $2 c", List.of("one", "two"))))
        .isEqualTo("[{\"a\":\"two\",\"b\":\"one\",\"c\":\"two\"}]");
    assertThat(rows(query("SELECT :2 a, :1 b", List.of(1, 2)))).isEqualTo("[{\"a\":2,\"b\":1}]");
    assertThat(failure(query("SELECT $2", List.of(1)), INVALID_INPUT)).contains("$2");
  }

  @Test
  void theTableShowsEverydayNumbersWithoutAnExponent() {
    assertThat(
            text(query("VALUES (12345678.9), (1e7), (0.0005), (-2.0), (0.0), (1e300)"))
                .lines()
                .skip(2))
        .containsExactly(
            "12345678.9", "10000000.0", "0.0005", "-2.0", "0.0", "1.0E300", "(6 rows)");
  }

  @Test
  void placeholdersThatWouldBeFilledOutOfOrderAreRefused() {
    assertThat(failure(query("SELECT $2::int, $1::text", List.of(1, 2)), INVALID_INPUT))
        .contains("$2::int", "CAST");
    assertThat(failure(query("SELECT $2, $1, ?", List.of(1, 2, 3)), INVALID_INPUT))
        .contains("one kind");
    assertThat(failure(query("SELECT :a, @a", Map.of("a", 1, "b", 2)), INVALID_INPUT))
        .contains("does not use");
  }

  @Test
  void theTableQuotesTextThatCouldPassForSomethingElse() {
    assertThat(text(query("VALUES ('\"NULL\"'), ('a |'), ('a|b')")).lines().skip(2))
        .containsExactly("\"\\\"NULL\\\"\"", "\"a |\"", "a|b", "(3 rows)");
  }

  @Test
  void aLongValueStreamsWithItsCharactersWhole() throws Exception {
    String value = "a🙂".repeat(100_000);
    Path spill = query("SELECT ? v", List.of(value)).result().spill().path();
    assertThat(Json.parse(Files.readAllLines(spill).get(0)).get("v").asText().equals(value))
        .isTrue();
  }

  @Test
  void hasTheStatedLimits() {
    assertThat(rows(query("SELECT length('" + "雪".repeat(999_000) + "') n")))
        .isEqualTo("[{\"n\":999000}]");
    failure(query("SELECT 1" + " ".repeat(1_000_000)), INVALID_INPUT);
    assertThat(failure(query("SELECT zeroblob(13e6), zeroblob(13e6)"), FAILED)).contains("32 MiB");
    assertThat(rows(query("PRAGMA busy_timeout"))).isEqualTo("[{\"timeout\":5000}]");
  }

  @Test
  void aStoppedWritersJournalIsExplainedAndKept() throws Exception {
    text(query("SELECT 1"));
    try (Connection writer = DriverManager.getConnection("jdbc:sqlite:" + file);
        Statement statement = writer.createStatement()) {
      statement.execute("PRAGMA cache_size = 1");
      statement.execute("BEGIN");
      statement.execute("CREATE TABLE big AS SELECT zeroblob(900000)");
      Files.copy(file, bench.path("left.db"));
      Files.copy(bench.path("shop.db-journal"), bench.path("left.db-journal"));
    }
    Outcome outcome = bench.call("DatabaseQuery", "database", "left.db", "query", "SELECT 1");
    assertThat(failure(outcome, FAILED)).contains("rolled back");
    assertThat(bench.path("left.db-journal")).exists();
  }

  @Test
  void aPipeBesideTheDatabaseIsNotOpened() throws Exception {
    bench.makePipe("shop.db-journal");
    assertThat(failure(query("SELECT 1"), FAILED)).contains("pipe");
  }

  /** The engine is the reference: whatever it compiles must be divided as it divides it. */
  @Test
  void generatedTextIsReadAsTheEngineReadsIt() throws Exception {
    List<String> pieces =
        List.of(
            "'", "\"", "`", "[", "]", "(", ")", ";", "--", "/*", "*/", "\n", " ", ",", "+", "1",
            "a", "é", "$a", "$b(", ":c", "::", "@d", "#e", "\uFEFF", "'?'", "x''");
    Random random = new Random(5);
    int compiled = 0;
    try (Connection connection = ReadOnlyDatabase.open(file, cache, bench.host().files())) {
      for (int round = 0; round < 20_000; round++) {
        StringBuilder sql = new StringBuilder("SELECT ");
        random
            .ints(1 + random.nextInt(6), 0, pieces.size())
            .forEach(i -> sql.append(pieces.get(i)));
        Query query = new Query(sql + "\n, 0 last");
        try (PreparedStatement first = connection.prepareStatement(sql + "\n, 0 last")) {
          ResultSetMetaData columns = first.getMetaData();
          if (columns.getColumnLabel(columns.getColumnCount()).equals("last")) {
            compiled++;
            assertThat(query.statement()).as("%s", sql).endsWith("last");
          } else if (query.forbiddenPart() == null) {
            assertThat(query.statement()).as("%s", sql).doesNotEndWith("last");
          }
          assertThat(query.placeholders())
              .as("%s", sql)
              .hasSize(first.getParameterMetaData().getParameterCount());
        } catch (SQLException notSql) {
          assertThat((Throwable) notSql).isInstanceOf(SQLiteException.class);
        }
      }
    }
    assertThat(compiled).isGreaterThan(500);
  }

  @Test
  void aShellCommandIsPointedToItsQuery() {
    assertThat(failure(query(".tables"), DENIED)).contains("SELECT name FROM sqlite_schema");
  }
}
