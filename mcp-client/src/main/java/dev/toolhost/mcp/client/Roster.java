package dev.toolhost.mcp.client;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** A host's servers in listing order, and which of them a name means. */
record Roster(List<Member> members) {
  /** The config as it is, or as unusable if another server's tools would have the same names. */
  static ServerConfig unlessClashing(ServerConfig config, List<ServerConfig> all) {
    String prefix = Namespace.prefixOf(config.name());
    for (ServerConfig other : all) {
      boolean bothOn =
          !(config.endpoint() instanceof Endpoint.Off || other.endpoint() instanceof Endpoint.Off);
      if (bothOn
          && !other.name().equals(config.name())
          && Namespace.prefixOf(other.name()).equals(prefix)) {
        return ServerConfig.unusable(
            config.name(),
            ErrorKind.SETTINGS,
            "Servers \""
                + config.name()
                + "\" and \""
                + other.name()
                + "\" would both name their tools "
                + prefix
                + "*. Rename one.");
      }
    }
    return config;
  }

  /** A tool or prompt, from the running server's own list. */
  <T> Optional<T> find(String name, Function<Member, Named<T>> items)
      throws ToolException, InterruptedException {
    ToolException failure = null;
    for (Member member : candidates(name)) {
      try {
        T item = items.apply(member).find(name);
        // Behind a server that failed, only an exact name is safe: that one may own the others.
        if (item != null && (failure == null || items.apply(member).knownNames().contains(name))) {
          return Optional.of(item);
        }
      } catch (ToolException e) {
        failure = failure == null ? e : failure;
      }
    }
    if (failure != null) {
      throw failure;
    }
    return Optional.empty();
  }

  /** The servers whose tables could hold the name, the longest prefix first. */
  List<Member> candidates(String name) {
    String plain = McpOrigin.normalize(name);
    List<Member> found = new ArrayList<>(1);
    for (Member member : members) {
      if (member.namespace().mayHold(plain)) {
        int position = 0;
        while (position < found.size()
            && found.get(position).namespace().prefix().length()
                >= member.namespace().prefix().length()) {
          position++;
        }
        found.add(position, member);
      }
    }
    return found;
  }

  Member require(String name) throws ToolException {
    Member respelled = null;
    for (Member member : members) {
      if (member.name().equals(name)) {
        return member;
      }
      if (member.namespace().prefix().equals(Namespace.prefixOf(name))) {
        respelled = member;
      }
    }
    if (respelled != null) {
      return respelled;
    }
    String known = members.stream().map(Member::name).collect(Collectors.joining(", "));
    throw ToolException.invalidInput(
        "No MCP server is named \""
            + name
            + "\". "
            + (known.isEmpty() ? "None is configured." : "Configured: " + known + "."));
  }
}
