package dev.toolhost.runtime.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.settings.ServerEntry;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The sandbox that one {@link Settings} asks for. Making one does no I/O. Where a sandbox is asked
 * for and cannot be had, starting a process fails and says why; nothing is ever run unconfined.
 */
public final class Sandbox {
  private final Settings settings;
  private final Path spillFolder;
  private final Guards guards;
  private final Profile profile;

  public Sandbox(Settings settings, Policy policy, Path spillFolder) {
    this.settings = settings;
    this.spillFolder = spillFolder;
    this.guards = new Guards(policy);
    this.profile = Profile.forCommands(settings);
  }

  /** Also true where the setting is there but cannot be read, so that commands are refused. */
  public boolean isEnabled() {
    return profile.enabled;
  }

  /** Whether {@code autoAllowBashIfSandboxed} is in force. */
  public boolean autoAllowsBash() {
    return profile.enabled && profile.autoAllow && profile.problems.isEmpty();
  }

  /** Each setting, here or on a server, that is enforced more tightly than written or not valid. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(profile.warnings());
    for (ServerEntry server : settings.servers()) {
      if (server.expanded().has("sandbox")) {
        warnings.addAll(serverProfile(server.name(), server.expanded().get("sandbox")).warnings());
      }
    }
    return warnings;
  }

  /** The starter for tools' commands: the given one, unless the sandbox is on. */
  public ProcessStarter forCommands(ProcessStarter processes) {
    return confine(profile, processes);
  }

  /** The starter for a stdio server, given its entry's {@code sandbox} value, if it has one. */
  public ProcessStarter forServer(String name, @Nullable JsonNode value, ProcessStarter processes) {
    return confine(serverProfile(name, value), processes);
  }

  /** Tries a command in the sandbox, even one that is off. Gives what is wrong, with the fix. */
  public Optional<String> check(ProcessStarter processes) {
    try {
      new Bubblewrap(profile, settings, guards, spillFolder, processes).tryOut();
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(ToolException.reason(e));
    }
  }

  private Profile serverProfile(String name, @Nullable JsonNode value) {
    return Profile.forServer(name, value, settings, profile);
  }

  private ProcessStarter confine(Profile wanted, ProcessStarter processes) {
    return wanted.enabled
        ? new Bubblewrap(wanted, settings, guards, spillFolder, processes)
        : processes;
  }
}
