package dev.toolhost.app;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.DaemonThreads;
import dev.toolhost.api.Json;
import dev.toolhost.api.RecordSchema;
import dev.toolhost.runtime.registry.InputValidator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Loads the schema machinery on a second core, while the first parses flags and reads settings. */
final class Warmup implements Runnable {
  private record Sample(
      @JsonProperty("text") @JsonPropertyDescription("") String text,
      @Bounds(min = 1) @Nullable Integer count) {}

  private Warmup() {}

  static void startFor(List<String> arguments) {
    if (arguments.contains("--tool")
        || arguments.contains("serve")
        || arguments.contains("batch")) {
      DaemonThreads.start("toolhost-warmup", new Warmup());
    }
  }

  @Override
  public void run() {
    InputValidator.of(RecordSchema.of(Sample.class)).faults(Json.object().put("text", ""));
  }
}
