package dev.toolhost.api;

import java.util.List;

/** What could be listed, and one message for each part that could not. */
public record Listing<T>(List<T> items, List<String> problems) {
  public Listing {
    items = List.copyOf(items);
    problems = List.copyOf(problems);
  }

  public static <T> Listing<T> of(List<T> items) {
    return new Listing<>(items, List.of());
  }
}
