package dev.toolhost.app.render;

import java.time.Duration;

/** A length of time, as briefly as it can be read. */
public final class Elapsed {
  private Elapsed() {}

  public static String of(Duration time) {
    if (time.toMinutes() > 0) {
      return time.toMinutes() + " min " + time.toSecondsPart() + " s";
    }
    return time.toSeconds() > 0
        ? time.toSeconds() + "." + time.toMillisPart() / 100 + " s"
        : time.toMillis() + " ms";
  }
}
