package dev.toolhost.mcp.auth;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.oauth2.sdk.AccessTokenResponse;
import com.nimbusds.oauth2.sdk.AuthorizationGrant;
import com.nimbusds.oauth2.sdk.ClientCredentialsGrant;
import com.nimbusds.oauth2.sdk.ParseException;
import com.nimbusds.oauth2.sdk.RefreshTokenGrant;
import com.nimbusds.oauth2.sdk.Scope;
import com.nimbusds.oauth2.sdk.TokenRequest;
import com.nimbusds.oauth2.sdk.TokenRevocationRequest;
import com.nimbusds.oauth2.sdk.auth.ClientAuthentication;
import com.nimbusds.oauth2.sdk.auth.ClientSecretBasic;
import com.nimbusds.oauth2.sdk.auth.ClientSecretPost;
import com.nimbusds.oauth2.sdk.auth.PrivateKeyJWT;
import com.nimbusds.oauth2.sdk.auth.Secret;
import com.nimbusds.oauth2.sdk.http.HTTPRequest;
import com.nimbusds.oauth2.sdk.id.ClientID;
import com.nimbusds.oauth2.sdk.token.AccessToken;
import com.nimbusds.oauth2.sdk.token.BearerAccessToken;
import com.nimbusds.oauth2.sdk.token.RefreshToken;
import com.nimbusds.oauth2.sdk.token.Token;
import com.nimbusds.oauth2.sdk.token.Tokens;
import com.nimbusds.oauth2.sdk.util.JSONObjectUtils;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.protocol.McpHeaders;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.interfaces.ECPrivateKey;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Trades grants for tokens, and revokes them. */
final class TokenEndpoint {
  private static final long MOST_EARLY_MILLIS = 30_000;
  private static final Set<String> TEMPORARY_ERRORS =
      Set.of("server_error", "temporarily_unavailable", "slow_down");

  private final AuthHttp http;
  private final OAuthSettings settings;

  TokenEndpoint(AuthHttp http, OAuthSettings settings) {
    this.http = http;
    this.settings = settings;
  }

  Login redeem(Login.Terms terms, AuthorizationGrant grant)
      throws ToolException, InterruptedException {
    return read(terms, ask(terms, grant, List.of()), null);
  }

  Login asClient(Login.Terms terms, List<String> scopes)
      throws ToolException, InterruptedException {
    return read(terms, ask(terms, new ClientCredentialsGrant(), scopes), null);
  }

  /** Null where the login is over for good. Any other failure leaves it as it is. */
  @Nullable Login refresh(Login old, String refreshToken)
      throws ToolException, InterruptedException {
    AuthHttp.Answer answer =
        ask(old.terms(), new RefreshTokenGrant(new RefreshToken(refreshToken)), List.of());
    String error = answer.json().path("error").asText("");
    if (!error.isEmpty() && answer.status() <= 403 && !TEMPORARY_ERRORS.contains(error)) {
      return null;
    }
    return read(old.terms(), answer, refreshToken);
  }

  void revoke(Login login) throws ToolException, InterruptedException {
    URI endpoint = http.checked(login.terms().revocationEndpoint());
    Token token =
        login.refreshToken() != null
            ? new RefreshToken(login.refreshToken())
            : new BearerAccessToken(login.accessToken());
    ClientAuthentication proof = authentication(login.terms());
    send(
        (proof != null
                ? new TokenRevocationRequest(endpoint, proof, token)
                : new TokenRevocationRequest(
                    endpoint, new ClientID(login.terms().client().id()), token))
            .toHTTPRequest());
  }

  private AuthHttp.Answer ask(Login.Terms terms, AuthorizationGrant grant, List<String> scopes)
      throws ToolException, InterruptedException {
    URI endpoint = http.checked(terms.tokenEndpoint());
    ClientAuthentication proof = authentication(terms);
    TokenRequest.Builder request =
        proof != null
            ? new TokenRequest.Builder(endpoint, proof, grant)
            : new TokenRequest.Builder(endpoint, new ClientID(terms.client().id()), grant);
    request
        .resource(URI.create(terms.resource()))
        .scope(scopes.isEmpty() ? null : Scope.parse(scopes));
    return send(request.build().toHTTPRequest());
  }

  private AuthHttp.Answer send(HTTPRequest request) throws ToolException, InterruptedException {
    return http.post(request.getURI().toString(), request.getHeaderMap(), request.getBody());
  }

  private static Login read(
      Login.Terms terms, AuthHttp.Answer answer, @Nullable String oldRefreshToken)
      throws ToolException {
    if (!answer.isSuccess() || answer.json().has("error")) {
      throw AuthHttp.failure(terms.issuer() + " gave no token: " + answer.problem() + ".");
    }
    // Only the fields that are used are judged, and a null stands for a field that is absent.
    ObjectNode used =
        ((ObjectNode) answer.json())
            .retain("access_token", "token_type", "expires_in", "refresh_token");
    used.removeIf(value -> value.asText("").isEmpty());
    Tokens tokens;
    try {
      tokens = AccessTokenResponse.parse(JSONObjectUtils.parse(Json.text(used))).getTokens();
    } catch (ParseException e) {
      throw AuthHttp.failure(terms.issuer() + " sent a token response that cannot be read.");
    }
    AccessToken access = tokens.getBearerAccessToken();
    if (access == null || !McpHeaders.isPrintable(access.getValue())) {
      throw AuthHttp.failure(terms.issuer() + " sent a token that is not a usable bearer token.");
    }
    long life = TimeUnit.SECONDS.toMillis(Math.min(access.getLifetime(), Integer.MAX_VALUE));
    long renewAt =
        life <= 0
            ? Long.MAX_VALUE
            : System.currentTimeMillis() + life - Math.min(life / 10, MOST_EARLY_MILLIS);
    RefreshToken refresh = tokens.getRefreshToken();
    return new Login(
        terms, access.getValue(), refresh != null ? refresh.getValue() : oldRefreshToken, renewAt);
  }

  private @Nullable ClientAuthentication authentication(Login.Terms terms) throws ToolException {
    Client client = terms.client();
    ClientID id = new ClientID(client.id());
    if (client.method().equals(Client.SIGNED) && settings.privateKey() != null) {
      return signed(id, terms.issuer(), settings.privateKey());
    }
    String secret = client.secret() != null ? client.secret() : settings.clientSecret();
    if (secret == null || client.method().equals(Client.PUBLIC)) {
      return null;
    }
    return client.method().equals(Client.POST)
        ? new ClientSecretPost(id, new Secret(secret))
        : new ClientSecretBasic(id, new Secret(secret));
  }

  private static ClientAuthentication signed(ClientID id, String issuer, String pem)
      throws ToolException {
    try {
      PrivateKey key = privateKey(pem);
      JWSAlgorithm algorithm = JWSAlgorithm.RS256;
      if (key instanceof ECPrivateKey elliptic) {
        Map<Curve, JWSAlgorithm> byCurve =
            Map.of(Curve.P_384, JWSAlgorithm.ES384, Curve.P_521, JWSAlgorithm.ES512);
        algorithm =
            byCurve.getOrDefault(
                Curve.forECParameterSpec(elliptic.getParams()), JWSAlgorithm.ES256);
      }
      return new PrivateKeyJWT(id, URI.create(issuer), algorithm, key, null, null);
    } catch (GeneralSecurityException | JOSEException | IllegalArgumentException e) {
      throw new ToolException(
          ErrorKind.SETTINGS,
          "The \"privateKey\" in \"oauth\" must be an unencrypted EC or RSA key in PKCS #8 PEM.");
    }
  }

  private static PrivateKey privateKey(String pem) throws GeneralSecurityException {
    PKCS8EncodedKeySpec spec =
        new PKCS8EncodedKeySpec(
            Base64.getMimeDecoder().decode(pem.replaceAll("-----[A-Z ]+-----", "")));
    try {
      return KeyFactory.getInstance("EC").generatePrivate(spec);
    } catch (InvalidKeySpecException notElliptic) {
      return KeyFactory.getInstance("RSA").generatePrivate(spec);
    }
  }
}
