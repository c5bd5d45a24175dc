package dev.toolhost.tools.text;

import dev.toolhost.api.FileStore;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The {@link Fingerprint} of each file, by real path, as a session last read or wrote it. A session
 * that the user has named also keeps them in {@link SeenRecords}, for its later processes.
 */
public final class SeenFiles {
  /** Unrelated commands share this session, so what one of them read says nothing of the next. */
  private static final String UNNAMED_SESSION = "default";

  private final Map<Path, Long> fingerprints = new ConcurrentHashMap<>();
  private final @Nullable SeenRecords records;

  private SeenFiles(@Nullable Path storage, FileStore files) {
    records =
        storage == null || storage.endsWith(UNNAMED_SESSION)
            ? null
            : new SeenRecords(storage, files);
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
    if (records != null) {
      records.put(realPath, fingerprint);
    }
  }

  /** Takes a file that this process has not yet seen to be as it is now. */
  void expect(Path realPath, long fingerprint) {
    fingerprints.putIfAbsent(realPath, fingerprint);
  }

  public void forget(Path realPath) {
    fingerprints.remove(realPath);
    if (records != null) {
      records.remove(realPath);
    }
  }

  /**
   * Refuses content that is not what the session last saw. A file that it has never seen passes.
   */
  void requireUnchanged(Path realPath, long fingerprint) throws ToolException {
    Long seen = fingerprints.get(realPath);
    if (seen == null && records != null) {
      seen = records.get(realPath);
    }
    if (seen != null && seen != fingerprint) {
      throw new ToolException(
          realPath
              + " has changed since this session last read or wrote it, so nothing was saved."
              + " Read it again, then redo the change.");
    }
  }
}
