package dev.toolhost.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.console.Invocation;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A project and a home folder of a test's own, in which to run command lines. */
public final class Scratch {
  /** How a command line ended. */
  public record Ran(int exitCode, String out, String err) {
    public JsonNode json() throws IOException {
      return Json.parse(out);
    }
  }

  private final Path root;
  private final Map<String, String> environment = new HashMap<>();

  public Scratch(Path temp) throws IOException {
    root = temp.toRealPath();
    Files.createDirectories(project().resolve(".git"));
    environment.put("HOME", Files.createDirectories(root.resolve("home")).toString());
    environment.put("TMPDIR", Files.createDirectories(root.resolve("tmp")).toString());
    environment.put("PATH", System.getenv("PATH"));
  }

  public Path project() {
    return root.resolve("project");
  }

  public Path toolhostHome() {
    return root.resolve("home/.toolhost");
  }

  /** Changes apply to later runs. */
  public Map<String, String> environment() {
    return environment;
  }

  /** Writes a file, named from the project's root, and its folders. */
  public Path write(String name, String text) throws IOException {
    Path file = project().resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  public Path userSettings(String json) throws IOException {
    return write(toolhostHome().resolve("settings.json").toString(), json);
  }

  public Ran run(String... arguments) {
    return pipe("", arguments);
  }

  /** Runs in this JVM, with the text as standard input. */
  public Ran pipe(String input, String... arguments) {
    return pipe(input.getBytes(UTF_8), arguments);
  }

  public Ran pipe(byte[] input, String... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Commands.cli().run(invocation(new ByteArrayInputStream(input), out, err, arguments));
    return new Ran(exitCode, out.toString(UTF_8), err.toString(UTF_8));
  }

  public Invocation invocation(
      InputStream in, OutputStream out, OutputStream err, String... arguments) {
    return new Invocation(
        List.of(arguments),
        project(),
        Map.copyOf(environment),
        in,
        out,
        err,
        Invocation.Terminals.NONE);
  }

  /** The same command line as a process of its own. */
  public ProcessBuilder process(String... arguments) {
    List<String> command = new ArrayList<>(javaCommand(Main.class));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command).directory(project().toFile());
    builder.environment().clear();
    builder.environment().putAll(environment);
    builder.environment().put("LC_ALL", "C.UTF-8");
    return builder;
  }

  /** Starts a class of the tests' own class path. */
  public static List<String> javaCommand(Class<?> main) {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-cp",
        System.getProperty("java.class.path"),
        main.getName());
  }
}
