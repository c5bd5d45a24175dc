package dev.toolhost.runtime.settings;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The origin of a setting.
 *
 * @param file null for the command line
 * @param base what a rule's {@code /path} is relative to
 */
public record Source(Scope scope, @Nullable Path file, Path base) {
  /** Completes "in ...". */
  public String label() {
    return file == null ? "the command line" : file.toString();
  }
}
