package dev.toolhost.app;

import dev.toolhost.app.console.Invocation;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Runs the commands that people start most, so that the start-up archive holds their classes. */
public final class Training {
  private Training() {}

  /** Takes a scratch folder to work in. */
  public static void main(String[] arguments) throws IOException {
    Warmup.startFor(List.of("--tool"));
    Path scratch = Path.of(arguments[0]).toAbsolutePath();
    Path project = Files.createDirectories(scratch.resolve("project"));
    Files.createDirectories(project.resolve(".git"));
    Files.writeString(project.resolve(".gitignore"), "*.log\n");
    Files.writeString(
        project.resolve("settings.json"),
        "{\"permissions\": {\"allow\": [\"Edit(*.txt)\", \"Bash(true *)\"], \"deny\": [\"Read(.env)\"]}}");
    Files.writeString(
        project.resolve("a.ipynb"),
        "{\"cells\": [], \"metadata\": {}, \"nbformat\": 4, \"nbformat_minor\": 5}");
    Files.createFile(project.resolve("a.db"));
    Map<String, String> environment =
        Map.of(
            "HOME",
            scratch.toString(),
            "TMPDIR",
            scratch.toString(),
            "PATH",
            System.getenv().getOrDefault("PATH", ""));
    for (String line :
        List.of(
            "trust",
            "--help",
            "tools",
            "describe Read",
            "run --tool TodoWrite --input {\"todos\":[{\"content\":\"a\",\"status\":\"pending\"}]}",
            "todos",
            "run --tool Write file_path=a.txt content=one",
            "run --tool Edit file_path=a.txt old_string=one new_string=two",
            "run --tool Read file_path=a.txt --output json",
            "run --tool Read limit=many",
            "run --tool Glob pattern=**/*.txt",
            "run --tool Grep pattern=tw+o output_mode=content",
            "run --tool Bash command=true",
            "run --tool NotebookEdit --yes notebook_path=a.ipynb insert_after=-1 new_source=x",
            "run --tool DatabaseQuery database=a.db query=VALUES(1)",
            "explain --tool Bash command=make")) {
      Commands.cli()
          .run(
              new Invocation(
                  List.of(line.split(" ", -1)),
                  project,
                  environment,
                  InputStream.nullInputStream(),
                  System.out,
                  System.err,
                  Invocation.Terminals.NONE));
    }

    Main.main(new String[] {"--version"});
  }
}
