package dev.toolhost.app.serve;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.mcp.jsonrpc.RpcError;
import dev.toolhost.mcp.jsonrpc.RpcException;
import dev.toolhost.mcp.protocol.Fingerprint;
import dev.toolhost.mcp.protocol.Meta;
import dev.toolhost.runtime.settings.ServerEntry;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Recognises toolhost connecting to itself, as happens when an agent and toolhost read the same
 * {@code .mcp.json}. Other toolhosts, with settings of their own, are ordinary clients.
 */
final class LoopGuard {
  /** Holds marks for each {@code serve} among this process's ancestors. Servers inherit it. */
  private static final String VARIABLE = "TOOLHOST_SERVING";

  private final Map<String, String> environment;
  private final boolean isNested;

  LoopGuard(SettingsRequest request) throws ToolException {
    Path root = Settings.findProjectRoot(request);
    String files = Fingerprint.of(root + "\0" + request.home() + "\0" + request.files());
    String place = Fingerprint.of(root + "\0" + request.userHome());
    // A server inherits neither of these, so an entry that gives none means "toolhost, here".
    boolean isPlain =
        request.files().isEmpty() && !request.environment().containsKey("TOOLHOST_HOME");
    String ancestors = request.environment().getOrDefault(VARIABLE, "");
    isNested = ancestors.contains(isPlain ? place : files);
    environment = new HashMap<>(request.environment());
    environment.put(VARIABLE, ancestors + ":" + files + ":" + place);
  }

  /** The environment for what this process starts. */
  Map<String, String> environment() {
    return environment;
  }

  /** Whether a {@code serve} started this one, which has no other settings of its own. */
  boolean isNested() {
    return isNested;
  }

  /** Whether the workspace is just now connecting to an address that is our own. */
  static boolean isDialling(Workspace workspace, Predicate<String> isOwnUrl) {
    Set<String> selves = new HashSet<>();
    for (ServerEntry entry : workspace.host().configuration().last().settings().servers()) {
      if (isOwnUrl.test(entry.expanded().path("url").asText())) {
        selves.add(entry.name());
      }
    }
    return workspace.mcp().status().stream()
        .anyMatch(
            status ->
                selves.contains(status.name()) && status.state() == ServerStatus.State.STARTING);
  }

  static void refuseLoop(Terms terms, BooleanSupplier isSelf) throws RpcException {
    if (terms.clientName().equals(Meta.implementation().path("name").asText())
        && isSelf.getAsBoolean()) {
      throw Refusals.of(
          RpcError.INVALID_REQUEST,
          "This entry is toolhost itself, which is already serving these settings, so it is skipped.");
    }
  }
}
