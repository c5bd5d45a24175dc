package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether the project's settings and extensions, as they were loaded, are what the user agreed to.
 */
public final class ProjectTrust {
  private final Layout layout;
  private final ProjectContent content;
  private final List<SettingsFile> waiting = new ArrayList<>();
  private final @Nullable TrustRecord stored;
  private final @Nullable String fingerprint;
  private final Stamps stamps;

  /** Files in {@code named}, as real paths, apply without trust because the user named them. */
  ProjectTrust(Layout layout, Set<Path> named, Stamps stamps) throws ToolException {
    this.layout = layout;
    this.stamps = stamps;
    this.stored = TrustRecord.read(layout, stamps);
    this.content = ProjectContent.read(layout, stamps);
    this.fingerprint = stored == null ? null : content.fingerprint();
    for (SettingsFile file : content.files()) {
      if (needsTrust(file.root())
          && (named.isEmpty() || !named.contains(RealPath.of(file.path())))) {
        waiting.add(file);
      }
    }
  }

  private static boolean needsTrust(JsonNode root) {
    for (Map.Entry<String, JsonNode> setting : root.properties()) {
      if (!setting.getKey().equals("permissions") && waits(setting)) {
        return true;
      }
    }
    for (Map.Entry<String, JsonNode> setting : root.path("permissions").properties()) {
      if (waits(setting)) {
        return true;
      }
    }
    return false;
  }

  private static boolean waits(Map.Entry<String, JsonNode> setting) {
    JsonNode value = setting.getValue();
    boolean blank = value.isNull() || (value.isContainerNode() && value.isEmpty());
    return !blank && !List.of("deny", "ask", "$schema").contains(setting.getKey());
  }

  /** Also true where there is nothing to trust. */
  public boolean isTrusted() {
    return isGranted() || (waiting.isEmpty() && content.extensions().isEmpty() && !lostGuards());
  }

  /** Whether the user has trusted this very content, rather than there being nothing to trust. */
  public boolean isGranted() {
    return stored != null && stored.fingerprints().contains(fingerprint);
  }

  private boolean lostGuards() {
    return stored != null && stored.guarded() && !isGranted();
  }

  /** What trusting turns on, a line for each thing, with no secrets and no control characters. */
  public List<String> summary() {
    List<String> lines = new ArrayList<>();
    for (SettingsFile file : content.files()) {
      String where = layout.root().relativize(file.path()) + ": ";
      for (Map.Entry<String, JsonNode> setting : Secrets.mask(file.root()).properties()) {
        describe(where, setting, lines);
      }
    }
    for (Path extension : content.extensions()) {
      lines.add(layout.root().relativize(extension) + ": extension");
    }
    lines.replaceAll(Documents::printable);
    return lines;
  }

  private static void describe(
      String where, Map.Entry<String, JsonNode> setting, List<String> lines) {
    if (!setting.getValue().isObject()) {
      if (waits(setting)) {
        lines.add(where + setting.getKey() + " " + Json.text(setting.getValue()));
      }
      return;
    }
    boolean isPermissions = setting.getKey().equals("permissions");
    for (Map.Entry<String, JsonNode> part : setting.getValue().properties()) {
      if (!isPermissions || waits(part)) {
        lines.add(
            where + setting.getKey() + "." + part.getKey() + " " + Json.text(part.getValue()));
      }
    }
  }

  /** The project's servers that will not start until it is trusted. */
  public List<String> waitingServers() {
    Set<String> names = new LinkedHashSet<>();
    for (SettingsFile file : isTrusted() ? List.<SettingsFile>of() : waiting) {
      for (Map.Entry<String, JsonNode> server : file.servers().entrySet()) {
        if (!server.getValue().path("disabled").asBoolean()) {
          names.add(server.getKey());
        }
      }
    }
    return List.copyOf(names);
  }

  /**
   * Fails if the project was trusted with hooks or a sandbox and has changed, so that no call runs
   * without them.
   */
  public void requireGuards() throws ToolException {
    if (lostGuards()) {
      throw new ToolException(
          ErrorKind.UNTRUSTED,
          "The settings or extensions of "
              + layout.root()
              + " changed after you trusted them with hooks or a sandbox, and no call runs without those. Review the change, then run: toolhost trust");
    }
  }

  /** Trusts the content that {@link #summary} describes. Load the settings again afterwards. */
  public void grant(FileStore files) throws ToolException, InterruptedException {
    TrustRecord granted = new TrustRecord(List.of(content.fingerprint()), content.hasGuards());
    if (!content.extensions().isEmpty() && stamps.changed()) {
      throw new ToolException(
          ErrorKind.UNTRUSTED,
          "The project changed while you were reviewing it. Run toolhost trust again.");
    }
    try {
      files.locked(
          layout.trustFile(),
          () -> {
            granted.save(layout, files);
            return granted;
          });
    } catch (IOException e) {
      throw Documents.failure("save " + layout.trustFile(), e);
    }
  }

  ProjectContent content() {
    return content;
  }

  String notice() {
    return "The project "
        + layout.root()
        + (stored == null ? " is not trusted" : " has changed since you trusted it")
        + ", so only its deny and ask rules apply. To use its other settings and its extensions, run: toolhost trust";
  }
}
