package dev.toolhost.runtime.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.permission.Verdict;
import dev.toolhost.runtime.process.RandomJson;
import dev.toolhost.runtime.settings.Scratch;
import dev.toolhost.runtime.settings.Secrets;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditLogTest {
  private static final String HASH_OF_ABC =
      "{'bytes':3,'sha256':'ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad'}";
  private static final AuditFilter ALL = new AuditFilter(null, null, null, null, null);
  private final List<String> notices = new ArrayList<>();
  private Scratch scratch;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    scratch = new Scratch(folder);
  }

  private AuditLog open(String settings) throws Exception {
    scratch.json("~/.toolhost/settings.json", settings);
    return new AuditLog(scratch.load());
  }

  private static AuditRecord record(
      String session, String tool, Permission verdict, JsonNode input, List<Access> accesses) {
    return new AuditRecord(
        session,
        "run",
        Path.of("/w"),
        tool,
        input,
        accesses,
        new Verdict(verdict, "Why.", "Rule", "file", List.of(), List.of()),
        verdict == Permission.DENY ? ErrorKind.DENIED : null,
        Duration.ofMillis(4),
        Path.of("/spill"));
  }

  private static AuditRecord numbered(int n) {
    return record(
        "s",
        "Tool",
        Permission.ALLOW,
        Json.object().put("n", n).put("pad", "x".repeat(5000)),
        List.of());
  }

  private List<JsonNode> read(AuditFilter filter) throws ToolException {
    List<JsonNode> records = new ArrayList<>();
    new AuditReader(scratch.home, filter).read(records::add);
    return records;
  }

  private JsonNode logged(JsonNode input, List<Access> accesses) throws ToolException {
    return new LoggedInput(scratch.load().secrets(), accesses).of(input);
  }

  @Test
  void followingEndsOnceRecordsAreNotWanted() throws Exception {
    AtomicInteger asked = new AtomicInteger();
    new AuditReader(scratch.home, ALL).follow(record -> {}, () -> asked.incrementAndGet() < 2);
    assertThat(asked).hasValue(2);
  }

  @Test
  void aCallIsOnePrivateLineEvenOnAnInterruptedThread() throws Exception {
    AuditLog log = open("{}");
    Thread.currentThread().interrupt();
    log.append(
        record(
            "s", "Bash", Permission.DENY, Scratch.object("{'command':'a\\nb 雪','n':1}"), List.of()),
        notices::add);
    assertThat(Thread.interrupted()).isTrue();
    ObjectNode line = (ObjectNode) read(ALL).get(0);
    assertThat(Instant.parse(line.remove("time").asText())).isBeforeOrEqualTo(Instant.now());
    assertThat(line)
        .isEqualTo(
            Scratch.object(
                "{'version':1,'session':'s','frontEnd':'run','project':'"
                    + scratch.project
                    + "','cwd':'/w','tool':'Bash','input':{'command':'a\\nb 雪','n':1},"
                    + "'verdict':'deny','reason':'Why.','rule':'Rule','source':'file','outcome':'denied','durationMs':4,'spill':'/spill'}"));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(log.folder())))
        .isEqualTo("rwx------");
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(log.folder().resolve("audit-000001.jsonl"))))
        .isEqualTo("rw-------");
  }

  @Test
  void timestampsAreIso8601() {
    new Random(3)
        .longs(500, 0, 4_000_000_000_000L)
        .forEach(
            millis ->
                assertThat(Instant.parse(AuditLog.timestamp(millis)).toEpochMilli())
                    .isEqualTo(millis));
  }

  @Test
  void aDeclaredWriteKeepsOnlyWhereAndHow() throws Exception {
    String input =
        "{'out':'./a.txt','file_path':'../w/a.txt','whatever':X,'edits':[{'to':X}],'edit_mode':'insert','all':true}";
    assertThat(
            logged(
                Scratch.object(input.replace("X", "'abc'")),
                List.of(Access.write(Path.of("/w/a.txt")))))
        .isEqualTo(Scratch.object(input.replace("X", HASH_OF_ABC)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'path':'a','content':X}",
        "{'content':X}",
        "{'path':'a','edits':[{'oldText':X,'newText':X}]}",
        "{'filePath':'a','text':X}",
        "{'text':'abc','command':'abc'}"
      })
  void whereAccessesAreUnknownContentIsToldByName(String input) throws Exception {
    ObjectNode given = Scratch.object(input.replace("X", "'abc'"));
    assertThat(logged(given, List.of(Access.unknown())))
        .isEqualTo(Scratch.object(input.replace("X", HASH_OF_ABC)))
        .isEqualTo(logged(given, null));
    assertThat(logged(given, List.of())).isEqualTo(given);
  }

  @Test
  void noSecretIsWritten() throws Exception {
    scratch.environment.put("DEMO_KEY", "dummy-4417");
    AuditLog log = open("{'mcpServers':{'s':{'command':'${DEMO_KEY}'}}}");
    log.append(
        record(
            "s",
            "dummy-4417",
            Permission.ALLOW,
            Scratch.object(
                "{'a':['x dummy-4417'],'dummy-4417':1,'password':'s3cret','deep':{'apiKey':['s3cret']},'command':'GH_TOKEN=s3cret gh','key':'Enter'}"),
            List.of()),
        notices::add);
    assertThat(log.folder().resolve("audit-000001.jsonl"))
        .content()
        .doesNotContain("dummy-4417", "s3cret")
        .contains("GH_TOKEN=[redacted] gh", "Enter");
  }

  @Test
  void aHugeInputIsCutAndPaddingDoesNotHideTheCommand() throws Exception {
    ObjectNode input = Json.object().put("description", "🙂".repeat(500_000));
    IntStream.range(0, 200_000).forEach(input.putArray("items")::add);
    String text = Json.text(logged(input.put("command", "rm -r x"), List.of()));
    assertThat(text).hasSizeLessThan(400_000).contains("more characters", "more items", "rm -r x");
  }

  @Test
  void aCutNeverShowsPartOfASecret() throws Exception {
    String secret = "Q".repeat(997);
    scratch.environment.put("DEMO_KEY", secret);
    open("{'mcpServers':{'s':{'command':'${DEMO_KEY}'}}}");
    Secrets secrets = scratch.load().secrets();
    for (int limit : List.of(200, 1000, 128_000)) {
      for (String text : List.of(secret.repeat(500), "x".repeat(limit - 5) + secret.repeat(500))) {
        assertThat(LoggedInput.scrubbed(text, limit, secrets)).doesNotContain("Q").endsWith("cut]");
      }
    }
  }

  @Test
  void anyInputIsOneLineThatReadsBack() throws Exception {
    AuditLog log = open("{}");
    Random random = new Random(11);
    List<String> keys =
        List.of("path", "content", "text", "password", "version", "", "\n", "\ud800");
    List<String> texts = List.of("", "a\r\nb", "🙂", "\udc00", "\0", "{\"version\":1,\"time\":");
    List<Access> accesses =
        List.of(Access.unknown(), Access.write(scratch.home), Access.read(scratch.home));
    for (int n = 0; n < 600; n++) {
      JsonNode input = RandomJson.of(random, keys, texts, 4);
      log.append(
          record("s", "T", Permission.ASK, input, List.of(accesses.get(n % 3))), notices::add);
    }
    assertThat(read(ALL))
        .extracting(line -> line.path("tool").asText())
        .hasSize(600)
        .containsOnly("T");
  }

  @Test
  void aVersionOneLogOpensEvenAfterAnOverlongLine() throws Exception {
    String stored =
        """
        {"version":1,"time":"2027-01-04T10:00:00.250Z","session":"s","frontEnd":"run","project":"/p","cwd":"/p","tool":"Bash","input":{"command":"ls"},"verdict":"deny","reason":"Why.","rule":"Bash","source":"--deny","outcome":"denied","durationMs":4}
        """;
    scratch.write("~/.toolhost/audit/audit-000007.jsonl", "x".repeat(9 << 20) + "\n" + stored);
    Instant time = Instant.parse("2027-01-04T10:00:00.250Z");
    assertThat(read(new AuditFilter("Bash", Permission.DENY, "s", time, time.plusMillis(1))))
        .containsExactly(Json.parse(stored));
  }

  @Test
  void rotationKeepsTheNewestFiles() throws Exception {
    AuditLog log = open("{'audit':{'maxFileBytes':10000,'maxFiles':3}}");
    IntStream.range(0, 10).forEach(n -> log.append(numbered(n), notices::add));
    assertThat(log.folder().toFile().list()).hasSize(3);
    assertThat(read(ALL))
        .extracting(line -> line.at("/input/n").asInt())
        .containsExactly(4, 5, 6, 7, 8, 9);
  }

  /** A second writer, for {@link #processesAndThreadsLoseNoLineAcrossRotations}. */
  public static void main(String[] arguments) throws Exception {
    AuditLog log = new AuditLog(new Scratch(Path.of(arguments[0])).load());
    System.out.println("ready");
    IntStream.range(0, 500).forEach(n -> log.append(numbered(n), System.err::println));
  }

  @Test
  void processesAndThreadsLoseNoLineAcrossRotations() throws Exception {
    AuditLog log = open("{'audit':{'maxFileBytes':100000,'maxFiles':1000}}");
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                AuditLogTest.class.getName(),
                scratch.userHome.getParent().toString())
            .start();
    assertThat(other.inputReader().readLine()).isEqualTo("ready");
    IntStream.range(500, 2000).parallel().forEach(n -> log.append(numbered(n), notices::add));
    assertThat(other.waitFor()).isZero();
    assertThat(read(ALL).stream().map(line -> line.at("/input/n").asInt()).sorted())
        .isEqualTo(IntStream.range(0, 2000).boxed().toList());
  }

  @Test
  void anUnwritableHomeGivesOneNoticeAndLoggingResumes() throws Exception {
    AuditLog log = open("{}");
    Path inTheWay = scratch.write("~/.toolhost/audit", "");
    log.append(numbered(1), notices::add);
    log.append(numbered(2), notices::add);
    assertThat(notices).singleElement().asString().contains("not being logged");
    Files.delete(inTheWay);
    log.append(numbered(3), notices::add);
    Files.delete(log.folder().resolve("audit-000001.jsonl"));
    log.append(numbered(4), notices::add);
    assertThat(read(ALL)).extracting(line -> line.at("/input/n").asInt()).containsExactly(4);
  }

  @Test
  void itCanBeSwitchedOffButAProjectCannotShortenIt() throws Exception {
    scratch.json(".toolhost/settings.json", "{'audit':{'maxFiles':1}}");
    scratch.trust();
    AuditLog log = open("{'audit':{'enabled':false}}");
    log.append(numbered(1), notices::add);
    assertThat(log.folder()).doesNotExist();
    assertThat(log.warnings()).singleElement().asString().contains("audit.maxFiles");
  }

  @Test
  void filtersByToolVerdictSessionAndTime() throws Exception {
    AuditLog log = open("{}");
    log.append(
        record("a", "mcp__note_box__get", Permission.ALLOW, Json.object(), List.of()),
        notices::add);
    log.append(record("b", "Bash", Permission.DENY, Json.object(), List.of()), notices::add);
    Instant first = Instant.parse(read(ALL).get(0).path("time").asText());
    Function<AuditFilter, String> sessions =
        filter ->
            assertDoesNotThrow(() -> read(filter)).stream()
                .map(line -> line.path("session").asText())
                .collect(Collectors.joining());
    assertThat(
            Stream.of(
                    new AuditFilter("mcp__note-box__*", null, null, null, null),
                    new AuditFilter("Bas", null, null, null, null),
                    new AuditFilter(null, Permission.DENY, null, null, null),
                    new AuditFilter(null, null, "a", null, null),
                    new AuditFilter(null, null, null, first, null),
                    new AuditFilter(null, null, null, null, first))
                .map(sessions))
        .containsExactly("a", "", "b", "a", "ab", "");
  }

  @Test
  void aTornLineIsCountedAndCostsNoOtherRecord() throws Exception {
    AuditLog log = open("{}");
    log.append(numbered(1), notices::add);
    Files.writeString(
        log.folder().resolve("audit-000001.jsonl"),
        "{\"version\":1,\"time\":\"20",
        StandardOpenOption.APPEND);
    AuditReader reader = new AuditReader(scratch.home, ALL);
    List<Integer> seen = new ArrayList<>();
    reader.read(line -> seen.add(line.at("/input/n").asInt()));
    log.append(numbered(2), notices::add);
    reader.read(line -> seen.add(line.at("/input/n").asInt()));
    assertThat(seen).containsExactly(1, 2);
    assertThat(reader.damagedLines()).isEqualTo(1);
  }

  @Test
  void followSeesEachRecordOnceAcrossRotation() throws Exception {
    AuditLog log = open("{'audit':{'maxFileBytes':10000}}");
    BlockingQueue<JsonNode> seen = new LinkedBlockingQueue<>();
    ExecutorService thread = Executors.newSingleThreadExecutor();
    Future<?> following =
        thread.submit(
            () -> {
              new AuditReader(scratch.home, ALL).follow(seen::add, () -> true);
              return null;
            });
    try {
      for (int n = 0; n < 4; n++) {
        log.append(numbered(n), notices::add);
        assertThat(seen.take().at("/input/n").asInt()).isEqualTo(n);
      }
    } finally {
      thread.shutdownNow();
    }
    assertThatThrownBy(following::get).hasCauseInstanceOf(InterruptedException.class);
  }
}
