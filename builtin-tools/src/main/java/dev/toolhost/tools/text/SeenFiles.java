package dev.toolhost.tools.text;

import dev.toolhost.api.SessionState;
import dev.toolhost.api.ToolException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** The {@link Fingerprint} of each file, by real path, as a session last read or wrote it. */
public final class SeenFiles {
  private final Map<Path, Long> fingerprints = new ConcurrentHashMap<>();

  private SeenFiles() {}

  public static SeenFiles of(SessionState session) {
    return session.value(SeenFiles.class, SeenFiles::new);
  }

  public void remember(Path realPath, long fingerprint) {
    fingerprints.put(realPath, fingerprint);
  }

  public void forget(Path realPath) {
    fingerprints.remove(realPath);
  }

  /** A file that the session has never seen passes. */
  void requireUnchanged(Path realPath, long fingerprint) throws ToolException {
    Long seen = fingerprints.get(realPath);
    if (seen != null && seen != fingerprint) {
      throw new ToolException(
          realPath
              + " has changed since this session last read or wrote it, so nothing was saved."
              + " Read it again, then redo the change.");
    }
  }
}
