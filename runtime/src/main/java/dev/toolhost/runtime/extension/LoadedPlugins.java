package dev.toolhost.runtime.extension;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps each plugin, with its state, for as long as its jar is unchanged. Hosts with the same fixed
 * tools can share one: each still asks only for the jars that its own settings trust.
 */
public final class LoadedPlugins implements AutoCloseable {
  private record Loaded(List<?> version, Plugin plugin) {}

  private final Map<Path, Loaded> byJar = new HashMap<>();

  synchronized Plugin get(Path jar, Names names) throws IOException {
    BasicFileAttributes file = Files.readAttributes(jar, BasicFileAttributes.class);
    List<?> version = Arrays.asList(file.size(), file.lastModifiedTime(), file.fileKey());
    Loaded loaded = byJar.get(jar);
    if (loaded == null || !loaded.version().equals(version)) {
      // A replaced plugin may still be running a call, so it is left to the garbage collector.
      byJar.keySet().removeIf(Files::notExists);
      loaded = new Loaded(version, new Plugin(jar, names));
      byJar.put(jar, loaded);
    }
    return loaded.plugin();
  }

  @Override
  public synchronized void close() {
    byJar.values().forEach(loaded -> loaded.plugin().close());
  }
}
