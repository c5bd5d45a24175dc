package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What was learned of a server in earlier runs. It is only a cache: any failure is a miss. */
final class SavedState {
  private static final int VERSION = 1;

  private final Path file;
  private final Supplier<String> key;
  private final FileStore files;
  private @Nullable ObjectNode state;

  /** What is saved counts only while {@code key} is the same as when it was saved. */
  SavedState(Path file, Supplier<String> key, FileStore files) {
    this.file = file;
    this.key = key;
    this.files = files;
  }

  synchronized Era era() {
    for (Era era : Era.values()) {
      if (era.name().equals(state().path("era").asText())) {
        return era;
      }
    }
    return Era.UNKNOWN;
  }

  synchronized void remember(Era era) {
    if (era != era()) {
      state().put("era", era.name());
      save();
    }
  }

  synchronized boolean has(ListKind kind) {
    return state().has(kind.field());
  }

  /** The saved list, unless it has expired. */
  synchronized @Nullable JsonNode list(ListKind kind) {
    JsonNode list = state().path(kind.field());
    return list.path("expiresAt").asLong() > System.currentTimeMillis() ? list.path("items") : null;
  }

  /** Writes only what is news, so that most starts write nothing. */
  synchronized void store(ListKind kind, JsonNode items, long ttlMillis) {
    if (ttlMillis <= 0) {
      if (state().remove(kind.field()) != null) {
        save();
      }
      return;
    }
    long now = System.currentTimeMillis();
    JsonNode old = state().path(kind.field());
    long left = old.path("expiresAt").asLong() - now;
    if (left < ttlMillis / 2 || left > ttlMillis || !old.path("items").equals(items)) {
      state().putObject(kind.field()).put("expiresAt", now + ttlMillis).set("items", items);
      save();
    }
  }

  /** Forgets the era and every list. */
  synchronized void clear() {
    state = blank();
    if (Files.exists(file)) {
      save();
    }
  }

  /** Deletes the saved state in every file of a folder whose name matches a glob. */
  static void deleteAll(Path folder, String glob) {
    try (DirectoryStream<Path> saved = Files.newDirectoryStream(folder, glob)) {
      for (Path file : saved) {
        Files.deleteIfExists(file);
      }
    } catch (IOException absentOrUnwritable) {
      // A list that stays expires, and no call goes by it.
    }
  }

  private ObjectNode state() {
    if (state == null) {
      state = load();
    }
    return state;
  }

  private ObjectNode load() {
    ObjectNode blank = blank();
    try {
      byte[] bytes = Files.readAllBytes(file);
      return Json.parse(bytes, 0, bytes.length) instanceof ObjectNode saved
              && saved.path("version").asInt() == VERSION
              && saved.path("key").equals(blank.path("key"))
          ? saved
          : blank;
    } catch (IOException absentOrDamaged) {
      return blank;
    }
  }

  private ObjectNode blank() {
    return Json.object().put("version", VERSION).put("key", key.get());
  }

  private void save() {
    try {
      files.savePrivate(file, Json.bytes(state()));
    } catch (IOException unwritable) {
      // The next run asks the server again.
    }
  }
}
