package dev.toolhost.mcp.auth;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.file.SafeFiles;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuthTest {
  private static final String SERVER = "8bf471aae59e1d2b2d611cef62c7c3d3";

  @TempDir Path folder;

  @Test
  void tokensOfTheFirstReleaseOpenAndThoseOfALaterOneAreLeftAlone() throws Exception {
    Files.writeString(
        folder.resolve("server-" + SERVER + ".json"),
        """
        {"version":1,"issuer":"http://127.0.0.1/as","resourceMetadata":null,"scopes":["read"]}""");
    Path logins =
        Files.writeString(
            folder.resolve("issuer-7f2d60191c8e422b16c8842d90f97d9c.json"),
            """
        {"version":1,"issuer":"http://127.0.0.1/as","logins":{"%s":{"resource":"r",
        "tokenEndpoint":"t","revocationEndpoint":"v","clientId":"c","clientSecret":"s",
        "clientAuthentication":"client_secret_post","callbackPort":5,"accessToken":"a",
        "refreshToken":"f","renewAt":9223372036854775807}}}"""
                .formatted(SERVER));
    OAuth oauth = oauth(Json.object());
    assertThat(oauth.authorization()).contains("Bearer a");
    Login.Terms terms =
        new Login.Terms("http://127.0.0.1/as", "t", "v", "r", new Client("c", "s", Client.POST), 5);
    assertThat(new TokenStore(folder, new SafeFiles(folder), "s\0http://127.0.0.1/mcp\0").login())
        .contains(new Login(terms, "a", "f", Long.MAX_VALUE));
    Files.writeString(logins, "{\"version\":2}");
    assertThatThrownBy(oauth::authorization).hasMessageContaining("newer toolhost");
  }

  @Test
  void portThatIsNoNumberIsRefused() {
    assertThatThrownBy(() -> oauth(Json.object().put("callbackPort", "any")))
        .hasMessageContaining("callbackPort");
  }

  @Test
  void loginThatNobodyFinishesTimesOut() throws IOException {
    try (Callback callback = new Callback(0, Runnable::run)) {
      assertThatThrownBy(() -> callback.await(Duration.ZERO))
          .hasMessageContaining("Nobody finished");
    }
  }

  @Test
  void bearerParametersAreFoundAmongAnyOthers() {
    Random random = new Random(2);
    List<String> parts = List.of("Bearer ", "scope=", "\"", "\\", ",", " ", "=", "x");
    for (int run = 0; run < 3000; run++) {
      String noise =
          random
              .ints(random.nextInt(12), 0, parts.size())
              .mapToObj(parts::get)
              .collect(Collectors.joining());
      String quoted = Json.text(new TextNode(noise));
      List<String> headers =
          List.of(
              "Basic scope=" + quoted,
              "Other abc==, bearer realm="
                  + quoted
                  + ", Resource_Metadata = "
                  + quoted
                  + ",scope=\"a b\"",
              noise);
      assertThat(Challenge.parse(headers))
          .as(noise)
          .isEqualTo(new Challenge(noise, List.of("a", "b")));
    }
  }

  /** Nothing here sends a request, so it has no HTTP client and no threads. */
  private OAuth oauth(JsonNode settings) throws ToolException {
    return new OAuth(
        "s",
        URI.create("http://127.0.0.1/mcp"),
        settings,
        null,
        folder,
        new SafeFiles(folder),
        null);
  }
}
