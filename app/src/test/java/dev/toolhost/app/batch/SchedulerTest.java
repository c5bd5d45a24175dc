package dev.toolhost.app.batch;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.app.Scratch;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SchedulerTest {
  /** Ends only once the latch has counted enough calls of it. */
  private record Meeting(CountDownLatch arrivals) implements Tool<JsonNode, String> {
    @Override
    public String name() {
      return "Meeting";
    }

    @Override
    public String description() {
      return "Waits for another call.";
    }

    @Override
    public Class<JsonNode> inputType() {
      return JsonNode.class;
    }

    @Override
    public List<Access> accesses(JsonNode input, ToolContext context) {
      return List.of(Access.read(context.resolve(".")));
    }

    @Override
    public String execute(JsonNode input, ToolContext context) throws InterruptedException {
      arrivals.countDown();
      arrivals.await();
      return "met";
    }
  }

  @Test
  void callsThatOnlyReadOverlapUpToALimit(@TempDir Path temp) throws Exception {
    Scratch scratch = new Scratch(temp);
    CountDownLatch arrivals = new CountDownLatch(Scheduler.MAX_PARALLEL + 1);
    try (ToolHost host =
        ToolHost.builder()
            .project(scratch.project())
            .environment(scratch.environment())
            .tool(new Meeting(arrivals))
            .allow("Meeting")
            .build()) {
      Scheduler scheduler = new Scheduler(host.openSession(), call -> call);
      List<CompletableFuture<Outcome>> outcomes = new ArrayList<>();
      for (int i = 0; i < Scheduler.MAX_PARALLEL; i++) {
        outcomes.add(scheduler.start("Meeting", Json.object()));
      }
      // Had it joined them, the meeting would be complete. An interrupt cancels what it waits for.
      Thread.currentThread().interrupt();
      CompletableFuture<Outcome> oneMore = scheduler.start("Meeting", Json.object());
      Thread.interrupted();
      assertThat(outcomes.get(0)).isCompletedWithValueMatching(outcome -> !outcome.ok());
      arrivals.countDown();
      assertThat(oneMore.get().text()).isEqualTo("met");
      assertThat(outcomes.get(1).get().text()).isEqualTo("met");
    }
  }
}
