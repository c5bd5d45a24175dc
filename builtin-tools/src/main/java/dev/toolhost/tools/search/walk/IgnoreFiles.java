package dev.toolhost.tools.search.walk;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Bom;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.SessionState;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Locale;

/** Finds and reads the files from which git takes ignore rules. */
final class IgnoreFiles {
  static final String GIT = ".git";
  static final String GITIGNORE = ".gitignore";

  private static final int MAX_BYTES = 4 << 20;

  private final SessionState session;

  IgnoreFiles(SessionState session) {
    this.session = session;
  }

  /**
   * The rules inside the folder at which a search starts. Whoever names a folder wants it searched,
   * so rules that would hide all of it are dropped.
   */
  IgnoreRules atStart(Path realFolder) {
    Path folder = top(realFolder);
    IgnoreRules rules = within(folder, IgnoreRules.NONE, isRepository(folder), true);
    boolean named = !realFolder.equals(folder) && !realFolder.equals(session.projectRoot());
    while (!folder.equals(realFolder)) {
      Path name = realFolder.getName(folder.getNameCount());
      boolean hidden = rules.ignores(name.toString(), true);
      folder = folder.resolve(name);
      rules = within(folder, hidden ? IgnoreRules.NONE : rules.enter(name.toString()), false, true);
    }
    return named && rules.ignoresEverything() ? IgnoreRules.NONE : rules;
  }

  /** Adds a folder's own rules to those that it inherits. A repository inherits none. */
  IgnoreRules within(
      Path folder, IgnoreRules inherited, boolean isRepository, boolean mayHaveFile) {
    IgnoreRules rules = isRepository ? repositoryRules(folder) : inherited;
    if (!mayHaveFile) {
      return rules;
    }
    Path own = folder.resolve(GITIGNORE);
    return Files.isSymbolicLink(own) ? rules : rules.plus(read(own));
  }

  private Path top(Path realFolder) {
    for (Path folder = realFolder; folder != null; folder = folder.getParent()) {
      if (isRepository(folder)) {
        return folder;
      }
    }
    Path project = RealPath.of(session.projectRoot());
    return realFolder.startsWith(project) ? project : realFolder;
  }

  private static boolean isRepository(Path folder) {
    return folder.resolve(GIT).toFile().exists();
  }

  private IgnoreRules repositoryRules(Path top) {
    try {
      Path git = top.resolve(GIT);
      String pointer = read(git).strip();
      if (pointer.startsWith("gitdir:")) {
        git = top.resolve(pointer.substring("gitdir:".length()).strip());
        git = git.resolve(read(git.resolve("commondir")).strip());
      }
      return IgnoreRules.NONE.plus(userRules(top, git)).plus(read(git.resolve("info/exclude")));
    } catch (InvalidPathException namesNoFile) {
      return IgnoreRules.NONE;
    }
  }

  private String userRules(Path top, Path git) {
    String home = session.environment().getOrDefault("HOME", "");
    String xdg = session.environment().getOrDefault("XDG_CONFIG_HOME", "");
    String config = xdg.isEmpty() && !home.isEmpty() ? home + "/.config" : xdg;
    String file = "";
    if (!config.isEmpty()) {
      file = excludesFile(Path.of(config, "git/config"), config + "/git/ignore");
    }
    if (!home.isEmpty()) {
      file = excludesFile(Path.of(home, ".gitconfig"), file);
    }
    file = excludesFile(git.resolve("config"), file);
    return read(top.resolve(file.startsWith("~/") ? home + file.substring(1) : file));
  }

  /** The value of {@code core.excludesFile} in one git configuration file. */
  private static String excludesFile(Path config, String otherwise) {
    String value = otherwise;
    boolean inCore = false;
    for (String written : read(config).split("\n", -1)) {
      String line = written.strip();
      int equals = line.indexOf('=');
      if (line.startsWith("[")) {
        inCore = line.toLowerCase(Locale.ROOT).startsWith("[core]");
      } else if (inCore
          && equals > 0
          && line.substring(0, equals).strip().equalsIgnoreCase("excludesFile")) {
        String rest = line.substring(equals + 1).strip();
        value = rest.startsWith("\"") ? rest.split("\"", -1)[1] : rest.split("[#;]", -1)[0].strip();
      }
    }
    return value;
  }

  /** Empty for a file that is missing or unreadable, which only makes a search cover more. */
  private static String read(Path file) {
    if (!file.toFile().isFile()) {
      return "";
    }
    try (InputStream in = Files.newInputStream(file)) {
      String text = Bom.strip(new String(in.readNBytes(MAX_BYTES), UTF_8));
      // Half a rule, such as the * of *.log, could hide what the whole one does not.
      return in.read() < 0 ? text : text.substring(0, text.lastIndexOf('\n') + 1);
    } catch (IOException unreadable) {
      return "";
    }
  }
}
