package dev.toolhost.runtime.call;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsRequest;
import dev.toolhost.runtime.spill.SpillFolder;
import java.util.ArrayList;
import java.util.List;

/** Everything that follows from one reading of the settings. A call uses one from start to end. */
public record Configuration(Settings settings, Policy policy, SpillFolder spills) {
  static Configuration load(SettingsRequest request) throws ToolException {
    Settings settings = Settings.load(request);
    SpillFolder spills = new SpillFolder(settings.projectRoot(), request.environment());
    return new Configuration(settings, new Policy(settings, spills.path()), spills);
  }

  /** What was skipped, or is probably a mistake. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(settings.warnings());
    warnings.addAll(policy.warnings());
    return warnings;
  }
}
