package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.protocol.Fingerprint;
import dev.toolhost.mcp.protocol.Revision;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One server's settings with everything resolved. Equal values can share one connection. */
public final class ServerConfig {
  /** What an entry inherits from its host. */
  public record Defaults(
      Path projectRoot, List<Path> workingDirectories, Map<String, String> environment) {}

  /**
   * How long to wait.
   *
   * @param idle for a call's answer or next sign of progress
   * @param total for a call, whatever it reports
   */
  record Timeouts(Duration startup, Duration idle, Duration total) {}

  private final String name;
  private final ObjectNode entry;
  private final Path projectRoot;
  private final Map<String, String> environment;
  private final Endpoint endpoint;
  private final Timeouts timeouts;
  private final @Nullable ArrayNode roots;
  private final @Nullable Revision revision;

  private ServerConfig(String name, ObjectNode entry, Defaults defaults, @Nullable Endpoint off)
      throws ToolException {
    EntryReader reader = new EntryReader(name, entry, defaults);
    this.name = name;
    this.entry = entry.deepCopy();
    this.entry.remove("roots");
    this.projectRoot = defaults.projectRoot();
    this.environment = reader.inheritedEnvironment();
    this.endpoint = off != null ? off : reader.endpoint();
    this.timeouts = reader.timeouts();
    this.roots = reader.roots();
    this.revision = reader.revision();
  }

  /** Reads an entry of {@code mcpServers} whose variables are expanded. Does no I/O. */
  public static ServerConfig parse(String name, ObjectNode expandedEntry, Defaults defaults)
      throws ToolException {
    return new ServerConfig(name, expandedEntry, defaults, null);
  }

  /** A server that cannot be used, so that its status, and calls to it, give this reason. */
  public static ServerConfig unusable(String name, ErrorKind kind, String reason) {
    try {
      Defaults none = new Defaults(Path.of(""), List.of(), Map.of());
      return new ServerConfig(
          name, Json.object().put("problem", reason), none, new Endpoint.Off(kind, reason));
    } catch (ToolException e) {
      throw new IllegalStateException("An empty entry has no value that could be wrong.", e);
    }
  }

  /** Its key in settings. */
  public String name() {
    return name;
  }

  /** The entry's {@code sandbox} value, unread; a missing node if there is none. */
  public JsonNode sandbox() {
    return entry.path("sandbox");
  }

  Endpoint endpoint() {
    return endpoint;
  }

  boolean isDeclaredOldSse() {
    return endpoint instanceof Endpoint.Remote remote && remote.oldSse();
  }

  Timeouts timeouts() {
    return timeouts;
  }

  /** The part of the host's environment that applies to this server. */
  Map<String, String> environment() {
    return environment;
  }

  /** Null where the server has not opted in. */
  @Nullable ArrayNode roots() {
    return roots;
  }

  /** Null where it is to be found out. */
  @Nullable Revision revision() {
    return revision;
  }

  /** A file name for this server in this project, which outlasts changes to the entry. */
  String fileName() {
    return filePrefix() + Fingerprint.of(name + "\0" + projectRoot);
  }

  /** How {@link #fileName} begins in every project. */
  String filePrefix() {
    String plain = McpOrigin.normalize(name);
    return plain.substring(0, Math.min(plain.length(), 40)) + "-";
  }

  /** Changes with the entry. */
  String fingerprint() {
    return Fingerprint.of(Json.text(entry) + (roots != null));
  }

  /** Whether a running server could go from the other's settings to these by a roots notice. */
  boolean equalsApartFromRoots(ServerConfig other) {
    return name.equals(other.name)
        && entry.equals(other.entry)
        && projectRoot.equals(other.projectRoot)
        && environment.equals(other.environment)
        && (roots == null) == (other.roots == null);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ServerConfig config
        && equalsApartFromRoots(config)
        && Objects.equals(roots, config.roots);
  }

  @Override
  public int hashCode() {
    return name.hashCode() * 31 + entry.hashCode();
  }

  /** The name only, since the entry may hold secrets. */
  @Override
  public String toString() {
    return name;
  }
}
