package dev.toolhost.mcp.auth;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import org.jspecify.annotations.Nullable;

/**
 * One MCP server's tokens, with all that renewing them needs.
 *
 * @param renewAt when the access token is about to expire, in epoch milliseconds
 */
record Login(Terms terms, String accessToken, @Nullable String refreshToken, long renewAt) {
  /**
   * What the tokens were asked for under.
   *
   * @param revocationEndpoint empty if there is none
   * @param callbackPort the port in the client's redirect URI
   */
  record Terms(
      String issuer,
      String tokenEndpoint,
      String revocationEndpoint,
      String resource,
      Client client,
      int callbackPort) {
    static Terms of(Provider provider, Client client, int callbackPort) {
      return new Terms(
          provider.issuer(),
          provider.endpoint("token"),
          provider.endpoint("revocation"),
          provider.resource(),
          client,
          callbackPort);
    }
  }

  static Login fromJson(String issuer, JsonNode json) {
    Client client =
        new Client(
            json.path("clientId").asText(),
            json.path("clientSecret").textValue(),
            json.path("clientAuthentication").asText());
    Terms terms =
        new Terms(
            issuer,
            json.path("tokenEndpoint").asText(),
            json.path("revocationEndpoint").asText(),
            json.path("resource").asText(),
            client,
            json.path("callbackPort").asInt());
    return new Login(
        terms,
        json.path("accessToken").asText(),
        json.path("refreshToken").textValue(),
        json.path("renewAt").asLong());
  }

  ObjectNode toJson() {
    return Json.object()
        .put("resource", terms.resource())
        .put("tokenEndpoint", terms.tokenEndpoint())
        .put("revocationEndpoint", terms.revocationEndpoint())
        .put("clientId", terms.client().id())
        .put("clientSecret", terms.client().secret())
        .put("clientAuthentication", terms.client().method())
        .put("callbackPort", terms.callbackPort())
        .put("accessToken", accessToken)
        .put("refreshToken", refreshToken)
        .put("renewAt", renewAt);
  }

  String header() {
    return "Bearer " + accessToken;
  }

  boolean isExpiring() {
    return System.currentTimeMillis() >= renewAt;
  }

  @Override
  public String toString() {
    return "Login at " + terms.issuer();
  }
}
