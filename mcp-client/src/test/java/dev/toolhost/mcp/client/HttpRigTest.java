package dev.toolhost.mcp.client;

import dev.toolhost.api.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;

/** Gives each test loopback servers, which cost less to start than processes. */
abstract class HttpRigTest extends RigTest {
  private final List<MockHttpServer> started = new ArrayList<>();

  MockHttpServer http(String... options) throws IOException {
    MockHttpServer server = new MockHttpServer(options);
    started.add(server);
    return server;
  }

  /** A server that also lists these tools. */
  MockHttpServer httpWithTools(String... definitions) throws IOException {
    Path file = Files.createTempFile(folder, "tools", ".json");
    Files.writeString(file, Json.text(Rig.json("[" + String.join(",", definitions) + "]")));
    return http("era=modern", "tools=" + file);
  }

  @AfterEach
  void stopServers() {
    rig.close();
    started.forEach(MockHttpServer::close);
  }
}
