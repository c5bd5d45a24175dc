package dev.toolhost.runtime.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.file.Placeholder;
import dev.toolhost.runtime.file.PrivateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;

/** Where one project's settings, extensions and private data are. */
record Layout(SettingsRequest request, Path root) {
  static final String FOLDER = ".toolhost";
  static final List<String> EXTENSION_KINDS = List.of("tools", "resources", "prompts", "plugins");
  private static final int STICKY_AND_OPEN = 0b1_000_000_010;

  static Layout find(SettingsRequest request) throws ToolException {
    Path named = request.project();
    if (named != null) {
      return new Layout(request, existingFolder(named, "--project"));
    }
    Path start = RealPath.of(request.workingDirectory());
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      Layout layout = new Layout(request, folder);
      if (layout.isProject()) {
        return layout;
      }
    }
    return new Layout(request, start);
  }

  /** The real path of a folder that a flag names. */
  static Path existingFolder(Path named, String flag) throws ToolException {
    Path folder = RealPath.of(named);
    if (!Files.isDirectory(folder)) {
      throw new ToolException(
          ErrorKind.USAGE, flag + " needs a folder, and " + folder + " is not one.");
    }
    return folder;
  }

  private boolean isProject() throws ToolException {
    for (Path mark : marks()) {
      if (!isPlanted(mark)
          && (!rootFiles().contains(mark)
              || (!isUsers(root) && SettingsFile.readIfOurs(mark, root) != null))) {
        return true;
      }
    }
    return false;
  }

  /** The entries that make this folder a project; a root file, only if its content does too. */
  private List<Path> marks() {
    List<Path> marks = new ArrayList<>();
    Path git = root.resolve(".git");
    if (git.toFile().exists() && !Placeholder.isAt(git)) {
      marks.add(git);
    }
    if (folder().toFile().isDirectory() && !isUsers(folder()) && !Placeholder.isAt(folder())) {
      marks.add(folder());
    }
    for (List<Path> files : List.of(serverFiles(), rootFiles())) {
      for (Path file : files) {
        if (file.toFile().isFile()) {
          marks.add(file);
        }
      }
    }
    return marks;
  }

  /** Whether a stranger left it in a shared folder, all of which would be a working directory. */
  private boolean isPlanted(Path mark) {
    try {
      return isShared()
          && !PrivateFolder.isOurs(mark)
          && !Files.getOwner(mark, LinkOption.NOFOLLOW_LINKS).equals(Files.getOwner(root));
    } catch (IOException gone) {
      return true;
    }
  }

  /** The folders above the root that may be projects too, nearest first. Opens no file. */
  List<Layout> enclosing() {
    List<Layout> enclosing = new ArrayList<>();
    for (Path folder = root.getParent(); folder != null; folder = folder.getParent()) {
      Layout outer = new Layout(request, folder);
      if (!outer.marks().isEmpty() && !outer.isShared()) {
        enclosing.add(outer);
      }
    }
    return enclosing;
  }

  /** As /tmp is, where any user could leave a file that stops every project below. */
  private boolean isShared() {
    try {
      return root.getFileSystem().supportedFileAttributeViews().contains("unix")
          && ((int) Files.getAttribute(root, "unix:mode") & STICKY_AND_OPEN) == STICKY_AND_OPEN;
    } catch (IOException gone) {
      return false;
    }
  }

  /** Whether this is the user's own toolhost folder, which is never a project's. */
  boolean isUsers(Path folder) {
    Path real = RealPath.of(folder);
    return real.equals(RealPath.of(request.home()))
        || real.equals(RealPath.of(request.userHome().resolve(FOLDER)));
  }

  /** False where the project's {@code .toolhost} is the user's, as in the home folder. */
  boolean hasOwnFolder() {
    return !folder().toFile().exists() || !isUsers(folder());
  }

  Path folder() {
    return root.resolve(FOLDER);
  }

  List<Path> flagFiles() {
    List<Path> files = new ArrayList<>(request.files());
    Collections.reverse(files);
    return files;
  }

  List<Path> localFiles() {
    return spellings(folder(), "settings.local");
  }

  List<Path> projectFiles() {
    return spellings(folder(), "settings");
  }

  List<Path> rootFiles() {
    return List.of(root.resolve("settings.json"), root.resolve("settings.yaml"));
  }

  List<Path> serverFiles() {
    return List.of(root.resolve(".mcp.json"), root.resolve(".mcp.yaml"));
  }

  List<Path> userFiles() {
    return spellings(request.home(), "settings");
  }

  private static List<Path> spellings(Path folder, String name) {
    return List.of(
        folder.resolve(name + ".json"),
        folder.resolve(name + ".yaml"),
        folder.resolve(name + ".yml"));
  }

  /** Places that may hold settings, and would otherwise pass for empty. */
  List<Path> unreadable() {
    List<Path> closed = new ArrayList<>();
    for (Path folder : List.of(folder(), request.home())) {
      if (folder.toFile().isDirectory() && !folder.toFile().canExecute()) {
        closed.add(folder);
      }
    }
    for (Path file : rootFiles()) {
      if (file.toFile().isFile() && !file.toFile().canRead()) {
        closed.add(file);
      }
    }
    return closed;
  }

  /** The settings files that trust covers. */
  List<Path> trustedFiles() {
    List<Path> files = new ArrayList<>(localFiles());
    files.addAll(projectFiles());
    files.addAll(rootFiles());
    files.addAll(serverFiles());
    return files;
  }

  List<Path> candidateFiles(List<Layout> enclosing) {
    List<Path> files = flagFiles();
    files.addAll(trustedFiles());
    files.addAll(userFiles());
    for (Layout outer : enclosing) {
      files.addAll(outer.trustedFiles());
    }
    return List.copyOf(files);
  }

  /**
   * A file kept in a project's own settings folder was written with that project's root in mind.
   */
  Path baseOfFlagFile(Path file) {
    Path folder = RealPath.of(Objects.requireNonNullElse(file.getParent(), root));
    Path above = folder.getParent();
    boolean inSettingsFolder = folder.endsWith(".claude") || folder.endsWith(FOLDER);
    return inSettingsFolder && above != null && !above.equals(RealPath.of(request.userHome()))
        ? above
        : folder;
  }

  /** Named by FNV-1a, which costs nothing at start-up. The trust record holds the whole path. */
  Path projectData() {
    long hash = 0xcbf29ce484222325L;
    for (byte part : root.toString().getBytes(UTF_8)) {
      hash = (hash ^ (part & 0xff)) * 0x100000001b3L;
    }
    String name = McpOrigin.normalize(String.valueOf(root.getFileName()));
    return request
        .home()
        .resolve("projects")
        .resolve(name.substring(0, Math.min(name.length(), 32)) + "-" + Long.toHexString(hash));
  }

  Path trustFile() {
    return projectData().resolve("trust.json");
  }
}
