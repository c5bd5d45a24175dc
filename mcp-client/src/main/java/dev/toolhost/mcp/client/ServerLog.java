package dev.toolhost.mcp.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import dev.toolhost.api.Shortened;
import dev.toolhost.mcp.transport.Fault;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.UnaryOperator;

/** A server's standard error and stray output: redacted, in a private file of bounded size. */
final class ServerLog {
  private static final long MAX_FILE_BYTES = 2 << 20;
  private static final int MAX_LINE_CHARS = 2000;
  private static final int TAIL_LINES = 12;

  private final String server;
  private final Path file;
  private final FileStore files;
  private final UnaryOperator<String> redact;
  private final Deque<String> tail = new ArrayDeque<>();

  ServerLog(String server, Path file, FileStore files, UnaryOperator<String> redact) {
    this.server = server;
    this.file = file;
    this.files = files;
    this.redact = redact;
  }

  Path file() {
    return file;
  }

  String redact(String text) {
    return redact.apply(text);
  }

  /** Redacts every string in place. */
  JsonNode redact(JsonNode json) {
    if (json.isTextual()) {
      return new TextNode(redact(json.asText()));
    }
    if (json instanceof ObjectNode object) {
      object.properties().forEach(field -> field.setValue(redact(field.getValue())));
    } else if (json instanceof ArrayNode array) {
      for (int i = 0; i < array.size(); i++) {
        array.set(i, redact(array.get(i)));
      }
    }
    return json;
  }

  /** Describes a fault, with the server's last words. */
  ServerFailure failure(Fault fault) {
    String clause = redact(fault.clause());
    String message = subject() + " " + clause + (clause.endsWith(".") ? "" : ".");
    message +=
        fault instanceof Fault.Unauthorized ? " Run: toolhost mcp login " + server : lastWords();
    return new ServerFailure(message, fault);
  }

  /** How a message about this server ends: with what it last printed, if anything. */
  String lastWords() {
    String last = tail();
    String gap = last.contains("\n") ? "\n" : " ";
    return last.isEmpty()
        ? ""
        : " Its last output:" + gap + last + "\nMore: toolhost mcp logs " + server;
  }

  /** How a message about this server begins. */
  String subject() {
    return "Server \"" + server + "\"";
  }

  /** Records an MCP log message that no caller gets. */
  void message(JsonNode params) {
    JsonNode data = redact(params.path("data"));
    note(
        "Log, "
            + params.path("level").asText()
            + ": "
            + (data.isContainerNode() ? Json.text(data) : data.asText()));
  }

  /** Records a line that the server printed. */
  synchronized void output(String line) {
    if (!line.isBlank()) {
      if (tail.size() == TAIL_LINES) {
        tail.remove();
      }
      tail.add(append(line));
    }
  }

  /** Records something that toolhost saw or did. */
  synchronized void note(String text) {
    append("[toolhost] " + text);
  }

  /** The last lines printed since {@link #clearTail}. */
  private synchronized String tail() {
    return String.join("\n", tail);
  }

  synchronized void clearTail() {
    tail.clear();
  }

  private String append(String raw) {
    // Redacted before it is cut, or half of a secret could stay.
    String line = redact(raw.stripTrailing());
    line = Shortened.to(line, MAX_LINE_CHARS, " [cut]");
    LocalDateTime now =
        LocalDateTime.ofEpochSecond(System.currentTimeMillis() / 1000, 0, ZoneOffset.UTC);
    byte[] bytes = (now + "Z " + line + "\n").getBytes(UTF_8);
    try {
      long size = file.toFile().length();
      if (size > MAX_FILE_BYTES) {
        Files.move(
            file,
            file.resolveSibling(file.getFileName() + ".1"),
            StandardCopyOption.REPLACE_EXISTING);
      }
      if (size == 0 || size > MAX_FILE_BYTES) {
        files.savePrivate(file, bytes);
      } else {
        try (OutputStream out = new FileOutputStream(file.toFile(), true)) {
          out.write(bytes);
        }
      }
    } catch (IOException unwritable) {
      // A log that cannot be kept must not stop the server; errors still get the tail.
    }
    return line;
  }
}
