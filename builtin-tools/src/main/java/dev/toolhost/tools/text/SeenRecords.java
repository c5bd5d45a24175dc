package dev.toolhost.tools.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A named session's fingerprints on disk, one record a file. A record that goes unused expires. */
final class SeenRecords {
  private static final int VERSION = 1;
  private static final String FOLDER = "seen";
  private static final long KEPT_MILLIS = 30 * 86_400_000L;
  private static final long SWEEP_EVERY_MILLIS = 86_400_000L;

  /** Dates the last sweep. No session's folder has a dot in its name. */
  private static final String SWEEP_MARK = ".seen-swept";

  private final Path storage;
  private final FileStore files;

  SeenRecords(Path storage, FileStore files) {
    this.storage = storage;
    this.files = files;
  }

  @Nullable Long get(Path realPath) {
    try {
      JsonNode saved = Json.parse(Files.readString(recordOf(realPath)));
      boolean usable =
          saved.path("version").asInt() == VERSION
              && saved.path("path").asText().equals(realPath.toString());
      return usable ? saved.path("fingerprint").asLong() : null;
    } catch (IOException absentOrDamaged) {
      return null;
    }
  }

  void put(Path realPath, long fingerprint) {
    Path record = recordOf(realPath);
    try {
      if (Long.valueOf(fingerprint).equals(get(realPath))) {
        Files.setLastModifiedTime(record, FileTime.fromMillis(System.currentTimeMillis()));
        return;
      }
      files.savePrivate(
          record,
          Json.bytes(
              Json.object()
                  .put("version", VERSION)
                  .put("path", realPath.toString())
                  .put("fingerprint", fingerprint)));
      sweepIfDue();
    } catch (IOException unwritableHome) {
      // The read or the save has succeeded, and this process still knows what it saw.
    }
  }

  void remove(Path realPath) {
    try {
      Files.deleteIfExists(recordOf(realPath));
    } catch (IOException unwritableHome) {
      // A record that stays can only refuse a save, never allow one.
    }
  }

  /** Covers the project's other sessions too, since most are never opened again. */
  private void sweepIfDue() throws IOException {
    Path mark = storage.resolveSibling(SWEEP_MARK);
    long now = System.currentTimeMillis();
    if (Math.abs(now - mark.toFile().lastModified()) < SWEEP_EVERY_MILLIS) {
      return;
    }
    files.savePrivate(mark, new byte[0]);
    for (File session : list(mark.toFile().getParentFile())) {
      File folder = new File(session, FOLDER);
      boolean expired = false;
      for (File record : list(folder)) {
        expired |= record.lastModified() < now - KEPT_MILLIS && record.delete();
      }
      // Each goes only if it is empty.
      if (expired && folder.delete()) {
        session.delete();
      }
    }
  }

  private static File[] list(File folder) {
    return Objects.requireNonNullElse(folder.listFiles(), new File[0]);
  }

  private Path recordOf(Path realPath) {
    String name = Long.toHexString(Fingerprint.of(realPath.toString().getBytes(UTF_8)));
    return storage.resolve(FOLDER).resolve(name + ".json");
  }
}
