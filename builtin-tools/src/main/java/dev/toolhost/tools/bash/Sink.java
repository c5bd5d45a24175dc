package dev.toolhost.tools.bash;

/** Takes a command's output. */
@FunctionalInterface
interface Sink {
  /** The bytes do not end in the middle of a UTF-8 character, unless the output does. */
  void accept(byte[] bytes, int length);
}
