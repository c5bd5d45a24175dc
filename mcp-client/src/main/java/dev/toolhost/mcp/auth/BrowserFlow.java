package dev.toolhost.mcp.auth;

import com.nimbusds.oauth2.sdk.AuthorizationCode;
import com.nimbusds.oauth2.sdk.AuthorizationCodeGrant;
import com.nimbusds.oauth2.sdk.AuthorizationRequest;
import com.nimbusds.oauth2.sdk.ResponseType;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.MultivaluedMapUtils;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The authorization code flow with PKCE, in which a person logs in at one provider. */
final class BrowserFlow {
  private static final String OFFLINE = "offline_access";
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  private final AuthHttp http;
  private final OAuthSettings settings;
  private final Provider provider;
  private final Executor threads;

  BrowserFlow(AuthHttp http, OAuthSettings settings, Provider provider, Executor threads) {
    this.http = http;
    this.settings = settings;
    this.provider = provider;
    this.threads = threads;
  }

  /**
   * Blocks until the person has logged in.
   *
   * @param working the terms of a login at this provider whose registration is known to be alive
   */
  Login run(String server, Browser browser, List<String> wanted, Login.@Nullable Terms working)
      throws ToolException, InterruptedException {
    if (!provider.supported("code_challenge_methods").contains("S256")) {
      throw AuthHttp.failure(
          provider.issuer()
              + " does not say that it supports PKCE, without which a login is not safe.");
    }
    URI endpoint = http.checked(provider.endpoint("authorization"));
    // Checked now, so that nobody logs in for a code that cannot be redeemed.
    http.checked(provider.endpoint("token"));
    List<String> scopes = withOfflineAccess(wanted);
    try (Callback callback = listen(working)) {
      // A fixed port is for a client registered by hand, which by custom names localhost.
      URI redirect = callback.uri(settings.callbackPort() != 0 ? "localhost" : "127.0.0.1");
      Client client = Client.configured(settings, provider).orElse(null);
      if (client == null) {
        client =
            working != null && working.callbackPort() == callback.port()
                ? working.client()
                : Client.register(http, provider, redirect, scopes);
      }
      CodeVerifier verifier = new CodeVerifier();
      browser.open(
          server,
          new AuthorizationRequest.Builder(ResponseType.CODE, new ClientID(client.id()))
              .endpointURI(endpoint)
              .redirectionURI(redirect)
              .scope(scopes.isEmpty() ? null : Scope.parse(scopes))
              .state(callback.state())
              .codeChallenge(verifier, CodeChallengeMethod.S256)
              .resource(URI.create(provider.resource()))
              .build()
              .toURI());
      AuthorizationCodeGrant grant =
          new AuthorizationCodeGrant(code(callback.await(PATIENCE)), redirect, verifier);
      return new TokenEndpoint(http, settings)
          .redeem(Login.Terms.of(provider, client, callback.port()), grant);
    } catch (IOException e) {
      throw AuthHttp.failure("The login could not be started: " + ToolException.reason(e) + ".");
    }
  }

  /** Alone, that scope would replace the provider's default ones. */
  private List<String> withOfflineAccess(List<String> scopes) {
    return !scopes.isEmpty() && provider.supported("scopes").contains(OFFLINE)
        ? Stream.concat(scopes.stream(), Stream.of(OFFLINE)).distinct().toList()
        : scopes;
  }

  private Callback listen(Login.@Nullable Terms working) throws IOException {
    if (settings.callbackPort() != 0 || working == null) {
      return new Callback(settings.callbackPort(), threads);
    }
    try {
      return new Callback(working.callbackPort(), threads);
    } catch (IOException taken) {
      return new Callback(0, threads);
    }
  }

  /** The issuer is checked first (RFC 9207): until then, not even an error can be believed. */
  private AuthorizationCode code(Map<String, List<String>> answer) throws ToolException {
    List<String> issuers = answer.get("iss");
    if (issuers == null
        ? provider.supports("authorization_response_iss_parameter")
        : !issuers.equals(List.of(provider.issuer()))) {
      throw AuthHttp.failure(
          "The login's answer did not come from " + provider.issuer() + ", so it was not used.");
    }
    String code = MultivaluedMapUtils.getFirstValue(answer, "code");
    if (code == null || code.isBlank() || answer.containsKey("error")) {
      String error = String.join(" ", answer.getOrDefault("error", List.of("no code")));
      String description = String.join(" ", answer.getOrDefault("error_description", List.of()));
      throw AuthHttp.failure(
          provider.issuer()
              + " refused the login: "
              + error
              + (description.isEmpty() ? "" : " (" + description + ")")
              + ".");
    }
    return new AuthorizationCode(code);
  }
}
