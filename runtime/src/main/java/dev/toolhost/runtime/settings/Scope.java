package dev.toolhost.runtime.settings;

/** Where a setting comes from, highest rank first. */
public enum Scope {
  FLAG,
  LOCAL,
  PROJECT,
  USER
}
