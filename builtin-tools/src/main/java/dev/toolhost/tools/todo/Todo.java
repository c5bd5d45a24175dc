package dev.toolhost.tools.todo;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.Json;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One task. Its JSON is the same in a call, a result and the saved list. */
public record Todo(
    @Bounds(min = 1) String content,
    Status status,
    @Nullable String id,
    @Nullable Priority priority,
    @JsonPropertyDescription("Shown while in progress, such as \"Running tests\".")
        @Nullable String activeForm) {

  /** How far along a task is. */
  public enum Status {
    @JsonProperty("pending")
    PENDING("○"),
    @JsonProperty("in_progress")
    IN_PROGRESS("◐"),
    @JsonProperty("completed")
    COMPLETED("●");

    private final String mark;

    Status(String mark) {
      this.mark = mark;
    }

    public String mark() {
      return mark;
    }
  }

  /** How much a task matters. */
  public enum Priority {
    @JsonProperty("high")
    HIGH,
    @JsonProperty("medium")
    MEDIUM,
    @JsonProperty("low")
    LOW
  }

  public ObjectNode toJson() {
    ObjectNode json = Json.object();
    if (id != null) {
      json.put("id", id);
    }
    json.put("content", content).put("status", key(status));
    if (priority != null) {
      json.put("priority", key(priority));
    }
    return activeForm == null ? json : json.put("activeForm", activeForm);
  }

  /** Throws {@link IllegalArgumentException} if this is not a task. */
  static Todo fromJson(JsonNode json) {
    String priority = json.path("priority").textValue();
    return new Todo(
        json.required("content").asText(),
        Status.valueOf(json.required("status").asText().toUpperCase(Locale.ROOT)),
        json.path("id").textValue(),
        priority == null ? null : Priority.valueOf(priority.toUpperCase(Locale.ROOT)),
        json.path("activeForm").textValue());
  }

  String render() {
    StringBuilder line = new StringBuilder(status.mark()).append(' ');
    line.append(content.replace("\n", "\n  "));
    if (priority != null) {
      line.append(" [").append(key(priority)).append(']');
    }
    if (status == Status.IN_PROGRESS && activeForm != null && !activeForm.isBlank()) {
      line.append(" (").append(activeForm).append(')');
    }
    return line.toString();
  }

  private static String key(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT);
  }
}
