package dev.toolhost.mcp.auth;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who toolhost is to one authorization server.
 *
 * @param secret only one that registration gave out; one from settings stays there
 * @param method its {@code token_endpoint_auth_method}
 */
record Client(String id, @Nullable String secret, String method) {
  static final String PUBLIC = "none";
  static final String BASIC = "client_secret_basic";
  static final String POST = "client_secret_post";
  static final String SIGNED = "private_key_jwt";

  /** The client that settings name for this provider, if they name one that it can take. */
  static Optional<Client> configured(OAuthSettings settings, Provider provider) {
    if (settings.clientId() != null) {
      String withoutKey = settings.clientSecret() == null ? PUBLIC : secretMethod(provider);
      return Optional.of(
          new Client(
              settings.clientId(), null, settings.privateKey() != null ? SIGNED : withoutKey));
    }
    return Optional.ofNullable(settings.clientMetadataUrl())
        .filter(url -> provider.supports("client_id_metadata_document"))
        .map(url -> new Client(url, null, PUBLIC));
  }

  /** Dynamic client registration. */
  static Client register(AuthHttp http, Provider provider, URI redirect, List<String> scopes)
      throws ToolException, InterruptedException {
    String advice =
        " Register toolhost there yourself, and put its \"clientId\" in the entry's \"oauth\" object.";
    if (provider.endpoint("registration").isEmpty()) {
      throw AuthHttp.failure(provider.issuer() + " does not register clients by itself." + advice);
    }
    List<String> methods = provider.supported("token_endpoint_auth_methods");
    String method = methods.isEmpty() || methods.contains(PUBLIC) ? PUBLIC : secretMethod(provider);
    ObjectNode request =
        Json.object()
            .put("client_name", "toolhost")
            .put("application_type", "native")
            .put("token_endpoint_auth_method", method);
    request.putArray("redirect_uris").add(redirect.toString());
    request.putArray("grant_types").add("authorization_code").add("refresh_token");
    request.putArray("response_types").add("code");
    if (!scopes.isEmpty()) {
      request.put("scope", String.join(" ", scopes));
    }
    AuthHttp.Answer answer =
        http.post(
            provider.endpoint("registration"),
            Map.of("Content-Type", List.of("application/json")),
            Json.text(request));
    String id = answer.json().path("client_id").asText("");
    if (!answer.isSuccess() || id.isBlank()) {
      throw AuthHttp.failure(
          provider.issuer() + " would not register toolhost: " + answer.problem() + "." + advice);
    }
    String secret = answer.json().path("client_secret").asText("");
    return secret.isEmpty()
        ? new Client(id, null, PUBLIC)
        : new Client(
            id,
            secret,
            answer.json().path("token_endpoint_auth_method").asText(secretMethod(provider)));
  }

  private static String secretMethod(Provider provider) {
    List<String> methods = provider.supported("token_endpoint_auth_methods");
    return Stream.of(BASIC, POST, PUBLIC).filter(methods::contains).findFirst().orElse(BASIC);
  }

  @Override
  public String toString() {
    return id;
  }
}
