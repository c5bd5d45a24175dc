package dev.toolhost.app;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.daemon.Rehearsal;
import dev.toolhost.app.repl.EmbeddedRepl;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs the commands that people start most, so that the start-up archive holds their classes. */
public final class Training {
  /** Words are split at spaces. What follows {@code <} is standard input, with ; for a newline. */
  private static final String SCRIPT =
      """
      trust
      --help
      describe Read
      run --tool TodoWrite --input {"todos":[{"content":"a","status":"pending"}]}
      todos
      run --tool Write file_path=a.txt content=one
      run --tool Edit file_path=a.txt old_string=one new_string=two
      run --tool Read file_path=a.txt --output json
      run --tool Read limit=many
      run --tool Glob pattern=**/*.txt
      run --tool Grep pattern=tw+o output_mode=content
      run --tool Bash command=true
      run --tool NotebookEdit --yes notebook_path=a.ipynb insert_after=-1 new_source=x
      run --tool DatabaseQuery database=a.db query=VALUES(1)
      explain --tool Bash command=make
      run --tool mcp__modern__Read --yes file_path=a.txt
      run --tool mcp__legacy__Read --yes file_path=a.txt
      run --tool Hello
      resources list
      tools
      batch < {"tool":"Read","input":{"file_path":"a.txt"},"id":1}
      serve < {"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{}}};\
      {"jsonrpc":"2.0","method":"notifications/initialized"};\
      {"jsonrpc":"2.0","id":2,"method":"tools/list"};\
      {"jsonrpc":"2.0","id":3,"method":"tools/call","params":{"name":"Read","arguments":{"file_path":"a.txt"}}}
      repl < Read a.txt;/help
      """;

  private Training() {}

  /** Takes a scratch folder to work in. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
    Warmup.startFor(List.of("--tool"));
    Path scratch = Path.of(arguments[0]).toAbsolutePath();
    Path project = makeProject(scratch.resolve("project"));
    Map<String, String> environment =
        Map.of(
            "HOME",
            scratch.toString(),
            "TMPDIR",
            scratch.toString(),
            "PATH",
            System.getenv().getOrDefault("PATH", ""));
    for (String line : SCRIPT.lines().toList()) {
      String[] parts = (line + " < ").split(" < ", -1);
      List<String> words = parts[0].equals("repl") ? List.of() : List.of(parts[0].split(" ", -1));
      InputStream input =
          new ByteArrayInputStream((parts[1].replace(';', '\n') + "\n").getBytes(UTF_8));
      Commands.cli()
          .run(
              new Invocation(
                  words,
                  project,
                  environment,
                  input,
                  System.out,
                  System.err,
                  Invocation.Terminals.NONE));
    }
    Rehearsal.run(project, environment);
    EmbeddedRepl.rehearse(project, environment);
    Main.main(new String[] {"--version"});
  }

  private static Path makeProject(Path project) throws IOException {
    Files.createDirectories(project.resolve(".git"));
    Files.writeString(project.resolve(".gitignore"), "*.log\n");
    Files.writeString(
        project.resolve("a.ipynb"),
        "{\"cells\": [], \"metadata\": {}, \"nbformat\": 4, \"nbformat_minor\": 5}");
    Files.createFile(project.resolve("a.db"));
    Files.writeString(
        Files.createDirectories(project.resolve(".toolhost/tools")).resolve("hello.yaml"),
        "{name: Hello, description: Greets., command: [echo, hello], permission: allow}");

    ObjectNode settings = Json.object();
    ObjectNode permissions = settings.putObject("permissions");
    permissions.putArray("allow").add("Edit(*.txt)").add("Bash(true *)");
    permissions.putArray("deny").add("Read(.env)");
    // toolhost is its own MCP server here, once in each era.
    ObjectNode server =
        Json.object()
            .put("command", Path.of(System.getProperty("java.home"), "bin", "java").toString());
    server
        .putArray("args")
        .add("-XX:TieredStopAtLevel=1")
        .add("-cp")
        .add(System.getProperty("java.class.path"))
        .add(Main.class.getName())
        .add("serve");
    server.putObject("env").put("TOOLHOST_HOME", project.resolveSibling("served").toString());
    settings
        .putObject("mcpServers")
        .<ObjectNode>set("modern", server)
        .set("legacy", server.deepCopy().put("protocol", "legacy"));
    Files.write(project.resolve("settings.json"), Json.bytes(settings));
    return project;
  }
}
