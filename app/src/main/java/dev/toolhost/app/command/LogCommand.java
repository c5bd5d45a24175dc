package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Shortened;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Counted;
import dev.toolhost.app.render.OutputFormat;
import dev.toolhost.app.render.Printer;
import dev.toolhost.runtime.audit.AuditFilter;
import dev.toolhost.runtime.audit.AuditReader;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows the audit log. */
public final class LogCommand implements Subcommand {
  private static final int LONGEST_INPUT = 120;

  @Override
  public String name() {
    return "log";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about(
            "Show the audit log, oldest call first.",
            "--session filters too. --output json gives one whole record a line.")
        .option("--tool", "NAME", "Only this tool. A final * stands for the rest of the name.")
        .choice("--verdict", List.of("allow", "ask", "deny"), "Only calls with this verdict.")
        .option(
            "--since",
            "TIME",
            "From this time: an age such as 2h, a date, or 2027-01-04T09:00:00Z.")
        .option("--until", "TIME", "Up to this time.")
        .flag("--follow", "Keep showing calls as they end.")
        .examples(
            "toolhost log --verdict deny --since 1d",
            "toolhost log --tool 'mcp__github__*' --follow");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    AuditFilter filter =
        new AuditFilter(
            options.value("--tool"),
            options.choice("--verdict", Permission.class).orElse(null),
            options.value("--session"),
            time(options, "--since"),
            time(options, "--until"));
    AuditReader reader = new AuditReader(context.hostBuilder().request().home(), filter);
    Printer printer = context.printer();
    AtomicBoolean matched = new AtomicBoolean();
    Consumer<JsonNode> show =
        record -> {
          matched.set(true);
          printer.answer(
              printer.format() == OutputFormat.YAML ? Json.array().add(record) : record,
              () -> line(record));
        };
    if (options.has("--follow")) {
      reader.follow(show, printer::isDelivering);
    } else {
      reader.read(show);
    }
    if (!matched.get()) {
      printer.notice("No logged call matches.");
    }
    if (reader.damagedLines() > 0) {
      printer.notice("Left out " + Counted.of(reader.damagedLines(), "damaged line") + ".");
    }
    return 0;
  }

  private static String line(JsonNode record) {
    // A caller chooses the tool's name, and must not be able to forge a line with it.
    return ControlCharacters.oneLine(
        String.format(
            Locale.ROOT,
            "%s  %-8s %-5s %-14s %6d ms  %s %s%s",
            record.path("time").asText(),
            record.path("frontEnd").asText(),
            record.path("verdict").asText("-"),
            record.path("outcome").asText(),
            record.path("durationMs").asLong(),
            record.path("tool").asText(),
            Shortened.to(Json.text(record.path("input")), LONGEST_INPUT, "…"),
            record.has("rule") ? "  by " + record.get("rule").asText() : ""));
  }

  private static @Nullable Instant time(Options options, String option) throws ToolException {
    String value = options.value(option);
    if (value == null) {
      return null;
    }
    try {
      if (!value.contains("-")) {
        return Instant.now().minus(Objects.requireNonNull(options.duration(option)));
      }
      return value.contains("T")
          ? OffsetDateTime.parse(value).toInstant()
          : LocalDate.parse(value).atStartOfDay(ZoneId.systemDefault()).toInstant();
    } catch (DateTimeParseException | ToolException e) {
      throw Options.usage(
          option
              + " takes an age such as 2h, a date, or a time with its zone such as 2027-01-04T09:00:00Z.");
    }
  }
}
