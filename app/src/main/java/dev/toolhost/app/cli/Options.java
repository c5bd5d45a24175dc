package dev.toolhost.app.cli;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Model.PositionalParamSpec;
import picocli.CommandLine.ParseResult;

/** A parsed command line. An option counts wherever it stands, before or after the subcommand. */
public final class Options {
  private final Map<String, List<String>> values = new HashMap<>();
  private final List<String> words = new ArrayList<>();

  Options(ParseResult root) {
    for (ParseResult level = root; level != null; level = level.subcommand()) {
      for (OptionSpec option : level.matchedOptionsSet()) {
        values
            .computeIfAbsent(option.longestName(), unused -> new ArrayList<>())
            .addAll(option.originalStringValues());
      }
      for (PositionalParamSpec positional : level.matchedPositionalsSet()) {
        words.addAll(positional.originalStringValues());
      }
    }
  }

  public boolean has(String flag) {
    String value = value(flag);
    return values.containsKey(flag) && !"false".equalsIgnoreCase(value);
  }

  /** The last value given. */
  public @Nullable String value(String option) {
    List<String> given = values(option);
    return given.isEmpty() ? null : given.get(given.size() - 1);
  }

  public String required(String option) throws ToolException {
    String value = value(option);
    if (value == null) {
      throw usage(option + " is required.");
    }
    return value;
  }

  public List<String> values(String option) {
    return values.getOrDefault(option, List.of());
  }

  /** The positional words. */
  public List<String> words() {
    return words;
  }

  /** The constant that the option spells in lower case. */
  public <E extends Enum<E>> Optional<E> choice(String option, Class<E> type) throws ToolException {
    String value = value(option);
    if (value == null) {
      return Optional.empty();
    }
    List<String> choices = new ArrayList<>();
    for (E constant : type.getEnumConstants()) {
      choices.add(constant.name().toLowerCase(Locale.ROOT));
      if (constant.name().equalsIgnoreCase(value)) {
        return Optional.of(constant);
      }
    }
    throw usage(option + " takes " + String.join(", ", choices) + "; not \"" + value + "\".");
  }

  /**
   * Reads {@code 500ms}, {@code 30s}, {@code 1.5m}, {@code 2h} or {@code 7d}; a bare number is
   * seconds.
   */
  public @Nullable Duration duration(String option) throws ToolException {
    String value = value(option);
    if (value == null) {
      return null;
    }
    Matcher parts = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?)(ms|s|m|h|d|)").matcher(value);
    Map<String, Long> unitMillis =
        Map.of("ms", 1L, "", 1_000L, "s", 1_000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);
    long millis =
        parts.matches()
            ? Math.round(
                Double.parseDouble(parts.group(1)) * unitMillis.getOrDefault(parts.group(2), 0L))
            : 0;
    if (millis == 0) {
      throw usage(option + " takes a duration such as 500ms, 30s or 5m; not \"" + value + "\".");
    }
    return Duration.ofMillis(millis);
  }

  public static ToolException usage(String message) {
    return new ToolException(ErrorKind.USAGE, message);
  }
}
