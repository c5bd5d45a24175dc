package dev.toolhost.api;

import java.util.Objects;

/** toolhost's version, which the build writes into the jar's manifest. */
public final class Version {
  private Version() {}

  public static String current() {
    return Objects.requireNonNullElse(
        Version.class.getPackage().getImplementationVersion(), "(unpackaged)");
  }
}
