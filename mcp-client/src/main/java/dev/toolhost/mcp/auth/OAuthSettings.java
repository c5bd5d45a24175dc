package dev.toolhost.mcp.auth;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A server entry's {@code oauth} object.
 *
 * @param privateKey PKCS #8 in PEM, for a client that signs in place of sending a secret
 * @param issuer the only authorization server that may be used
 * @param callbackPort 0 for any free one
 * @param isMachine the client logs in as itself, with the client credentials grant
 */
record OAuthSettings(
    @Nullable String clientId,
    @Nullable String clientSecret,
    @Nullable String privateKey,
    @Nullable String clientMetadataUrl,
    @Nullable String issuer,
    List<String> scopes,
    int callbackPort,
    boolean isMachine) {
  static OAuthSettings parse(String server, JsonNode json) throws ToolException {
    List<String> scopes = new ArrayList<>(Challenge.words(json.path("scopes").asText("")));
    json.path("scopes").forEach(scope -> scopes.add(scope.asText()));
    String grant = json.path("grant").asText("authorization_code");
    OAuthSettings settings =
        new OAuthSettings(
            text(json, "clientId"),
            text(json, "clientSecret"),
            text(json, "privateKey"),
            text(json, "clientMetadataUrl"),
            text(json, "issuer"),
            scopes,
            json.hasNonNull("callbackPort") ? json.path("callbackPort").asInt(-1) : 0,
            grant.equals("client_credentials"));
    String problem =
        settings.isMachine() || grant.equals("authorization_code")
            ? settings.problem()
            : "\"grant\" must be authorization_code or client_credentials";
    if (problem != null) {
      throw new ToolException(
          ErrorKind.SETTINGS,
          "Server \"" + server + "\" cannot be used: in \"oauth\", " + problem + ".");
    }
    return settings;
  }

  private @Nullable String problem() {
    boolean canProveItself = clientSecret != null || privateKey != null;
    if (isMachine && !canProveItself) {
      return "client_credentials needs a \"clientId\" with a \"clientSecret\" or \"privateKey\"";
    }
    if (canProveItself && clientId == null) {
      return "\"clientId\" is missing";
    }
    if (clientMetadataUrl != null && !clientMetadataUrl.matches("https://[^/]+/.+")) {
      return "\"clientMetadataUrl\" must be an https URL with a path";
    }
    return callbackPort < 0 || callbackPort > 65_535
        ? "\"callbackPort\" must be a port number"
        : null;
  }

  private static @Nullable String text(JsonNode json, String key) {
    String value = json.path(key).asText("");
    return value.isEmpty() ? null : value;
  }

  /** Says nothing, since the settings hold secrets. */
  @Override
  public String toString() {
    return "OAuthSettings";
  }
}
