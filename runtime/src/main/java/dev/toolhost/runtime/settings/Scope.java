package dev.toolhost.runtime.settings;

/** Where a setting comes from, highest rank first. */
public enum Scope {
  FLAG,
  LOCAL,
  PROJECT,
  USER,
  /** A project that the root lies inside, of which only deny and ask rules are used. */
  ENCLOSING
}
