package dev.toolhost.app.render;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Spill;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.call.Outcome;

/** The one JSON shape that scripts get for every call, on failure too. */
public final class Envelope {
  private Envelope() {}

  public static ObjectNode of(Outcome outcome) {
    ObjectNode envelope = Json.object();
    if (!outcome.tool().isEmpty()) {
      envelope.put("tool", outcome.tool());
    }
    envelope.put("ok", outcome.ok());
    ToolResult result = outcome.result();
    if (outcome.ok() || !result.content().isEmpty()) {
      ArrayNode content = envelope.putArray("content");
      for (Content block : result.content()) {
        content.add(block.json());
      }
    }
    if (result.structured() != null) {
      envelope.set("structured", result.structured());
    }
    Spill spill = result.spill();
    if (spill != null) {
      envelope.putObject("spill").put("path", spill.path().toString()).put("chars", spill.chars());
    }
    Outcome.Failure error = outcome.error();
    if (error != null) {
      envelope.putObject("error").put("kind", error.kind().key()).put("message", error.message());
    }
    if (result.extra() != null && !result.extra().isEmpty()) {
      envelope.set("extra", result.extra());
    }
    return envelope.put("durationMs", outcome.duration().toMillis());
  }
}
