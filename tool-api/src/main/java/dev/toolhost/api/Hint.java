package dev.toolhost.api;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;

/** An MCP tool annotation. */
public enum Hint {
  READ_ONLY("readOnly"),
  DESTRUCTIVE("destructive"),
  IDEMPOTENT("idempotent"),
  OPEN_WORLD("openWorld");

  private final String key;

  Hint(String key) {
    this.key = key;
  }

  /** A value for {@link Tool#metadata} in which these hints are true and the others false. */
  public static ObjectNode metadata(Hint... hints) {
    ObjectNode metadata = Json.object();
    ObjectNode annotations = metadata.putObject("annotations");
    for (Hint hint : values()) {
      annotations.put(hint.key + "Hint", List.of(hints).contains(hint));
    }
    return metadata;
  }

  /** Whether the tool claims this, spelled with or without the {@code Hint} suffix. */
  public boolean isClaimedBy(Tool<?, ?> tool) {
    JsonNode annotations = tool.metadata().path("annotations");
    return annotations.path(key + "Hint").asBoolean(annotations.path(key).asBoolean(false));
  }
}
