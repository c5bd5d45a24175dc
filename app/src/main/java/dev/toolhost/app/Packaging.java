package dev.toolhost.app;

import dev.toolhost.api.Version;
import dev.toolhost.app.manual.Completion;
import dev.toolhost.app.manual.ManPage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import picocli.CommandLine;

/** Writes the archive's generated files. The build runs it on the finished jar. */
public final class Packaging {
  private Packaging() {}

  /** Takes the folder that becomes {@code share}. */
  public static void main(String[] arguments) throws IOException {
    Path share = Path.of(arguments[0]);
    CommandLine model = Commands.cli().model();
    write(share.resolve("man/man1"), "toolhost.1", ManPage.of(model, Version.current()));
    write(share.resolve("bash-completion/completions"), "toolhost", Completion.BASH.script(model));
    write(share.resolve("zsh/site-functions"), "_toolhost", Completion.ZSH.script(model));
  }

  private static void write(Path folder, String name, String text) throws IOException {
    Files.writeString(Files.createDirectories(folder).resolve(name), text);
  }
}
