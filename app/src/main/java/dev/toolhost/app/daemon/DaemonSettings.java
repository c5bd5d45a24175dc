package dev.toolhost.app.daemon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.runtime.settings.Section;
import dev.toolhost.runtime.settings.Settings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * The {@code daemon} key.
 *
 * @param idle how long the daemon, and each server in it, stays without a call
 */
public record DaemonSettings(boolean autoStart, Duration idle, List<String> warnings) {
  private static final Duration DEFAULT_IDLE = Duration.ofMinutes(30);

  public static DaemonSettings of(Settings settings) {
    boolean autoStart = false;
    Duration idle = DEFAULT_IDLE;
    List<String> warnings = new ArrayList<>();
    List<Section> lowestRankFirst = new ArrayList<>(settings.sections("daemon"));
    Collections.reverse(lowestRankFirst);
    for (Section section : lowestRankFirst) {
      boolean understood = section.value().isObject();
      for (Map.Entry<String, JsonNode> field : section.value().properties()) {
        JsonNode value = field.getValue();
        if (field.getKey().equals("autoStart") && value.isBoolean()) {
          autoStart = value.booleanValue();
        } else if (field.getKey().equals("idleSeconds") && value.isInt() && value.intValue() > 0) {
          idle = Duration.ofSeconds(value.intValue());
        } else {
          understood = false;
        }
      }
      if (!understood) {
        warnings.add(
            "Part of \"daemon\" in "
                + section.source().label()
                + " is ignored. It takes \"autoStart\" (true or false) and \"idleSeconds\" (a whole number above 0).");
      }
    }
    return new DaemonSettings(autoStart, idle, warnings);
  }
}
