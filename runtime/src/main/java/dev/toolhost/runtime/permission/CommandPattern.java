package dev.toolhost.runtime.permission;

import java.util.function.Consumer;

/** The command of {@code Bash(command)}. */
record CommandPattern(String text) implements Rule.Specifier {
  static CommandPattern parse(String text, boolean restricts, Consumer<String> warn) {
    return new CommandPattern(text);
  }
}
