package dev.toolhost.tools.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Fingerprint} of each file, by real path, as a session last read or wrote it. A session
 * that the user has named also keeps them on disk, one record a file, for its later processes.
 */
public final class SeenFiles {
  private static final int VERSION = 1;

  /** Unrelated commands share this session, so what one of them read says nothing of the next. */
  private static final String UNNAMED_SESSION = "default";

  private final Map<Path, Long> fingerprints = new ConcurrentHashMap<>();
  private final @Nullable Path folder;
  private final FileStore files;

  private SeenFiles(@Nullable Path storage, FileStore files) {
    this.folder =
        storage == null || storage.endsWith(UNNAMED_SESSION) ? null : storage.resolve("seen");
    this.files = files;
  }

  public static SeenFiles of(ToolContext context) {
    return context
        .session()
        .value(
            SeenFiles.class,
            () -> new SeenFiles(context.session().storage().orElse(null), context.files()));
  }

  public void remember(Path realPath, long fingerprint) {
    fingerprints.put(realPath, fingerprint);
    Path record = recordOf(realPath);
    if (record == null || Long.valueOf(fingerprint).equals(kept(realPath))) {
      return;
    }
    try {
      files.savePrivate(
          record,
          Json.bytes(
              Json.object()
                  .put("version", VERSION)
                  .put("path", realPath.toString())
                  .put("fingerprint", fingerprint)));
    } catch (IOException unwritableHome) {
      // The read or the save has succeeded, and this process still knows what it saw.
    }
  }

  /** Takes a file that this process has not yet seen to be as it is now. */
  void expect(Path realPath, long fingerprint) {
    fingerprints.putIfAbsent(realPath, fingerprint);
  }

  public void forget(Path realPath) {
    fingerprints.remove(realPath);
    Path record = recordOf(realPath);
    try {
      if (record != null) {
        Files.deleteIfExists(record);
      }
    } catch (IOException unwritableHome) {
      // A record that stays can only refuse a save, never allow one.
    }
  }

  /**
   * Refuses content that is not what the session last saw. A file that it has never seen passes.
   */
  void requireUnchanged(Path realPath, long fingerprint) throws ToolException {
    Long seen = fingerprints.get(realPath);
    seen = seen == null ? kept(realPath) : seen;
    if (seen != null && seen != fingerprint) {
      throw new ToolException(
          realPath
              + " has changed since this session last read or wrote it, so nothing was saved."
              + " Read it again, then redo the change.");
    }
  }

  private @Nullable Long kept(Path realPath) {
    Path record = recordOf(realPath);
    if (record == null || !record.toFile().exists()) {
      return null;
    }
    try {
      byte[] bytes = Files.readAllBytes(record);
      JsonNode saved = Json.parse(bytes, 0, bytes.length);
      boolean usable =
          saved.path("version").asInt() == VERSION
              && saved.path("path").asText().equals(realPath.toString());
      return usable ? saved.path("fingerprint").asLong() : null;
    } catch (IOException damaged) {
      return null;
    }
  }

  private @Nullable Path recordOf(Path realPath) {
    return folder == null
        ? null
        : folder.resolve(
            Long.toHexString(Fingerprint.of(realPath.toString().getBytes(UTF_8))) + ".json");
  }
}
