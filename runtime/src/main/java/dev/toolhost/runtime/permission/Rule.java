package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;

/**
 * A parsed permission rule.
 *
 * @param source where it was written, in words
 */
record Rule(
    Permission effect,
    String text,
    String source,
    ToolPattern tool,
    Family family,
    Specifier specifier) {

  /** The kind of access that a rule's tool name stands for, whichever tool makes that access. */
  enum Family {
    READ,
    WRITE,
    SHELL,
    FETCH,
    NONE
  }

  /** What is between the parentheses. */
  sealed interface Specifier
      permits Everything, PathPattern, CommandPattern, DomainPattern, ArgumentPattern {}

  /** No parentheses, or {@code (*)}. */
  record Everything() implements Specifier {}

  boolean restricts() {
    return effect != Permission.ALLOW;
  }

  boolean isBare() {
    return specifier instanceof Everything;
  }

  String citation() {
    return "The rule " + text + in(source);
  }

  /** Where a rule was written, to follow its text. */
  static String in(String source) {
    return (source.equals("the command line") ? " on " : " in ") + source;
  }
}
