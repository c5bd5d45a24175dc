package dev.toolhost.mcp.protocol;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.toolhost.api.Json;
import java.util.Optional;

/** A published revision of MCP, oldest first. */
public enum Revision {
  V2024_11_05("2024-11-05"),
  V2025_03_26("2025-03-26"),
  V2025_06_18("2025-06-18"),
  V2025_11_25("2025-11-25"),
  V2026_07_28("2026-07-28");

  public static final Revision LATEST = V2026_07_28;
  public static final Revision LATEST_LEGACY = V2025_11_25;

  private final String id;

  Revision(String id) {
    this.id = id;
  }

  public static Optional<Revision> find(String id) {
    for (Revision revision : values()) {
      if (revision.id.equals(id)) {
        return Optional.of(revision);
      }
    }
    return Optional.empty();
  }

  /** The newest revision that a peer's list of supported versions shares with us. */
  public static Optional<Revision> newestOf(JsonNode ids) {
    Revision newest = null;
    for (JsonNode id : ids) {
      Revision known = find(id.asText()).orElse(null);
      if (known != null && (newest == null || known.isAtLeast(newest))) {
        newest = known;
      }
    }
    return Optional.ofNullable(newest);
  }

  /** Every revision's id, newest first. */
  public static ArrayNode ids() {
    ArrayNode ids = Json.array();
    for (Revision revision : values()) {
      ids.insert(0, revision.id);
    }
    return ids;
  }

  /** The date that names it on the wire. */
  public String id() {
    return id;
  }

  /** Whether it is stateless, with no {@code initialize} and no requests from the server. */
  public boolean isModern() {
    return isAtLeast(V2026_07_28);
  }

  public boolean isAtLeast(Revision other) {
    return compareTo(other) >= 0;
  }
}
