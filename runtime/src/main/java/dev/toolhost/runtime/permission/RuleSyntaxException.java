package dev.toolhost.runtime.permission;

/** A rule that cannot be read. The message says why, as a clause. */
final class RuleSyntaxException extends Exception {
  RuleSyntaxException(String problem) {
    super(problem);
  }
}
