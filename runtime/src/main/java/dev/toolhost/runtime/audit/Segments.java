package dev.toolhost.runtime.audit;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/**
 * The log's files, {@code audit-000001.jsonl} and up. A full one is never renamed: writers move on
 * to the next, so neither they nor readers need a lock.
 */
record Segments(Path folder) {
  private static final String PREFIX = "audit-";
  private static final String SUFFIX = ".jsonl";
  private static final int DIGITS = 6;

  static Segments under(Path toolhostHome) {
    return new Segments(toolhostHome.resolve("audit"));
  }

  Path file(long number) {
    String digits = Long.toString(number);
    return folder.resolve(
        PREFIX + "0".repeat(Math.max(0, DIGITS - digits.length())) + digits + SUFFIX);
  }

  /** Oldest first. */
  List<Long> numbers() {
    List<Long> numbers = new ArrayList<>();
    for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
      if (name.startsWith(PREFIX) && name.endsWith(SUFFIX)) {
        try {
          numbers.add(Long.parseLong(name, PREFIX.length(), name.length() - SUFFIX.length(), 10));
        } catch (NumberFormatException notOurs) {
          // Such as a copy that the user made.
        }
      }
    }
    Collections.sort(numbers);
    return numbers;
  }
}
