package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Listing;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One list of a server's tools or prompts, under the names that callers use. */
final class NameTable<T> {
  /** Makes an item, or throws to leave that one out. */
  interface Maker<T> {
    T make(String listedName, McpOrigin origin, ObjectNode definition) throws ToolException;
  }

  private final JsonNode source;
  private final Namespace namespace;
  private final Map<String, T> byListedName = new LinkedHashMap<>();
  private final Map<String, T> byOwnName = new HashMap<>();
  private final Map<String, T> byFullName = new HashMap<>();
  private final List<String> problems = new ArrayList<>();

  NameTable(JsonNode definitions, Namespace namespace, String noun, Maker<T> maker) {
    this.source = definitions;
    this.namespace = namespace;
    Map<String, ObjectNode> named = new LinkedHashMap<>();
    Map<String, Integer> claims = new HashMap<>();
    for (JsonNode definition : definitions) {
      String name = definition.path("name").textValue();
      if (name == null || name.isEmpty()) {
        problems.add(
            "Server \""
                + namespace.server()
                + "\" lists a "
                + noun
                + " with no name, which is left out.");
      } else if (named.putIfAbsent(name, (ObjectNode) definition) == null) {
        String plain = McpOrigin.normalize(name);
        claims.put(plain, claims.getOrDefault(plain, 0) + 1);
      } else {
        problems.add(leftOut(noun, name, "It is listed twice; the first is used."));
      }
    }
    for (Map.Entry<String, ObjectNode> entry : named.entrySet()) {
      try {
        add(entry.getKey(), entry.getValue(), claims, maker);
      } catch (ToolException e) {
        problems.add(leftOut(noun, entry.getKey(), e.getMessage()));
      }
    }
  }

  /** Of names that collide, one that needed no change keeps its plain form. */
  private void add(String name, ObjectNode definition, Map<String, Integer> claims, Maker<T> maker)
      throws ToolException {
    McpOrigin origin = new McpOrigin(namespace.server(), name);
    String plain = McpOrigin.normalize(name);
    String full = namespace.prefix() + plain;
    boolean ownsFullName = plain.equals(name) || claims.getOrDefault(plain, 0) == 1;
    String listed = ownsFullName && namespace.isFree(full) ? full : namespace.distinct(origin);
    if (byListedName.containsKey(listed)) {
      throw new ToolException("Its name clashes with another's.");
    }
    T item = maker.make(listed, origin, definition);
    byListedName.put(listed, item);
    byOwnName.put(name, item);
    if (ownsFullName) {
      byFullName.put(full, item);
    }
  }

  private String leftOut(String noun, String name, String reason) {
    return "Server \""
        + namespace.server()
        + "\": "
        + noun
        + " \""
        + name
        + "\" is left out. "
        + reason;
  }

  /** Whether this table was built from that very list. */
  @SuppressWarnings("ReferenceEquality") // A catalog keeps an unchanged list's object.
  boolean isOf(JsonNode definitions) {
    return source == definitions;
  }

  Listing<T> listing() {
    return new Listing<>(new ArrayList<>(byListedName.values()), problems);
  }

  Set<String> names() {
    return byListedName.keySet();
  }

  /**
   * Finds an item by its listed or original name, with hyphens or without. No other character is
   * folded: all names of one length in another script would be the same name.
   */
  @Nullable T find(String name) {
    T item = byListedName.get(name);
    if (item != null) {
      return item;
    }
    String own = namespace.strip(name);
    if (own == null) {
      return byListedName.get(name.replace('-', '_'));
    }
    item = byOwnName.get(own);
    String plain = namespace.prefix() + own.replace('-', '_');
    return item != null ? item : byListedName.getOrDefault(plain, byFullName.get(plain));
  }
}
