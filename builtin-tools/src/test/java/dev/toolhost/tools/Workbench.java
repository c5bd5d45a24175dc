package dev.toolhost.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Approver;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.call.ToolCall;
import dev.toolhost.tools.database.DatabaseQuery;
import dev.toolhost.tools.file.Edit;
import dev.toolhost.tools.file.Read;
import dev.toolhost.tools.file.Write;
import dev.toolhost.tools.notebook.NotebookEdit;
import dev.toolhost.tools.todo.TodoWrite;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Assumptions;

/** A scratch project whose file, notebook, database and todo tools run through a real host. */
public final class Workbench implements AutoCloseable {
  private final Path scratch;
  private final Path root;
  private final ToolHost host;
  private final Session session;

  public Workbench(Path scratch) throws IOException, ToolException {
    this.scratch = scratch.toRealPath();
    root = Files.createDirectories(this.scratch.resolve("project"));
    host = builder().mode("acceptEdits").build();
    session = host.openSession();
  }

  /** For another host on the same project, in the default mode. */
  public HostBuilder builder() {
    return ToolHost.builder()
        .project(root)
        .home(scratch.resolve("toolhost-home"))
        .environment(
            Map.of("HOME", scratch.resolve("home").toString(), "TMPDIR", scratch.toString()))
        .tools(
            List.of(
                new Read(),
                new Write(),
                new Edit(),
                new NotebookEdit(),
                new TodoWrite(),
                new DatabaseQuery()));
  }

  public ToolHost host() {
    return host;
  }

  public Session session() {
    return session;
  }

  public Path path(String name) {
    return root.resolve(name);
  }

  /** Each character of the content stands for one byte. */
  public Path put(String name, String bytes) throws IOException {
    return Files.writeString(path(name), bytes, StandardCharsets.ISO_8859_1);
  }

  /** Each character of the result stands for one byte. */
  public String bytes(String name) throws IOException {
    return Files.readString(path(name), StandardCharsets.ISO_8859_1);
  }

  /** The fields are names and values in turn. */
  public static ObjectNode input(Object... fields) {
    ObjectNode input = Json.object();
    for (int i = 0; i < fields.length; i += 2) {
      input.set((String) fields[i], Json.toTree(fields[i + 1]));
    }
    return input;
  }

  public Outcome call(String tool, Object... fields) {
    return session.call(tool, input(fields));
  }

  /** What the approver is shown for a call that they then refuse. */
  public String preview(String tool, Object... fields) throws Exception {
    AtomicReference<String> shown = new AtomicReference<>();
    Approver refuser =
        request -> {
          shown.set(request.preview());
          return Approver.Answer.NO;
        };
    try (ToolHost asking = builder().build();
        Session asked = asking.openSession()) {
      failure(
          asked.start(ToolCall.of(tool, input(fields)).withApprover(refuser)).outcome().get(),
          ErrorKind.DENIED);
    }
    return shown.get();
  }

  /** Skips the test where there is no mkfifo. */
  public void makePipe(String name) throws InterruptedException {
    try {
      assertThat(new ProcessBuilder("mkfifo", path(name).toString()).start().waitFor()).isZero();
    } catch (IOException e) {
      Assumptions.abort("mkfifo is not installed");
    }
  }

  public static String text(Outcome outcome) {
    assertThat(outcome.error()).isNull();
    return outcome.text();
  }

  public static JsonNode structured(Outcome outcome) {
    assertThat(outcome.error()).isNull();
    return outcome.result().structured();
  }

  public static String failure(Outcome outcome, ErrorKind kind) {
    assertThat(outcome.error()).as(outcome.text()).isNotNull();
    assertThat(outcome.error().kind()).as(outcome.error().message()).isEqualTo(kind);
    return outcome.error().message();
  }

  @Override
  public void close() {
    session.close();
    host.close();
  }
}
