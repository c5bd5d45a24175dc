package dev.toolhost.runtime.extension;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

/**
 * A folder that holds {@code tools}, {@code resources}, {@code prompts} and {@code plugins}.
 *
 * @param base where a relative program is found: never in a project that did not supply the tool
 */
record Folder(Path path, Path base) {
  /** The trusted project's, then the user's. */
  static List<Folder> inForce(Settings settings) {
    List<Folder> folders = new ArrayList<>();
    for (Path path : settings.extensionFolders()) {
      folders.add(
          new Folder(path, path.equals(settings.request().home()) ? path : settings.projectRoot()));
    }
    return folders;
  }

  /** The project's, if it waits for trust. */
  static List<Folder> waiting(Settings settings) {
    Path root = settings.projectRoot();
    return settings.trust().isTrusted()
        ? List.of()
        : List.of(new Folder(root.resolve(".toolhost"), root));
  }

  static ToolException untrusted(String lead, Settings settings) {
    return new ToolException(
        ErrorKind.UNTRUSTED,
        lead
            + " the project "
            + settings.projectRoot()
            + ", which is not trusted. Review its .toolhost folder, then run: toolhost trust");
  }

  List<Path> documents(String kind) {
    return files(kind, List.of(".yaml", ".yml"));
  }

  List<Path> jars() {
    return files("plugins", List.of(".jar"));
  }

  /** In name order, without the hidden files that editors and macOS leave. */
  private List<Path> files(String kind, List<String> suffixes) {
    Path folder = path.resolve(kind);
    String[] names = Objects.requireNonNullElse(folder.toFile().list(), new String[0]);
    Arrays.sort(names);
    List<Path> files = new ArrayList<>();
    for (String name : names) {
      int dot = name.lastIndexOf('.');
      if (dot > 0
          && !name.startsWith(".")
          && suffixes.contains(name.substring(dot).toLowerCase(Locale.ROOT))) {
        files.add(folder.resolve(name));
      }
    }
    return files;
  }
}
