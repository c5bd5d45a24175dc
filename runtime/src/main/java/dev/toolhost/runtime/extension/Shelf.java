package dev.toolhost.runtime.extension;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Listing;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.call.LiveConfiguration;
import dev.toolhost.runtime.settings.Documents;
import dev.toolhost.runtime.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The YAML extensions of one kind, read on first use and again after any change. */
final class Shelf<T> {
  /** Checks one file's content, and makes what it describes. */
  @FunctionalInterface
  interface Maker<T> {
    T make(Declaration declaration, Folder folder) throws ToolException;
  }

  /** One file: what it supplies, or why it supplies nothing. */
  private record Slot<T>(String key, Path file, @Nullable T item, String problem) {}

  private record Loaded<T>(Settings settings, Map<String, Slot<T>> slots, Listing<T> listing) {}

  private static final int KEY_SEARCH_BYTES = 1 << 16;

  private final LiveConfiguration configuration;
  private final String kind;
  private final String keyName;
  private final Maker<T> maker;
  private @Nullable Loaded<T> loaded;

  /** A file's key is its value for {@code keyName}, or else its own name. */
  Shelf(LiveConfiguration configuration, String kind, String keyName, Maker<T> maker) {
    this.configuration = configuration;
    this.kind = kind;
    this.keyName = keyName;
    this.maker = maker;
  }

  /** Whether there is any file of this kind, trusted or not. Opens none. */
  boolean hasFiles() {
    Settings settings = configuration.last().settings();
    List<Folder> folders = Folder.inForce(settings);
    folders.addAll(Folder.waiting(settings));
    return folders.stream().anyMatch(folder -> !folder.documents(kind).isEmpty());
  }

  Listing<T> list() {
    try {
      return current().listing();
    } catch (ToolException e) {
      return new Listing<>(List.of(), List.of(e.getMessage()));
    }
  }

  /**
   * The item with this key, or else the first whose key passes the test. Throws if it is broken.
   */
  Optional<T> find(String key, Predicate<String> alsoMatches) throws ToolException {
    Map<String, Slot<T>> slots = current().slots();
    Slot<T> exact = slots.get(key);
    for (Slot<T> slot : exact == null ? slots.values() : List.of(exact)) {
      if (exact != null || alsoMatches.test(slot.key())) {
        T item = slot.item();
        if (item == null) {
          throw Declaration.fault(slot.problem());
        }
        return Optional.of(item);
      }
    }
    return Optional.empty();
  }

  /** Throws if a project that waits for trust has a file whose key passes the test. */
  void refuseIfWaiting(String wanted, Predicate<String> matches) throws ToolException {
    Settings settings = configuration.last().settings();
    for (Folder folder : Folder.waiting(settings)) {
      for (Path file : folder.documents(kind)) {
        if (matches.test(waitingKey(file))) {
          throw Folder.untrusted(wanted + " belongs to", settings);
        }
      }
    }
  }

  private String waitingKey(Path file) {
    try {
      return key(file, Documents.read(file));
    } catch (ToolException reportedOnceTrusted) {
      return keyOfUnparsed(file);
    }
  }

  /** Whoever asks for a file with a syntax error should hear of it, and not get another's item. */
  private String keyOfUnparsed(Path file) {
    try (InputStream in =
        Files.isRegularFile(file) ? Files.newInputStream(file) : InputStream.nullInputStream()) {
      String start = new String(in.readNBytes(KEY_SEARCH_BYTES), StandardCharsets.UTF_8);
      Matcher line =
          Pattern.compile("(?m)^\\uFEFF?" + keyName + ":\\h*[\"']?([^\\s\"']+)").matcher(start);
      return line.find() ? line.group(1) : Declaration.stem(file);
    } catch (IOException unreadable) {
      return Declaration.stem(file);
    }
  }

  private String key(Path file, JsonNode document) {
    return document.hasNonNull(keyName) ? document.path(keyName).asText() : Declaration.stem(file);
  }

  private synchronized Loaded<T> current() throws ToolException {
    Settings settings = configuration.current().settings();
    while (loaded == null || !loaded.settings().equals(settings)) {
      Loaded<T> fresh = load(settings);
      // Trust was checked before these files were read, so it holds only if none has changed since.
      settings = configuration.current().settings();
      loaded = fresh;
    }
    return loaded;
  }

  private Loaded<T> load(Settings settings) {
    Map<String, Slot<T>> slots = new LinkedHashMap<>();
    List<T> items = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Folder folder : Folder.inForce(settings)) {
      for (Path file : folder.documents(kind)) {
        Slot<T> slot = read(file, folder);
        Slot<T> earlier = slots.putIfAbsent(slot.key(), slot);
        if (slot.item() == null) {
          problems.add(slot.problem());
        } else if (earlier == null) {
          items.add(slot.item());
        } else if (Objects.equals(earlier.file().getParent(), file.getParent())) {
          problems.add(
              file
                  + " is not used: "
                  + earlier.file()
                  + " has the same "
                  + keyName
                  + ", "
                  + slot.key()
                  + ".");
        }
      }
    }
    return new Loaded<>(settings, slots, new Listing<>(items, problems));
  }

  private Slot<T> read(Path file, Folder folder) {
    JsonNode document;
    try {
      document = Documents.read(file);
    } catch (ToolException e) {
      return new Slot<>(keyOfUnparsed(file), file, null, e.getMessage());
    }
    String key = key(file, document);
    try {
      return new Slot<>(
          key, file, maker.make(Declaration.of(file, document, "The file"), folder), "");
    } catch (ToolException | InvalidPathException e) {
      return new Slot<>(key, file, null, file + " is not used. " + e.getMessage());
    }
  }
}
