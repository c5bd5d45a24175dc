package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.protocol.McpHeaders;
import dev.toolhost.mcp.protocol.Revision;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Reads and checks the keys of one server's entry. No message repeats a value: it may be secret.
 */
final class EntryReader {
  private final String name;
  private final ObjectNode entry;
  private final ServerConfig.Defaults defaults;

  EntryReader(String name, ObjectNode entry, ServerConfig.Defaults defaults) {
    this.name = name;
    this.entry = entry;
    this.defaults = defaults;
  }

  Endpoint endpoint() throws ToolException {
    if (flag("disabled")) {
      return new Endpoint.Off(
          ErrorKind.DISABLED,
          "Server \"" + name + "\" is disabled. Remove \"disabled\" from its entry to use it.");
    }
    String type = entry.path("type").asText(entry.has("url") ? "http" : "stdio");
    if (entry.has("command") && entry.has("url") && !entry.has("type")) {
      throw bad("it has both \"command\" and \"url\"; keep one");
    }
    return switch (type) {
      case "stdio" -> local();
      case "http", "streamable-http", "streamableHttp", "streamable_http" -> remote(false);
      case "sse" -> remote(true);
      default -> throw bad("\"type\" must be stdio, http or sse");
    };
  }

  Map<String, String> inheritedEnvironment() throws ToolException {
    return flag("inheritEnv")
        ? defaults.environment()
        : MinimalEnvironment.of(defaults.environment());
  }

  ServerConfig.Timeouts timeouts() throws ToolException {
    Duration idle = millis("timeout", Duration.ofMinutes(10));
    Duration hour = Duration.ofHours(1);
    return new ServerConfig.Timeouts(
        millis("startupTimeout", Duration.ofSeconds(30)),
        idle,
        millis("totalTimeout", idle.compareTo(hour) > 0 ? idle : hour));
  }

  @Nullable Revision revision() throws ToolException {
    String protocol = entry.path("protocol").asText("auto");
    return switch (protocol) {
      case "auto" -> null;
      case "modern" -> Revision.LATEST;
      case "legacy" -> Revision.LATEST_LEGACY;
      default ->
          Revision.find(protocol)
              .orElseThrow(
                  () ->
                      bad(
                          "\"protocol\" must be auto, modern, legacy or one of "
                              + Json.text(Revision.ids())));
    };
  }

  @Nullable ArrayNode roots() throws ToolException {
    JsonNode written = entry.path("roots");
    ArrayNode roots = Json.array();
    if (written.isArray()) {
      for (JsonNode root : written) {
        roots.add(root(root));
      }
    } else if (written.booleanValue()) {
      for (Path folder : defaults.workingDirectories()) {
        roots.add(root(folder));
      }
    } else if (entry.hasNonNull("roots") && !written.isBoolean()) {
      throw bad("\"roots\" must be true, or a list of {\"uri\", \"name\"}");
    } else {
      return null;
    }
    return roots;
  }

  private ObjectNode root(JsonNode written) throws ToolException {
    JsonNode location = written.isTextual() ? written : written.path("uri");
    String uri = location.asText();
    if (!location.isTextual() || (uri.contains("://") && !uri.startsWith("file://"))) {
      throw bad("each root needs a \"uri\" that is a file:// URI or a path");
    }
    ObjectNode root =
        uri.startsWith("file://") ? Json.object().put("uri", uri) : root(path("roots", uri));
    return written.hasNonNull("name") ? root.put("name", written.path("name").asText()) : root;
  }

  private static ObjectNode root(Path folder) {
    Path last = folder.getFileName();
    String uri = folder.toUri().toString();
    return Json.object()
        .put("uri", last != null && uri.endsWith("/") ? uri.substring(0, uri.length() - 1) : uri)
        .put("name", (last == null ? folder : last).toString());
  }

  private Endpoint local() throws ToolException {
    if (!entry.path("command").isTextual() || entry.path("command").asText().isBlank()) {
      throw bad("it needs a \"command\" (a string) or a \"url\"");
    }
    List<String> command = new ArrayList<>(List.of(entry.path("command").asText()));
    if (entry.hasNonNull("args") && !entry.path("args").isArray()) {
      throw bad("\"args\" must be a list of strings");
    }
    for (JsonNode argument : entry.path("args")) {
      command.add(scalar("args", argument));
    }
    Map<String, String> environment = new HashMap<>(inheritedEnvironment());
    for (Map.Entry<String, String> variable : strings("env").entrySet()) {
      String key = variable.getKey();
      if (key.isEmpty() || key.indexOf('=') >= 0 || key.indexOf('\0') >= 0) {
        throw bad("\"env\" must map each variable's name to its value, with no = in a name");
      }
      environment.put(key, variable.getValue());
    }
    Path folder =
        entry.hasNonNull("cwd")
            ? path("cwd", scalar("cwd", entry.path("cwd")))
            : defaults.projectRoot();
    Optional<Duration> exitGrace =
        Optional.of(millis("shutdownTimeout", Duration.ZERO)).filter(time -> !time.isZero());
    return new Endpoint.Local(
        new ProcessStarter.Spec(command, folder, environment, false), exitGrace);
  }

  private Endpoint remote(boolean oldSse) throws ToolException {
    URI url;
    try {
      url = new URI(entry.path("url").asText().strip());
    } catch (URISyntaxException e) {
      throw bad("its \"url\" is malformed (" + e.getReason() + ")");
    }
    if (url.getHost() == null
        || !("http".equalsIgnoreCase(url.getScheme())
            || "https".equalsIgnoreCase(url.getScheme()))) {
      throw bad(
          "it needs a \"url\" that begins with http:// or https:// and names a host in ASCII letters, digits, hyphens and dots");
    }
    if (url.getRawUserInfo() != null) {
      throw bad("its \"url\" holds a user name; put credentials in \"headers\" instead");
    }
    Map<String, String> headers = strings("headers");
    for (Map.Entry<String, String> header : headers.entrySet()) {
      header.setValue(header.getValue().strip());
      if (!McpHeaders.isToken(header.getKey()) || !McpHeaders.isPrintable(header.getValue())) {
        throw bad(
            "header "
                + Json.text(new TextNode(header.getKey()))
                + " must be printable ASCII on one line");
      }
    }
    if (entry.hasNonNull("oauth") && !entry.path("oauth").isObject()) {
      throw bad("\"oauth\" must be an object");
    }
    return new Endpoint.Remote(url, oldSse, headers, entry.path("oauth"));
  }

  private Path path(String key, String written) throws ToolException {
    String home = defaults.environment().get("HOME");
    boolean fromHome = home != null && (written.equals("~") || written.startsWith("~/"));
    try {
      return defaults
          .projectRoot()
          .resolve(fromHome ? home + written.substring(1) : written)
          .normalize();
    } catch (InvalidPathException e) {
      throw bad("\"" + key + "\" holds an invalid path");
    }
  }

  private Map<String, String> strings(String key) throws ToolException {
    if (entry.hasNonNull(key) && !entry.path(key).isObject()) {
      throw bad("\"" + key + "\" must be an object of strings");
    }
    Map<String, String> values = new LinkedHashMap<>();
    for (Map.Entry<String, JsonNode> field : entry.path(key).properties()) {
      values.put(field.getKey(), scalar(key, field.getValue()));
    }
    return values;
  }

  private String scalar(String key, JsonNode value) throws ToolException {
    if (!value.isValueNode() || value.isNull() || value.asText().indexOf('\0') >= 0) {
      throw bad("\"" + key + "\" may hold only plain strings");
    }
    return value.asText();
  }

  private boolean flag(String key) throws ToolException {
    if (entry.hasNonNull(key) && !entry.path(key).isBoolean()) {
      throw bad("\"" + key + "\" must be true or false");
    }
    return entry.path(key).booleanValue();
  }

  private Duration millis(String key, Duration fallback) throws ToolException {
    if (!entry.hasNonNull(key)) {
      return fallback;
    }
    long millis = entry.path(key).asLong();
    if (millis <= 0 || entry.path(key).isBoolean()) {
      throw bad("\"" + key + "\" must be a positive number of milliseconds");
    }
    return Duration.ofMillis(Math.min(millis, Duration.ofDays(365).toMillis()));
  }

  private ToolException bad(String problem) {
    return new ToolException(
        ErrorKind.SETTINGS, "Server \"" + name + "\" cannot be used: " + problem + ".");
  }
}
