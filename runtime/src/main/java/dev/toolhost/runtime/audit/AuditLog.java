package dev.toolhost.runtime.audit;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.file.PrivateFolder;
import dev.toolhost.runtime.permission.Verdict;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Section;
import dev.toolhost.runtime.settings.Settings;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Appends to the audit log of one {@link Settings}. Safe between threads and processes, and holds
 * no file open.
 */
public final class AuditLog {
  static final int VERSION = 1;

  private static final long DEFAULT_FILE_BYTES = 10 << 20;
  private static final int DEFAULT_FILES = 10;
  private static final int LONGEST_TEXT = 1000;
  private static final int USUAL_LINE_BYTES = 512;
  private static final long MILLIS_PER_DAY = 86_400_000;

  private final Settings settings;
  private final Segments segments;
  private final List<String> warnings = new ArrayList<>();
  private final boolean enabled;
  private final long fileBytes;
  private final long files;
  private final AtomicBoolean failing = new AtomicBoolean();
  private volatile @Nullable File current;

  public AuditLog(Settings settings) {
    this.settings = settings;
    this.segments = Segments.under(settings.request().home());
    this.enabled = setting("enabled", true).asBoolean(true);
    this.fileBytes = setting("maxFileBytes", false).asLong(DEFAULT_FILE_BYTES);
    this.files = setting("maxFiles", false).asLong(DEFAULT_FILES);
  }

  private JsonNode setting(String key, boolean isSwitch) {
    for (Section section : settings.sections("audit")) {
      JsonNode value = section.value().path(key);
      Scope scope = section.source().scope();
      // All projects share the log, so none of them may shorten it.
      boolean usable =
          isSwitch
              ? value.isBoolean()
              : value.isIntegralNumber()
                  && value.asLong() > 0
                  && (scope == Scope.USER || scope == Scope.FLAG);
      if (usable) {
        return value;
      }
      if (!value.isMissingNode() || (isSwitch && !section.value().isObject())) {
        warnings.add(
            "audit."
                + key
                + " in "
                + section.source().label()
                + " is ignored: "
                + (isSwitch
                    ? "write \"audit\": {\"enabled\": false}, or true."
                    : "it must be a whole number above 0, in your user settings."));
      }
    }
    return JsonNodeFactory.instance.missingNode();
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  public boolean isEnabled() {
    return enabled;
  }

  public Path folder() {
    return segments.folder();
  }

  /**
   * Never fails, and ignores an interrupt. The first of a run of failures goes to {@code notices}.
   */
  public void append(AuditRecord record, Consumer<String> notices) {
    if (!enabled) {
      return;
    }
    try {
      ByteArrayOutputStream line = new ByteArrayOutputStream(USUAL_LINE_BYTES);
      Json.write(toJson(record), line);
      line.write('\n');
      // One write keeps lines whole between processes. Not a channel, which an interrupt closes.
      try (FileOutputStream out = new FileOutputStream(fileWithRoom(), true)) {
        line.writeTo(out);
      }
      failing.set(false);
    } catch (IOException e) {
      if (!failing.getAndSet(true)) {
        notices.accept(
            "Calls are not being logged. "
                + ToolException.cannot("write to " + segments.folder(), e).getMessage());
      }
    }
  }

  private File fileWithRoom() throws IOException {
    File file = current;
    // A file that has been deleted has a length of 0.
    long length = file == null ? 0 : file.length();
    if (file == null || length == 0 || length >= fileBytes) {
      file = newest();
      current = file;
    }
    return file;
  }

  private File newest() throws IOException {
    List<Long> numbers = segments.numbers();
    long last = numbers.isEmpty() ? 0 : numbers.get(numbers.size() - 1);
    File file = segments.file(last).toFile();
    if (last > 0 && file.length() < fileBytes) {
      return file;
    }
    PrivateFolder.create(segments.folder());
    try {
      PrivateFolder.createFile(segments.file(last + 1));
    } catch (FileAlreadyExistsException sharedWithAnotherWriter) {
      return segments.file(last + 1).toFile();
    }
    for (long number : numbers) {
      if (number <= last + 1 - files) {
        Files.deleteIfExists(segments.file(number));
      }
    }
    return segments.file(last + 1).toFile();
  }

  private ObjectNode toJson(AuditRecord record) {
    ObjectNode json =
        Json.object()
            .put("version", VERSION)
            .put("time", timestamp(System.currentTimeMillis()))
            .put("session", record.session())
            .put("frontEnd", record.frontEnd())
            .put("project", settings.projectRoot().toString())
            .put("cwd", record.directory().toString())
            .put("tool", brief(record.tool()));
    json.set("input", new LoggedInput(settings.secrets(), record.accesses()).of(record.input()));
    Verdict verdict = record.verdict();
    if (verdict != null) {
      json.put("verdict", verdict.permission().name().toLowerCase(Locale.ROOT))
          .put("reason", brief(verdict.reason()));
      String rule = verdict.rule();
      if (rule != null) {
        json.put("rule", brief(rule)).put("source", verdict.source());
      }
    }
    ErrorKind error = record.error();
    json.put("outcome", error == null ? "ok" : error.key())
        .put("durationMs", record.duration().toMillis());
    Path spill = record.spill();
    return spill == null ? json : json.put("spill", spill.toString());
  }

  private String brief(String text) {
    return LoggedInput.scrubbed(text, LONGEST_TEXT, settings.secrets());
  }

  /** ISO 8601 in UTC. A formatter would take longer to load than the rest of the log. */
  static String timestamp(long epochMillis) {
    long millis = epochMillis % MILLIS_PER_DAY;
    StringBuilder text =
        new StringBuilder(LocalDate.ofEpochDay(epochMillis / MILLIS_PER_DAY).toString());
    pad(text.append('T'), millis / 3_600_000, 2);
    pad(text.append(':'), millis / 60_000 % 60, 2);
    pad(text.append(':'), millis / 1000 % 60, 2);
    pad(text.append('.'), millis % 1000, 3);
    return text.append('Z').toString();
  }

  private static void pad(StringBuilder text, long value, int digits) {
    text.append(Long.toString(1000 + value), 4 - digits, 4);
  }
}
