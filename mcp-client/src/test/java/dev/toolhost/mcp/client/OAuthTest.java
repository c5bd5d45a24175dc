package dev.toolhost.mcp.client;

import static dev.toolhost.mcp.client.Rig.failureOf;
import static dev.toolhost.mcp.client.Rig.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.Json;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OAuthTest extends HttpRigTest {
  MockHttpServer server;
  MockIssuer issuer;

  /** Another host process: calls a tool five times at once, when a line arrives on its input. */
  public static final class OtherHost {
    private OtherHost() {}

    public static void main(String[] arguments) throws Exception {
      try (Rig other =
          new Rig(Path.of(arguments[0])).with(Json.object().put("url", arguments[1]))) {
        other.call("echo", "{}");
        System.out.println("ready");
        System.in.read();
        callFiveAtOnce(other);
      }
    }
  }

  @BeforeEach
  void guard() throws Exception {
    server = http("era=modern");
    issuer = new MockIssuer(server);
    rig.with(server.entry());
  }

  @Test
  void loginStoresPrivateTokensAndLogoutEndsThem() throws Exception {
    assertThat(failureOf(() -> rig.call("echo", "{}")))
        .hasMessageContaining("toolhost mcp login s");
    assertThat(rig.servers.status().get(0).state()).isEqualTo(ServerStatus.State.NEEDS_LOGIN);
    rig.servers.login("s", issuer);
    assertThat(rig.call("echo", "{}").isError()).isFalse();
    assertThat(stored()).contains("access-1", "refresh-1");
    assertThat(rig.servers.logout("s")).isTrue();
    assertThat(issuer.refresh).isEqualTo("revoked");
    assertThat(stored()).doesNotContain("access-1", "refresh-1");
    assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("needs a login");
  }

  @Test
  void twoProcessesRefreshARotatingTokenOnce() throws Exception {
    rig.servers.login("s", issuer);
    rig.call("echo", "{}");
    List<String> command =
        MockServer.command(
            System.getProperty("java.class.path"), folder.toString(), server.url("/mcp"));
    command.set(command.indexOf(MockServer.class.getName()), OtherHost.class.getName());
    Process other =
        new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    try {
      assertThat(other.inputReader().readLine()).isEqualTo("ready");
      issuer.access = "expired";
      other.getOutputStream().close();
      callFiveAtOnce(rig);
      assertThat(other.waitFor()).isZero();
    } finally {
      other.destroyForcibly();
    }
    assertThat(issuer.grants).containsExactly("authorization_code", "refresh_token");
    assertThat(stored()).contains("refresh-2").doesNotContain("refresh-1");
  }

  @Test
  void issuerThatIsDownCostsNoLoginButARefusalDoes() throws Exception {
    rig.servers.login("s", issuer);
    issuer.access = "expired";
    issuer.down = true;
    assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("HTTP 503");
    issuer.down = false;
    assertThat(rig.call("echo", "{}").isError()).isFalse();
    issuer.refresh = "revoked";
    issuer.access = "expired";
    assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("needs a login");
  }

  @Test
  void scopeThatACallWantedIsAddedByALaterLogin() throws Exception {
    issuer.callScope = "write";
    rig.servers.login("s", issuer);
    assertThat(failureOf(() -> rig.call("echo", "{}"))).hasMessageContaining("more scope");
    try (Rig later = new Rig(folder).with(server.entry())) {
      later.servers.login("s", issuer);
    }
    assertThat(rig.call("echo", "{}").isError()).isFalse();
    assertThat(issuer.scopesAsked).containsExactly("read", "read write");
  }

  @Test
  void metadataIsFoundBehindARelativeRedirect() throws Exception {
    server.route(
        "/elsewhere", exchange -> MockHttpServer.reply(exchange, 200, issuer.metadata.toString()));
    server.route(
        "/.well-known/oauth-authorization-server/as/moved",
        exchange -> {
          exchange.getResponseHeaders().add("Location", "../../../elsewhere");
          MockHttpServer.reply(exchange, 302, "");
        });
    issuer.answerIssuer = server.url("/as/moved");
    issuer.metadata.put("issuer", issuer.answerIssuer);
    issuer.resource.putArray("authorization_servers").add(issuer.answerIssuer);
    rig.servers.login("s", issuer);
    assertThat(issuer.grants).containsExactly("authorization_code");
  }

  @Test
  void nobodyIsSentToLogInWhereNoTokenCanBeHad() {
    issuer.metadata.remove("token_endpoint");
    assertThatThrownBy(() -> rig.servers.login("s", issuer)).hasMessageContaining("missing from");
    assertThat(issuer.scopesAsked).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void ofSeveralIssuersTheOneThatIsSetOrWasLastUsedIsTaken(boolean isSet) throws Exception {
    if (isSet) {
      rig.with(server.entry().set("oauth", Json.object().put("issuer", issuer.answerIssuer)));
    } else {
      rig.servers.login("s", issuer);
    }
    issuer.resource.withArrayProperty("authorization_servers").insert(0, server.url("/other"));
    rig.servers.login("s", issuer);
    assertThat(rig.call("echo", "{}").isError()).isFalse();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void listSavedUnderOneLoginIsShownUnderNoOther(boolean logsOut) throws Exception {
    rig.servers.login("s", issuer);
    assertThat(rig.toolNames()).isNotEmpty();
    rig.close();
    Path home = folder.resolve("home");
    ServerConfig.Defaults otherProject = new ServerConfig.Defaults(home, List.of(), Map.of());
    try (ServerPool pool = new ServerPool(home, new SafeFiles(home));
        McpServers other = new McpServers(pool)) {
      rig.configure(other, ServerConfig.parse("s", server.entry(), otherProject));
      if (logsOut) {
        other.logout("s");
      } else {
        other.login("s", issuer);
      }
    }
    rig = new Rig(folder).with(server.entry());
    assertThat(rig.servers.knownToolNames()).isEmpty();
  }

  @Test
  void clientCredentialsNeedNobody() throws Exception {
    rig.with(
        server
            .entry()
            .set(
                "oauth",
                json("{'grant':'client_credentials','clientId':'id','clientSecret':'secret'}")));
    callFiveAtOnce(rig);
    assertThat(issuer.grants).containsExactly("client_credentials");
    assertThat(stored()).doesNotContain("\"secret\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "another resource",
        "another issuer",
        "PKCE",
        "needs https",
        "did not come from",
        "belongs to"
      })
  void unsafeLoginIsRefused(String reason) throws Exception {
    switch (reason) {
      case "another resource" -> issuer.resource.put("resource", server.url("/mc"));
      case "another issuer" -> issuer.metadata.put("issuer", server.url("/other"));
      case "PKCE" -> issuer.metadata.remove("code_challenge_methods_supported");
      case "needs https" ->
          issuer.metadata.put("authorization_endpoint", folder.toUri().toString());
      case "did not come from" -> issuer.answerIssuer += "/";
      default ->
          rig.with(
              server
                  .entry()
                  .set(
                      "oauth",
                      Json.object().put("clientId", "id").put("issuer", server.url("/other"))));
    }
    assertThatThrownBy(() -> rig.servers.login("s", issuer)).hasMessageContaining(reason);
    assertThat(issuer.grants).isEmpty();
  }

  @Test
  void tokenThatTheServerQuotesIsHidden() throws Exception {
    rig.servers.login("s", issuer);
    rig.call("echo", "{}");
    server.interceptor =
        (request, exchange) ->
            MockHttpServer.reply(
                exchange, 403, "Not for " + request.headers().getFirst("Authorization"));
    assertThat(failureOf(() -> rig.call("echo", "{}")))
        .hasMessageContaining("Not for Bearer [redacted]");
  }

  private static void callFiveAtOnce(Rig host) throws Exception {
    Callable<ToolResult> call = () -> host.call("echo", "{}");
    for (Future<ToolResult> result : host.threads.invokeAll(Collections.nCopies(5, call))) {
      assertThat(result.get().isError()).isFalse();
    }
  }

  /** The token store's text, once each of its files is known to be private. */
  private String stored() throws IOException {
    StringBuilder text = new StringBuilder();
    try (Stream<Path> files = Files.list(folder.resolve("home/tokens"))) {
      for (Path file : files.toList()) {
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
            .isEqualTo("rw-------");
        text.append(Files.readString(file));
      }
    }
    return text.toString();
  }
}
