package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Caller;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** A caller that gives one answer to every question, and keeps what it hears. */
final class Recorder implements Caller {
  final List<Double> progress = new CopyOnWriteArrayList<>();
  final List<JsonNode> logs = new CopyOnWriteArrayList<>();
  final List<String> askers = new CopyOnWriteArrayList<>();
  private final JsonNode answer;

  Recorder(String answer) throws IOException {
    this.answer = Rig.json(answer);
  }

  @Override
  public JsonNode capabilities() {
    return ServerPool.clientCapabilities(true);
  }

  @Override
  public Map<String, JsonNode> ask(String asker, Map<String, Question> questions) {
    askers.add(asker);
    return questions.keySet().stream().collect(Collectors.toMap(key -> key, key -> answer));
  }

  @Override
  public boolean wantsProgress() {
    return true;
  }

  @Override
  public void progress(double done, Double total, String message) {
    progress.add(done);
  }

  @Override
  public Optional<String> logLevel() {
    return Optional.of("warning");
  }

  @Override
  public void log(JsonNode message) {
    logs.add(message);
  }
}
