package dev.toolhost.app.daemon;

import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Json;
import dev.toolhost.app.Scratch;
import dev.toolhost.app.Scratch.Ran;
import dev.toolhost.app.workspace.Shared;
import dev.toolhost.app.workspace.SharedServers;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class SharedServersTest {
  private record Count(long pid, int calls) {
    static Count of(String answer) {
      String[] parts = answer.strip().split(" ");
      return new Count(Long.parseLong(parts[0]), Integer.parseInt(parts[1]));
    }

    boolean isAlive() {
      return ProcessHandle.of(pid).filter(ProcessHandle::isAlive).isPresent();
    }
  }

  private Scratch scratch;
  private RunningDaemon daemon;

  @BeforeEach
  void start(@TempDir Path temp) throws Exception {
    scratch = new Scratch(temp);
    daemon = new RunningDaemon(scratch);
  }

  @AfterEach
  void stop() {
    daemon.close();
  }

  private Count count(String... flags) throws IOException {
    List<String> words = new ArrayList<>(List.of("run", "--tool", "mcp__counter__count"));
    words.addAll(List.of(flags));
    Ran ran = daemon.run(words.toArray(new String[0]));
    assertThat(ran.exitCode()).as(ran.err()).isZero();
    return Count.of(ran.out());
  }

  @Test
  void keepsStateForEqualCallersOnlyUntilStopped() throws IOException {
    scratch.userSettings(CounterServer.settings("\"env\": {\"WHO\": \"${WHO}\"},"));
    scratch.environment().put("WHO", "ann");
    Count ann = count();
    scratch.environment().put("WHO", "bob");
    Count bob = count();
    scratch.environment().putAll(Map.of("WHO", "ann", "UNRELATED", "x"));
    assertThat(count("--deny", "Write")).isEqualTo(new Count(ann.pid(), 2));
    assertThat(bob.calls()).isEqualTo(1);
    assertThat(daemon.control("status")).contains("counter, counter");
    daemon.close();
    assertThat(List.of(ann, bob)).noneMatch(Count::isAlive);
  }

  @Test
  void aNinthInstanceStopsTheLeastRecentlyUsed() throws IOException {
    scratch.userSettings(CounterServer.settings("\"env\": {\"WHO\": \"${WHO}\"},"));
    Map<Character, Count> counts = new HashMap<>();
    for (char who : "abcdefghai".toCharArray()) {
      scratch.environment().put("WHO", "caller-" + who);
      counts.put(who, count());
    }
    assertThat(counts.keySet()).filteredOn(who -> !counts.get(who).isAlive()).containsExactly('b');
  }

  @Test
  void stopsAServerWhoseCallersHaveStayedAway() throws Exception {
    scratch.userSettings(CounterServer.settings(""));
    try (SharedServers servers = new SharedServers(scratch.toolhostHome())) {
      Count first = countOn(servers);
      long leftAt = System.nanoTime();
      servers.prune(Duration.ofHours(1));
      assertThat(first.isAlive()).isTrue();
      // That look at it must not have counted as a use.
      servers.prune(Duration.ofNanos(System.nanoTime() - leftAt));
      assertThat(first.isAlive()).isFalse();
      assertThat(countOn(servers).calls()).isEqualTo(1);
    }
  }

  private Count countOn(SharedServers servers) throws Exception {
    HostBuilder builder =
        ToolHost.builder().directory(scratch.project()).environment(scratch.environment());
    try (Workspace workspace = new Workspace(builder, new Shared(servers));
        Session session = workspace.host().openSession()) {
      return Count.of(session.call("mcp__counter__count", Json.object()).result().text());
    }
  }

  @Test
  void stopsAServerWhoseEntryChangedAndNoOther() throws IOException {
    scratch.userSettings(CounterServer.settings(""));
    Count first = count();
    scratch.userSettings(CounterServer.settings("/* a comment */"));
    assertThat(count()).isEqualTo(new Count(first.pid(), 2));
    scratch.userSettings(CounterServer.settings("\"env\": {\"A\": \"b\"},"));
    assertThat(count().calls()).isEqualTo(1);
    assertThat(first.isAlive()).isFalse();
  }

  @Test
  void stopsAServerThatLostItsTrust() throws IOException {
    String[] call = {"run", "--tool", "mcp__counter__count"};
    scratch.write("settings.json", CounterServer.settings(""));
    assertThat(daemon.run(call).exitCode()).isEqualTo(4);
    scratch.run("trust");
    Count trusted = count();
    scratch.write("settings.json", CounterServer.settings("\"timeout\": 9000,"));
    assertThat(daemon.run(call).exitCode()).isEqualTo(4);
    assertThat(trusted.isAlive()).isFalse();
  }

  @Test
  void doesNotShareBetweenDifferentRoots() throws IOException {
    scratch.userSettings(CounterServer.settings("\"roots\": true,"));
    Path more = Files.createDirectory(scratch.project().resolveSibling("more"));
    assertThat(count("--add-dir", more.toString()).pid()).isNotEqualTo(count().pid());
  }
}
