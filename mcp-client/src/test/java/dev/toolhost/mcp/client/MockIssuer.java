package dev.toolhost.mcp.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.oauth2.sdk.pkce.CodeChallenge;
import com.nimbusds.oauth2.sdk.pkce.CodeChallengeMethod;
import com.nimbusds.oauth2.sdk.pkce.CodeVerifier;
import com.nimbusds.oauth2.sdk.util.URLUtils;
import com.sun.net.httpserver.HttpExchange;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.auth.Browser;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Guards a mock server with dummy tokens that rotate, and stands in for the browser. */
final class MockIssuer implements Browser {
  final ObjectNode resource = Json.object();
  final ObjectNode metadata = Json.object();
  final List<String> grants = new CopyOnWriteArrayList<>();
  final List<String> scopesAsked = new CopyOnWriteArrayList<>();
  private final AtomicInteger registrations = new AtomicInteger();
  volatile String access = "none";
  volatile String refresh = "none";
  volatile String callScope = "read";
  volatile String answerIssuer;
  volatile boolean down;

  private volatile String codeChallenge;

  MockIssuer(MockHttpServer server) {
    answerIssuer = server.url("/as");
    resource
        .put("resource", server.url("/mcp"))
        .putArray("authorization_servers")
        .add(answerIssuer);
    metadata.put("issuer", answerIssuer).putArray("code_challenge_methods_supported").add("S256");
    for (String endpoint : List.of("authorization", "token", "registration", "revocation")) {
      metadata.put(endpoint + "_endpoint", server.url("/as/" + endpoint));
    }
    server.route(
        "/described", exchange -> MockHttpServer.reply(exchange, 200, resource.toString()));
    server.route(
        "/.well-known/oauth-authorization-server/as",
        exchange -> MockHttpServer.reply(exchange, 200, metadata.toString()));
    server.route(
        "/as/registration",
        exchange ->
            MockHttpServer.reply(
                exchange,
                201,
                MockServer.json("{'client_id':'c%s'}", registrations.incrementAndGet())));
    server.route("/as/token", this::token);
    server.route(
        "/as/revocation",
        exchange -> {
          refresh = "revoked";
          MockHttpServer.reply(exchange, 200, "");
        });
    server.interceptor =
        (request, exchange) -> {
          boolean known = ("Bearer " + access).equals(request.headers().getFirst("Authorization"));
          String scope = known && request.method().equals("tools/call") ? callScope : "read";
          if (known
              && (scope.equals("read")
                  || scopesAsked.get(scopesAsked.size() - 1).contains(scope))) {
            return false;
          }
          exchange
              .getResponseHeaders()
              .add(
                  "WWW-Authenticate",
                  MockServer.json(
                      "Basic scope='no', Bearer error=%s, scope='%s', resource_metadata='%s'",
                      known ? "insufficient_scope" : "invalid_token",
                      scope,
                      server.url("/described")));
          return MockHttpServer.reply(exchange, known ? 403 : 401, "");
        };
  }

  private synchronized void token(HttpExchange exchange) throws IOException {
    Map<String, List<String>> form =
        URLUtils.parseParameters(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
    String grant = form.get("grant_type").get(0);
    boolean valid =
        switch (grant) {
          case "refresh_token" -> form.get("refresh_token").contains(refresh);
          case "authorization_code" ->
              CodeChallenge.compute(
                      CodeChallengeMethod.S256, new CodeVerifier(form.get("code_verifier").get(0)))
                  .getValue()
                  .equals(codeChallenge);
          default ->
              "Basic aWQ6c2VjcmV0".equals(exchange.getRequestHeaders().getFirst("Authorization"));
        };
    if (down || !valid || !form.get("resource").contains(resource.path("resource").asText())) {
      MockHttpServer.reply(
          exchange, down ? 503 : 400, down ? "" : MockServer.json("{'error':'invalid_grant'}"));
      return;
    }
    grants.add(grant);
    access = "access-" + grants.size();
    refresh = "refresh-" + grants.size();
    MockHttpServer.reply(
        exchange,
        200,
        MockServer.json(
            "{'access_token':'%s','refresh_token':'%s','token_type':'bearer','expires_in':3600,'scope':null}",
            access, refresh));
  }

  @Override
  public void open(String server, URI page) throws IOException {
    Map<String, List<String>> query = URLUtils.parseParameters(page.getRawQuery());
    scopesAsked.add(query.get("scope").get(0));
    codeChallenge = query.get("code_challenge").get(0);
    String back = query.get("redirect_uri").get(0) + "?code=c&iss=" + answerIssuer + "&state=";
    assertThat(visit(back + "another")).isEqualTo(400);
    assertThat(visit(back + query.get("state").get(0))).isEqualTo(200);
  }

  private static int visit(String url) throws IOException {
    HttpURLConnection connection = (HttpURLConnection) URI.create(url).toURL().openConnection();
    try {
      return connection.getResponseCode();
    } finally {
      connection.disconnect();
    }
  }
}
