package dev.toolhost.runtime.call;

import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.audit.AuditLog;
import dev.toolhost.runtime.hook.Hooks;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.sandbox.Sandbox;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsRequest;
import dev.toolhost.runtime.spill.SpillFolder;
import java.util.ArrayList;
import java.util.List;

/**
 * Everything that follows from one reading of the settings. A call uses one from start to end.
 *
 * @param commands starts the processes of tools, in the sandbox if that is on
 */
public record Configuration(
    Settings settings,
    Policy policy,
    SpillFolder spills,
    Hooks hooks,
    AuditLog audit,
    Sandbox sandbox,
    ProcessStarter commands) {
  static Configuration load(SettingsRequest request, ProcessStarter processes)
      throws ToolException {
    Settings settings = Settings.load(request);
    SpillFolder spills = new SpillFolder(settings.projectRoot(), request.environment());
    Policy policy = new Policy(settings, spills.path());
    Sandbox sandbox = new Sandbox(settings, policy, spills.path());
    return new Configuration(
        settings,
        policy,
        spills,
        new Hooks(settings, policy),
        new AuditLog(settings),
        sandbox,
        sandbox.forCommands(processes));
  }

  /** What was skipped, or is probably a mistake. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(settings.warnings());
    warnings.addAll(policy.warnings());
    warnings.addAll(hooks.warnings());
    warnings.addAll(audit.warnings());
    warnings.addAll(sandbox.warnings());
    return warnings;
  }
}
