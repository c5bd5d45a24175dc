package dev.toolhost.app.repl;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LoginTest {
  @Test
  void aServerConnectsAfterItsLogin(@TempDir Path temp) throws Exception {
    HttpServer server = HttpServer.create(new InetSocketAddress("127.0.0.1", 0), 0);
    String base = "http://127.0.0.1:" + server.getAddress().getPort();
    server.createContext("/", exchange -> serve(exchange, base));
    server.start();
    Scratch scratch = new Scratch(temp);
    scratch.userSettings(
        "{\"mcpServers\":{\"web\":{\"type\":\"http\",\"url\":\"" + base + "/mcp\"}}}");
    try (Seat seat = new Seat(scratch)) {
      seat.await("web needs a login");
      seat.enter("/mcp login web").await("/authorize?");
      String shown = seat.raw();
      URI callback =
          URI.create(
              parameter(shown, "redirect_uri") + "?code=k&state=" + parameter(shown, "state"));
      callback.toURL().openConnection(Proxy.NO_PROXY).getInputStream().close();
      seat.await("web connected, 1 tool");
    } finally {
      server.stop(0);
    }
  }

  private static String parameter(String text, String name) {
    return URLDecoder.decode(text.replaceFirst("(?s).*[?&]" + name + "=([^&\\s]+).*", "$1"), UTF_8);
  }

  private static void serve(HttpExchange exchange, String base) throws IOException {
    String path = exchange.getRequestURI().getPath();
    String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
    int status = 200;
    String reply = "{}";
    if (path.contains("protected-resource")) {
      reply = "{'resource':'@/mcp','authorization_servers':['@']}";
    } else if (path.contains("well-known")) {
      reply =
          "{'issuer':'@','authorization_endpoint':'@/authorize','token_endpoint':'@/token','registration_endpoint':'@/register','response_types_supported':['code'],'code_challenge_methods_supported':['S256']}";
    } else if (path.equals("/register")) {
      status = 201;
      reply = "{'client_id':'c'," + body.substring(1);
    } else if (path.equals("/token")) {
      reply = "{'access_token':'granted','token_type':'Bearer'}";
    } else if (!exchange.getRequestHeaders().containsKey("Authorization")) {
      exchange.getResponseHeaders().add("WWW-Authenticate", "Bearer");
      status = 401;
    } else if (body.isEmpty()) {
      status = 405;
    } else if (Json.parse(body).has("id")) {
      reply = answer(Json.parse(body));
    } else {
      status = 202;
    }
    try (exchange) {
      exchange.getResponseHeaders().add("Content-Type", "application/json");
      exchange.sendResponseHeaders(status, 0);
      exchange.getResponseBody().write(reply.replace('\'', '"').replace("@", base).getBytes(UTF_8));
    }
  }

  private static String answer(JsonNode request) {
    String outcome =
        switch (request.path("method").asText()) {
          case "initialize" ->
              "'result':{'protocolVersion':'2025-11-25','capabilities':{'tools':{}},'serverInfo':{'name':'web','version':'1'}}";
          case "tools/list" -> "'result':{'tools':[{'name':'hi','inputSchema':{'type':'object'}}]}";
          default -> "'error':{'code':-32601,'message':'No such method'}";
        };
    return "{'jsonrpc':'2.0','id':" + request.path("id") + "," + outcome + "}";
  }
}
