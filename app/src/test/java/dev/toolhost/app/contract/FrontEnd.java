package dev.toolhost.app.contract;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.app.Commands;
import dev.toolhost.app.Scratch;
import dev.toolhost.app.daemon.RunningDaemon;
import dev.toolhost.app.render.Envelope;
import dev.toolhost.app.workspace.Workspace;
import dev.toolhost.runtime.HostBuilder;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.util.Locale;
import java.util.concurrent.CompletableFuture;

/** Each way into the pipeline, behind one method. Every call opens a host of its own. */
enum FrontEnd {
  LIBRARY {
    @Override
    Reply call(Scratch scratch, String mode, String tool, JsonNode input) throws Exception {
      HostBuilder builder =
          ToolHost.builder()
              .directory(scratch.project())
              .environment(scratch.environment())
              .mode(mode)
              .notices(notice -> {});
      try (Workspace workspace = new Workspace(builder, false);
          Session session = workspace.host().openSession()) {
        return Reply.ofEnvelope(Envelope.of(session.call(tool, input)));
      }
    }
  },
  RUN {
    @Override
    Reply call(Scratch scratch, String mode, String tool, JsonNode input) throws Exception {
      return exited(scratch.pipe(Json.text(input), runArguments(mode, tool)));
    }
  },
  BATCH {
    @Override
    Reply call(Scratch scratch, String mode, String tool, JsonNode input) throws Exception {
      return exited(
          scratch.pipe(
              Json.text(Json.object().put("tool", tool).set("input", input)),
              "batch",
              "--permission-mode",
              mode));
    }
  },
  SERVE {
    @Override
    Reply call(Scratch scratch, String mode, String tool, JsonNode input) throws Exception {
      String requests =
          """
          {"jsonrpc":"2.0","id":"hello","method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"contract","version":"1"}}}
          {"jsonrpc":"2.0","method":"notifications/initialized"}
          {"jsonrpc":"2.0","id":"call","method":"tools/call","params":%s}
          """
              .formatted(Json.text(Json.object().put("name", tool).set("arguments", input)));
      Answer answer = new Answer();
      InputStream in =
          new SequenceInputStream(
              new ByteArrayInputStream(requests.getBytes(UTF_8)), answer.endOfInput());
      assertThat(
              Commands.cli()
                  .run(
                      scratch.invocation(
                          in,
                          answer,
                          OutputStream.nullOutputStream(),
                          "serve",
                          "--permission-mode",
                          mode)))
          .isZero();
      return Reply.ofMcp(answer.message.join());
    }
  },
  DAEMON {
    @Override
    Reply call(Scratch scratch, String mode, String tool, JsonNode input) throws Exception {
      try (RunningDaemon daemon = new RunningDaemon(scratch)) {
        return exited(daemon.pipe(Json.text(input), runArguments(mode, tool)));
      }
    }
  };

  abstract Reply call(Scratch scratch, String mode, String tool, JsonNode input) throws Exception;

  /** The daemon runs {@code run}'s own code, and is logged as that. */
  String nameInLog() {
    return (this == DAEMON ? RUN : this).name().toLowerCase(Locale.ROOT);
  }

  private static String[] runArguments(String mode, String tool) {
    return new String[] {
      "run", "--tool", tool, "--input", "-", "--output", "json", "--permission-mode", mode
    };
  }

  private static Reply exited(Scratch.Ran ran) throws IOException {
    Reply reply = Reply.ofEnvelope(ran.json());
    assertThat(ran.exitCode())
        .as(ran.out())
        .isEqualTo(
            reply.kind().equals(Reply.OK)
                ? 0
                : ErrorKind.valueOf(reply.kind().toUpperCase(Locale.ROOT)).exitCode());
    return reply;
  }

  /** Picks the call's answer out of what the server writes. */
  private static final class Answer extends OutputStream {
    private final CompletableFuture<JsonNode> message = new CompletableFuture<>();
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();

    @Override
    public void write(int b) throws IOException {
      line.write(b);
      if (b == '\n') {
        JsonNode written = Json.parse(line.toString(UTF_8));
        line.reset();
        if (written.path("id").asText().equals("call")) {
          message.complete(written);
        }
      }
    }

    /** The client hangs up only once it has its answer. */
    InputStream endOfInput() {
      return new InputStream() {
        @Override
        public int read() {
          message.join();
          return -1;
        }
      };
    }
  }
}
