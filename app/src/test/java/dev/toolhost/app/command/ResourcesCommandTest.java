package dev.toolhost.app.command;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolContext;
import dev.toolhost.app.Commands;
import dev.toolhost.app.Scratch;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class ResourcesCommandTest {
  private Scratch scratch;

  /** A plugin whose resources change as soon as they are watched. */
  public static final class Restless implements ResourceSource, ResourceSource.Found {
    @Override
    public Listing<Entry> resources() {
      return Listing.of(List.of());
    }

    @Override
    public Listing<Entry> templates() {
      return resources();
    }

    @Override
    public Optional<Found> findResource(String server, String uri) {
      return Optional.of(this);
    }

    @Override
    public Optional<Runnable> subscribe(String uri, Runnable listener) {
      listener.run();
      return Optional.of(() -> {});
    }

    @Override
    public List<Access> accesses() {
      return List.of();
    }

    @Override
    public ObjectNode read(ToolContext context) {
      return Json.object();
    }
  }

  @BeforeEach
  void makeProject(@TempDir Path temp) throws IOException {
    scratch = new Scratch(temp);
  }

  @Test
  void readingSaysSoWhenThereAreNoResources() {
    Scratch.Ran ran = scratch.run("resources", "read", "db:///orders/7");

    assertThat(ran.exitCode()).isEqualTo(2);
    assertThat(ran.err()).contains("There are no resources");
  }

  @Test
  @Timeout(60)
  void watchingEndsOnceItsReaderHasGone() throws IOException {
    install(Restless.class);
    OutputStream closedPipe =
        new OutputStream() {
          @Override
          public void write(int ignored) throws IOException {
            throw new IOException("Broken pipe");
          }
        };
    ByteArrayOutputStream err = new ByteArrayOutputStream();

    int exitCode =
        Commands.cli()
            .run(
                scratch.invocation(
                    InputStream.nullInputStream(),
                    closedPipe,
                    err,
                    "resources",
                    "watch",
                    "my://x"));

    assertThat(exitCode).as(err.toString(UTF_8)).isZero();
  }

  private void install(Class<? extends ResourceSource> source) throws IOException {
    Path plugins = Files.createDirectories(scratch.toolhostHome().resolve("plugins"));
    String file = source.getName().replace('.', '/') + ".class";
    try (JarOutputStream jar =
            new JarOutputStream(Files.newOutputStream(plugins.resolve("p.jar")));
        InputStream code = source.getResourceAsStream("/" + file)) {
      jar.putNextEntry(new JarEntry(file));
      code.transferTo(jar);
      jar.putNextEntry(new JarEntry("META-INF/services/" + ResourceSource.class.getName()));
      jar.write(source.getName().getBytes(UTF_8));
    }
  }
}
