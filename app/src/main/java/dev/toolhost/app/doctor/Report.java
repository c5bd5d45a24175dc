package dev.toolhost.app.doctor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.render.Counted;
import java.util.LinkedHashSet;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the checks found, in the order that they found it. */
final class Report {
  private enum Status {
    OK,
    WARNING,
    PROBLEM;

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  private record Line(String area, Status status, String message, @Nullable String fix) {}

  private final Set<Line> lines = new LinkedHashSet<>();

  void ok(String area, String message) {
    lines.add(new Line(area, Status.OK, message, null));
  }

  /** Calls work, though probably not as the user means them to. */
  void warning(String area, String message, String fix) {
    lines.add(new Line(area, Status.WARNING, message, fix));
  }

  /** Something that is configured cannot work. */
  void problem(String area, String message, String fix) {
    lines.add(new Line(area, Status.PROBLEM, message, fix));
  }

  boolean hasProblems() {
    return count(Status.PROBLEM) > 0;
  }

  ObjectNode data() {
    ObjectNode data = Json.object().put("ok", !hasProblems());
    ArrayNode checks = data.putArray("checks");
    for (Line line : lines) {
      checks
          .addObject()
          .put("area", line.area())
          .put("status", line.status().key())
          .put("message", line.message())
          .put("fix", line.fix())
          .removeNulls();
    }
    return data;
  }

  String text() {
    StringBuilder text = new StringBuilder();
    for (Line line : lines) {
      String start = String.format("%-8s %-10s ", line.status().key(), line.area());
      String detail = line.message() + (line.fix() == null ? "" : "\nFix: " + line.fix());
      text.append(start).append(detail.replace("\n", "\n" + " ".repeat(start.length())));
      text.append('\n');
    }
    return text
        + "\n"
        + Counted.of(count(Status.PROBLEM), "problem")
        + ", "
        + Counted.of(count(Status.WARNING), "warning")
        + ".";
  }

  private long count(Status status) {
    return lines.stream().filter(line -> line.status() == status).count();
  }
}
