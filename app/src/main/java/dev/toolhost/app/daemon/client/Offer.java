package dev.toolhost.app.daemon.client;

import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.console.Invocation.Terminals;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A command line with all of its surroundings but the streams, as it goes to a daemon. */
public record Offer(
    String traits,
    Path directory,
    Terminals terminals,
    boolean hasKeyboard,
    List<String> arguments,
    Map<String, String> environment) {
  private static final int FIXED_PARTS = 5;

  static Message encode(Invocation invocation) throws IOException {
    Terminals terminals = invocation.terminals();
    List<String> parts = new ArrayList<>();
    parts.add(ProcessTraits.build());
    parts.add(ProcessTraits.of(invocation.environment()));
    parts.add(invocation.directory().toString());
    parts.add(
        (terminals.in() ? "0" : "")
            + (terminals.out() ? "1" : "")
            + (terminals.err() ? "2" : "")
            + (invocation.keyboard().isPresent() ? "k" : ""));
    parts.add(Integer.toString(invocation.arguments().size()));
    parts.addAll(invocation.arguments());
    for (Map.Entry<String, String> variable : invocation.environment().entrySet()) {
      parts.add(variable.getKey());
      parts.add(variable.getValue());
    }
    return Message.of(Message.Kind.OFFER, 0, parts.toArray(new String[0]));
  }

  /** Empty for another build's offer, whose other parts may mean something else. */
  public static Optional<Offer> decode(Message message, String build) {
    if (!message.text(0).equals(build)) {
      return Optional.empty();
    }
    int firstVariable = FIXED_PARTS + message.number(4);
    List<String> arguments = new ArrayList<>();
    for (int i = FIXED_PARTS; i < firstVariable; i++) {
      arguments.add(message.text(i));
    }
    Map<String, String> environment = new HashMap<>();
    for (int i = firstVariable; i < message.parts().size(); i += 2) {
      environment.put(message.text(i), message.text(i + 1));
    }
    String marks = message.text(3);
    return Optional.of(
        new Offer(
            message.text(1),
            Path.of(message.text(2)),
            new Terminals(marks.contains("0"), marks.contains("1"), marks.contains("2")),
            marks.contains("k"),
            arguments,
            environment));
  }

  /** Leaves out the environment, which holds secrets. */
  @Override
  public String toString() {
    return "Offer[" + directory + "]";
  }
}
