package dev.toolhost.tools.search.walk;

/** Where one piece of work reports. Each method throws a CancellationException to end it early. */
public interface Findings {
  /** May block until earlier work has been delivered. */
  void add(Finding finding);

  /** Call this now and then during long work. */
  void checkWanted();

  /** Blocks until all earlier work is done. Call it before taking much memory, so only one does. */
  void awaitTurn();
}
