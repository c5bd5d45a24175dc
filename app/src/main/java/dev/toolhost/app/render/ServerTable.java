package dev.toolhost.app.render;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.mcp.client.ServerStatus;
import dev.toolhost.runtime.settings.Secrets;
import dev.toolhost.runtime.settings.ServerEntry;
import dev.toolhost.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;

/** The servers and their states, including those that wait for trust. It holds no secret. */
public record ServerTable(Settings settings, List<ServerStatus> servers) {
  public ArrayNode data() {
    ArrayNode data = Json.array();
    for (ServerStatus server : servers) {
      ObjectNode row =
          data.addObject()
              .put("name", server.name())
              .put("state", server.state().key())
              .put("transport", server.transport());
      row.put("revision", server.revision())
          .put("tools", server.tools())
          .put("problem", server.problem());
      for (ServerEntry entry : settings.servers()) {
        if (entry.name().equals(server.name())) {
          row.put("source", entry.source().label()).set("entry", Secrets.mask(entry.written()));
        }
      }
      row.removeNulls();
    }
    for (String name : settings.trust().waitingServers()) {
      data.addObject()
          .put("name", name)
          .put("state", "untrusted")
          .put("problem", "Waits for: toolhost trust");
    }
    return data;
  }

  public String text() {
    List<List<String>> rows = new ArrayList<>();
    StringBuilder problems = new StringBuilder();
    for (JsonNode server : data()) {
      String name = server.path("name").asText();
      rows.add(
          List.of(
              name,
              server.path("state").asText().replace('_', ' '),
              server.has("tools") ? Counted.of(server.get("tools").asInt(), "tool") : "",
              (server.path("transport").asText() + " " + server.path("revision").asText()).strip(),
              server.path("source").asText().replace(settings.projectRoot() + "/", "")));
      if (server.has("problem") && !server.path("state").asText().equals("disabled")) {
        String problem = server.get("problem").asText();
        problems
            .append('\n')
            .append(problem.contains('"' + name + '"') ? "" : name + ": ")
            .append(problem.replace("\n", "\n  "));
      }
    }
    return Columns.align(rows) + problems;
  }
}
