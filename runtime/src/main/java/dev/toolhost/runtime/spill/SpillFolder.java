package dev.toolhost.runtime.spill;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Output;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.file.PrivateFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** The folder that holds one user's oversized results for one project. */
public final class SpillFolder {
  /** Lowers or raises the size at which a spill file is cut. */
  public static final String CAP_VARIABLE = "TOOLHOST_SPILL_MAX_BYTES";

  private static final long DEFAULT_CAP = 1L << 30;
  private static final String PREFIX = "toolhost-spill-";
  private static final Duration KEPT_FOR = Duration.ofDays(7);
  private static final Duration SWEEP_EVERY = Duration.ofHours(1);

  private final Path path;
  private final long cap;
  private volatile long nextSweep;

  public SpillFolder(Path projectRoot, Map<String, String> environment) {
    Path named = Path.of(environment.getOrDefault("TMPDIR", ""));
    Path parent =
        named.isAbsolute() ? named : Path.of(System.getProperty("java.io.tmpdir")).toAbsolutePath();
    path = parent.resolve(PREFIX + hash(System.getProperty("user.name") + "\0" + projectRoot));
    cap = parseCap(environment.get(CAP_VARIABLE));
  }

  /** May not exist yet. */
  public Path path() {
    return path;
  }

  /** With {@link Integer#MAX_VALUE}, the output spills only if the heap cannot hold it. */
  public Output open(int limitChars) {
    return new SpillingOutput(this, limitChars, cap);
  }

  /**
   * Replaces text, or structured output, that is over the limit with a preview and a file's path.
   * Images and other blocks without text are kept and do not count.
   */
  public ToolResult limit(ToolResult result, int limitChars) {
    if (result.spill() != null || limitChars == Integer.MAX_VALUE) {
      return result;
    }
    String text = result.text();
    JsonNode structured = result.structured();
    String json = structured == null ? "" : Json.text(structured);
    boolean jsonFits = json.length() <= limitChars;
    if (text.length() <= limitChars && jsonFits) {
      return result;
    }
    SpillingOutput output = new SpillingOutput(this, limitChars, cap);
    output.append(text);
    if (!jsonFits && !spells(text, json)) {
      output.append(text.isEmpty() ? "" : "\n");
      output.append(json);
    }
    ToolResult preview = output.finish();
    List<Content> content = new ArrayList<>(preview.content());
    for (Content block : result.content()) {
      if (!block.isText() && block.text().isEmpty()) {
        content.add(block);
      }
    }
    return result
        .withContent(content)
        .withStructured(jsonFits ? structured : null)
        .withSpill(preview.spill());
  }

  /** Saves data that a terminal cannot show. The extension is dropped unless it is plain. */
  public Path saveBinary(byte[] data, String extension) throws IOException {
    String bare = extension.startsWith(".") ? extension.substring(1) : extension;
    Path file = newFile(bare.matches("[A-Za-z0-9]{1,16}") ? bare : "bin");
    try {
      return Files.write(file, data);
    } catch (IOException e) {
      Files.deleteIfExists(file);
      throw e;
    }
  }

  /** Deletes this user's spill files, of any project, after seven days. Spilling does this too. */
  public void sweep() {
    nextSweep = System.currentTimeMillis() + SWEEP_EVERY.toMillis();
    for (Path folder : list(Objects.requireNonNull(path.getParent()), PREFIX)) {
      sweep(folder);
    }
  }

  /** Like {@link #sweep()} for this project alone, and quick enough for every start. */
  public void sweepProject() {
    if (path.toFile().exists()) {
      sweep(path);
    }
  }

  private static void sweep(Path folder) {
    try {
      if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS) && PrivateFolder.isOurs(folder)) {
        deleteOlder(folder, System.currentTimeMillis() - KEPT_FOR.toMillis());
      }
    } catch (IOException sweptByAnother) {
      // What is left is tried again next time.
    }
  }

  Path newFile(String extension) throws IOException {
    PrivateFolder.create(path);
    if (System.currentTimeMillis() >= nextSweep) {
      sweep();
    }
    String name =
        Long.toString(System.currentTimeMillis(), Character.MAX_RADIX)
            + "-"
            + Integer.toHexString(ThreadLocalRandom.current().nextInt());
    return PrivateFolder.createFile(path.resolve(name + "." + extension));
  }

  private static void deleteOlder(Path folder, long millis) throws IOException {
    for (Path file : list(folder, "")) {
      if (Files.isRegularFile(file) && Files.getLastModifiedTime(file).toMillis() < millis) {
        Files.deleteIfExists(file);
      }
    }
  }

  private static List<Path> list(Path folder, String prefix) {
    List<Path> found = new ArrayList<>();
    for (String name : Objects.requireNonNullElse(folder.toFile().list(), new String[0])) {
      if (name.startsWith(prefix)) {
        found.add(folder.resolve(name));
      }
    }
    return found;
  }

  /** Whether the text is that JSON, perhaps laid out differently, so that one copy is enough. */
  private static boolean spells(String text, String json) {
    try {
      return text.equals(json)
          || (text.length() > json.length() && Json.text(Json.parse(text)).equals(json));
    } catch (JsonProcessingException notJson) {
      return false;
    }
  }

  static long parseCap(@Nullable String text) {
    try {
      return text == null ? DEFAULT_CAP : Math.max(0, Long.parseLong(text));
    } catch (NumberFormatException notANumber) {
      return DEFAULT_CAP;
    }
  }

  /** FNV-1a, since a message digest is slow to load and the name keeps no secret. */
  private static String hash(String text) {
    long hash = 0xcbf29ce484222325L;
    for (int i = 0; i < text.length(); i++) {
      hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
    }
    return Long.toHexString(hash);
  }
}
