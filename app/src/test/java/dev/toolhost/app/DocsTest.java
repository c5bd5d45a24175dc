package dev.toolhost.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Keeps the manual true. A block fenced as {@code sh} must run offline; fence others as {@code
 * console}.
 */
class DocsTest {
  private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();
  private static final Pattern SHELL_BLOCK = Pattern.compile("(?ms)^```sh\n(.*?)^```");
  private static final Pattern LOCAL_LINK = Pattern.compile("]\\(([^):#]+)(?:#([^)]+))?\\)");

  static List<Named<Path>> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      return Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
          .filter(page -> page.toString().endsWith(".md"))
          .map(page -> Named.of(ROOT.relativize(page).toString(), page))
          .toList();
    }
  }

  static List<Named<String>> examples() throws IOException {
    List<Named<String>> scripts = new ArrayList<>();
    for (Named<Path> page : pages()) {
      String script =
          SHELL_BLOCK
              .matcher(Files.readString(page.getPayload()))
              .results()
              .map(block -> block.group(1))
              .collect(Collectors.joining());
      if (!script.isEmpty()) {
        scripts.add(Named.of(page.getName(), script));
      }
    }
    return scripts;
  }

  @ParameterizedTest
  @MethodSource("examples")
  void examplesRun(String script, @TempDir Path temp) throws Exception {
    Scratch scratch = new Scratch(temp);
    String launcher =
        Scratch.javaCommand(Main.class).stream()
            .map(word -> "'" + word + "'")
            .collect(Collectors.joining(" "));
    Path toolhost = scratch.write("bin/toolhost", "#!/bin/sh\nexec " + launcher + " \"$@\"\n");
    assertThat(toolhost.toFile().setExecutable(true)).isTrue();
    scratch
        .environment()
        .merge("PATH", toolhost.getParent().toString(), (path, bin) -> bin + ":" + path);
    scratch.environment().put("CHECKOUT", ROOT.toString());

    String setUp =
        "for name in examples settings.example.json README.md pom.xml; do cp -R \"$CHECKOUT/$name\" .; done\n";
    Process shell =
        scratch.process().command("sh", "-exc", setUp + script).redirectErrorStream(true).start();
    shell.getOutputStream().close();
    String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
    assertThat(shell.waitFor()).as(output).isZero();
  }

  @Test
  void linksLeadSomewhere() throws IOException {
    List<String> broken = new ArrayList<>();
    for (Named<Path> page : pages()) {
      Matcher link = LOCAL_LINK.matcher(Files.readString(page.getPayload()));
      while (link.find()) {
        Path target = page.getPayload().resolveSibling(link.group(1));
        if (!Files.exists(target)
            || (link.group(2) != null && !anchors(target).contains(link.group(2)))) {
          broken.add(page.getName() + ": " + link.group());
        }
      }
    }
    assertThat(broken).isEmpty();
  }

  private static List<String> anchors(Path page) throws IOException {
    return Files.readAllLines(page).stream()
        .filter(line -> line.startsWith("#"))
        .map(
            heading ->
                heading
                    .toLowerCase(Locale.ROOT)
                    .replaceAll("[^\\w -]", "")
                    .strip()
                    .replace(' ', '-'))
        .toList();
  }
}
