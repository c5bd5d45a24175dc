package dev.toolhost.app.serve;

import java.time.Duration;

/**
 * How much a server keeps for its clients, and for how long.
 *
 * @param patience how long a question waits for its answer, in either era
 * @param grace how long to wait for each further answer once standard input has ended
 * @param resources how many one subscription or legacy session may watch
 * @param idle how long an HTTP session lasts unused
 * @param idleWhenFull the same, when a new session needs its place
 * @param openRequests HTTP requests and streams, each of which has a thread
 */
record Limits(
    Duration patience,
    Duration grace,
    int resources,
    int sessions,
    Duration idle,
    Duration idleWhenFull,
    int openRequests) {
  static final Limits STANDARD =
      new Limits(
          Duration.ofMinutes(30),
          Duration.ofSeconds(5),
          10_000,
          1_024,
          Duration.ofHours(24),
          Duration.ofMinutes(10),
          2_048);
}
