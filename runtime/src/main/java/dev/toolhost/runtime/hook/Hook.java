package dev.toolhost.runtime.hook;

import dev.toolhost.runtime.settings.Source;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One command hook from settings.
 *
 * @param arguments if present, the command is a program and no shell is involved
 * @param condition the permission rule in {@code if}
 * @param aimed false where its matcher or {@code if} is unreadable, so that it sees calls not meant
 *     for it
 * @param strict {@code onFailure} is {@code block}
 */
record Hook(
    Event event,
    NameMatcher matcher,
    String command,
    @Nullable List<String> arguments,
    @Nullable String condition,
    boolean aimed,
    Duration timeout,
    boolean async,
    boolean strict,
    Source source) {
  /** Equal for hooks that would run the same thing. */
  List<String> identity() {
    List<String> identity =
        new ArrayList<>(
            List.of(command, aimed + " " + async + " " + strict + " " + (arguments == null)));
    identity.addAll(Objects.requireNonNullElse(arguments, List.of()));
    return identity;
  }

  /** Whether it can keep a call from running, or a result from its caller. */
  boolean guards() {
    return !async && event.concernsACall() && (strict || event.precedesACall());
  }

  /**
   * Starts a sentence. It leaves out the command, which may hold a secret or a way round the hook.
   */
  String label() {
    return "A " + event.key() + " hook in " + source.label();
  }
}
