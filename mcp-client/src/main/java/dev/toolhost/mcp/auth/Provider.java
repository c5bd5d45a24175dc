package dev.toolhost.mcp.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.transport.HttpAccess;
import java.net.URI;
import java.util.LinkedHashSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An authorization server, as found for one MCP server.
 *
 * @param resource how tokens name that MCP server
 * @param resourceScopes the scopes that it says it uses
 * @param metadata RFC 8414's document
 */
record Provider(String issuer, String resource, List<String> resourceScopes, JsonNode metadata) {
  /**
   * Follows the MCP server's metadata to its authorization server, checking both identities.
   *
   * @param preferred the issuer to take if the server names it; otherwise its first is taken
   */
  static Provider discover(
      AuthHttp http, URI server, @Nullable String resourceMetadata, @Nullable String preferred)
      throws ToolException, InterruptedException {
    String origin = HttpAccess.origin(server);
    String path = trimmed(server.getRawPath());
    http.checked(origin);
    String wellKnown = origin + "/.well-known/oauth-protected-resource";
    JsonNode described =
        first(
            http,
            resourceMetadata != null
                ? List.of(resourceMetadata)
                : List.of(wellKnown + path, wellKnown));
    if (described == null && resourceMetadata != null) {
      throw AuthHttp.failure("The OAuth metadata that the server points to cannot be read.");
    }
    if (described == null) {
      // Under revision 2025-03-26 the MCP server is its own authorization server.
      JsonNode metadata = metadata(http, origin);
      return metadata == null
          ? new Provider(origin, origin + path, List.of(), defaultMetadata(origin))
          : new Provider(metadata.path("issuer").asText(), origin + path, List.of(), metadata);
    }
    String resource = described.path("resource").asText();
    URI named = http.checked(resource);
    if (!HttpAccess.origin(named).equals(origin)
        || !(path + "/").startsWith(trimmed(named.getRawPath()) + "/")) {
      throw AuthHttp.failure(
          "The server's OAuth metadata is for another resource, "
              + resource
              + ", so toolhost will not log in to it.");
    }
    String issuer = choose(described.path("authorization_servers"), preferred);
    JsonNode metadata = issuer.isEmpty() ? null : metadata(http, issuer);
    if (metadata == null) {
      throw AuthHttp.failure(
          "The server names no authorization server that publishes OAuth metadata.");
    }
    return new Provider(
        metadata.path("issuer").asText(),
        resource,
        strings(described.path("scopes_supported")),
        metadata);
  }

  private static String choose(JsonNode issuers, @Nullable String preferred) {
    return strings(issuers).stream()
        .filter(issuer -> preferred != null && isSameIssuer(issuer, preferred))
        .findFirst()
        .orElse(issuers.path(0).asText());
  }

  private static @Nullable JsonNode metadata(AuthHttp http, String issuer)
      throws ToolException, InterruptedException {
    URI url = http.checked(issuer);
    String origin = HttpAccess.origin(url);
    String path = trimmed(url.getRawPath());
    JsonNode metadata =
        first(
            http,
            List.of(
                origin + "/.well-known/oauth-authorization-server" + path,
                origin + "/.well-known/openid-configuration" + path,
                origin + path + "/.well-known/openid-configuration"));
    if (metadata != null && !isSameIssuer(metadata.path("issuer").asText(), issuer)) {
      throw AuthHttp.failure(
          "The authorization server at "
              + issuer
              + " claims to be another issuer, so toolhost will not use it.");
    }
    return metadata;
  }

  /** A last slash is ignored: it changes no metadata URL, and common libraries add one. */
  static boolean isSameIssuer(String one, String other) {
    return trimmed(one).equals(trimmed(other));
  }

  private static JsonNode defaultMetadata(String origin) {
    ObjectNode metadata =
        Json.object()
            .put("authorization_endpoint", origin + "/authorize")
            .put("token_endpoint", origin + "/token")
            .put("registration_endpoint", origin + "/register");
    return metadata.set("code_challenge_methods_supported", Json.array().add("S256"));
  }

  private static @Nullable JsonNode first(AuthHttp http, List<String> urls)
      throws ToolException, InterruptedException {
    for (String url : new LinkedHashSet<>(urls)) {
      AuthHttp.Answer answer = http.get(url);
      if (answer.isSuccess()) {
        return answer.json();
      }
    }
    return null;
  }

  private static String trimmed(String path) {
    return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
  }

  static List<String> strings(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  /** One of the metadata's {@code *_supported} lists. */
  List<String> supported(String what) {
    return strings(metadata.path(what + "_supported"));
  }

  boolean supports(String feature) {
    return metadata.path(feature + "_supported").asBoolean();
  }

  /** Empty if it has no such endpoint. */
  String endpoint(String name) {
    return metadata.path(name + "_endpoint").asText("");
  }
}
