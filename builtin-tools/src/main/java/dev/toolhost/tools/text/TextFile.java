package dev.toolhost.tools.text;

import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A file that is about to be changed, as it is now. It may not exist yet. */
public final class TextFile {
  // Converting needs several copies in memory.
  private static final int MAX_UTF16_BYTES = 16 << 20;
  private static final byte[] EMPTY = {};

  private final Path path;
  private final boolean exists;
  private final Encoding encoding;
  private final byte[] content;
  private final @Nullable String whyNotLoaded;
  private final long fingerprint;

  private TextFile(
      Path path,
      boolean exists,
      Encoding encoding,
      byte[] content,
      @Nullable String whyNotLoaded,
      long fingerprint) {
    this.path = path;
    this.exists = exists;
    this.encoding = encoding;
    this.content = content;
    this.whyNotLoaded = whyNotLoaded;
    this.fingerprint = fingerprint;
  }

  /** Refuses a file that changed since the session last saw it. */
  static TextFile load(Path realPath, SeenFiles seen) throws ToolException {
    RegularFile file = RegularFile.find(realPath).orElse(null);
    if (file == null) {
      return new TextFile(realPath, false, Encoding.UTF8, EMPTY, null, Fingerprint.of(EMPTY));
    }
    if (!file.fitsInMemory()) {
      long fingerprint = Fingerprint.ofAttributes(file);
      seen.requireUnchanged(realPath, fingerprint);
      return new TextFile(
          realPath, true, Encoding.UTF8, EMPTY, "it is over the limit of 64 MiB", fingerprint);
    }
    try {
      TextFile loaded = decode(realPath, file.load());
      seen.requireUnchanged(realPath, loaded.fingerprint);
      return loaded;
    } catch (IOException e) {
      throw ToolException.cannot("read " + realPath, e);
    }
  }

  /** A file whose bytes the caller has already read. */
  public static TextFile decode(Path realPath, byte[] stored) {
    Encoding encoding = Encoding.of(stored);
    long fingerprint = Fingerprint.of(stored);
    if (encoding != Encoding.UTF8 && stored.length > MAX_UTF16_BYTES) {
      return new TextFile(
          realPath, true, encoding, EMPTY, "it is over UTF-16's limit of 16 MiB", fingerprint);
    }
    try {
      return new TextFile(realPath, true, encoding, encoding.toUtf8(stored), null, fingerprint);
    } catch (CharacterCodingException e) {
      return new TextFile(
          realPath,
          true,
          encoding,
          EMPTY,
          "it starts as UTF-16 but is not valid UTF-16",
          fingerprint);
    }
  }

  public Path path() {
    return path;
  }

  public boolean exists() {
    return exists;
  }

  /** Whether {@link #content} is at hand, or there is none since the file is new. */
  public boolean isLoaded() {
    return whyNotLoaded == null;
  }

  /** The text in UTF-8, with any byte order mark and any invalid bytes. Do not modify it. */
  public byte[] content() throws ToolException {
    if (!exists) {
      throw RegularFile.notFound(path);
    }
    if (whyNotLoaded != null) {
      throw new ToolException("Cannot load " + path + ": " + whyNotLoaded + ". Use Bash for it.");
    }
    return content;
  }

  /** A diff from this file to a new text. */
  public String diffTo(byte[] changed, int maxChars) {
    String diff =
        UnifiedDiff.of(
            exists ? path.toString() : "/dev/null", path.toString(), content, changed, maxChars);
    return whyNotLoaded == null
        ? diff
        : "[The old content is not shown: " + whyNotLoaded + ".]\n" + diff;
  }

  /** Of the stored bytes. A file that does not exist counts as empty. */
  public long fingerprint() {
    return fingerprint;
  }

  boolean holds(byte[] text) {
    return exists && isLoaded() && Arrays.equals(content, text);
  }

  byte[] encode(byte[] text) {
    return encoding.fromUtf8(text);
  }
}
