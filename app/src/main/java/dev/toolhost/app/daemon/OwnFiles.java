package dev.toolhost.app.daemon;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.TextInputs;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.permission.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds file names that mean something else in each process, such as {@code /dev/fd/63}. */
final class OwnFiles {
  private static final int MOST_LINKS = 8;
  private static final Set<String> NAMES =
      Set.of(
          "/proc/self",
          "/proc/thread-self",
          "/dev/fd",
          "/dev/stdin",
          "/dev/stdout",
          "/dev/stderr",
          "/dev/tty");

  private final Invocation invocation;

  /** The invocation's input must support {@code mark}. It is left as it was found. */
  OwnFiles(Invocation invocation) {
    this.invocation = invocation;
  }

  boolean namedBy(Options options) throws ToolException {
    String input = options.value("--input");
    List<String> opened = new ArrayList<>(options.values("--settings"));
    opened.addAll(options.values("--add-dir"));
    opened.addAll(options.values("--project"));
    if (input != null && input.startsWith("@")) {
      opened.add(input.substring(1));
    }
    List<String> values = new ArrayList<>();
    for (String word : options.words()) {
      int equals = word.indexOf('=');
      String value = word.substring(equals + 1);
      if (word.startsWith("@=", equals - 1)) {
        opened.add(value);
      } else {
        values.addAll(List.of(word, value.replace("\"", "")));
      }
    }
    if (opened.stream().anyMatch(name -> isOwn(name) || isPipe(name))) {
      return true;
    }
    // A server is a process of its own either way.
    String tool = options.value("--tool");
    if (tool == null || tool.startsWith("mcp__")) {
      return false;
    }
    return values.stream().anyMatch(this::isOwn) || holdsOwn(peek(input));
  }

  private JsonNode peek(@Nullable String input) throws ToolException {
    try {
      invocation.in().mark(Integer.MAX_VALUE);
      JsonNode value = new TextInputs(invocation).readObject(input);
      invocation.in().reset();
      return value;
    } catch (IOException e) {
      throw ToolException.cannot("read standard input twice", e);
    }
  }

  private boolean holdsOwn(JsonNode value) {
    for (JsonNode child : value) {
      if (holdsOwn(child)) {
        return true;
      }
    }
    return value.isTextual() && isOwn(value.textValue());
  }

  /** What a pipe holds can be read only once, so it is left for whoever surely runs the command. */
  private boolean isPipe(String name) {
    Path file = new TextInputs(invocation).resolve(name);
    return Files.exists(file) && !Files.isRegularFile(file) && !Files.isDirectory(file);
  }

  private boolean isOwn(String name) {
    try {
      return name.length() < Policy.LONGEST_PATH
          && leadsToOwn(new TextInputs(invocation).resolve(name), MOST_LINKS);
    } catch (InvalidPathException notAName) {
      return false;
    } catch (IOException changingLink) {
      return true;
    }
  }

  private static boolean leadsToOwn(Path path, int links) throws IOException {
    for (Path part = path; part != null; part = part.getParent()) {
      if (NAMES.contains(part.normalize().toString())) {
        return true;
      }
      if (Files.isSymbolicLink(part)
          && (links == 0
              || leadsToOwn(part.resolveSibling(Files.readSymbolicLink(part)), links - 1))) {
        return true;
      }
    }
    return false;
  }
}
