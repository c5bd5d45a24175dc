package dev.toolhost.runtime.call;

import org.jspecify.annotations.Nullable;

/**
 * How a session is opened.
 *
 * @param frontEnd for the log: {@code run}, {@code repl}, {@code serve} and so on
 * @param name a named session's todos are kept, and shared between processes
 * @param oneShot the session ends after one call
 */
public record SessionOptions(String frontEnd, @Nullable String name, boolean oneShot) {}
