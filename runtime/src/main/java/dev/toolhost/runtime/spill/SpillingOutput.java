package dev.toolhost.runtime.spill;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Output;
import dev.toolhost.api.Spill;
import dev.toolhost.api.ToolResult;
import java.io.ByteArrayOutputStream;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * Holds output in memory up to its limit. After that it holds both ends, and a file has the rest.
 */
final class SpillingOutput implements Output {
  /** No UTF-16 unit takes more bytes than this, nor does a replaced bad sequence. */
  private static final int MAX_BYTES_PER_CHAR = 3;

  private static final int LARGEST_PREVIEW = 1_000_000;
  private static final int TEXT_PIECE = 1 << 16;

  private final SpillFolder folder;
  private final long cap;
  private final int limit;
  private final int previewSize;

  private ByteArrayOutputStream held = new ByteArrayOutputStream();
  private String head = "";
  private byte[] tail = new byte[0];
  private int tailLength;
  private long chars;
  private @Nullable SpillFile file;
  private @Nullable ToolResult result;

  SpillingOutput(SpillFolder folder, int limit, long cap) {
    this.folder = folder;
    this.cap = cap;
    this.limit = limit;
    this.previewSize = Math.min(limit, LARGEST_PREVIEW);
  }

  @Override
  public synchronized void append(String text) {
    int start = 0;
    while (start < text.length()) {
      int end =
          Preview.boundaryAtOrBefore(text, start + Math.min(text.length() - start, TEXT_PIECE));
      byte[] bytes = text.substring(start, end).getBytes(UTF_8);
      append(bytes, 0, bytes.length);
      start = end;
    }
  }

  @Override
  public synchronized void append(byte[] bytes, int offset, int length) {
    if (result != null) {
      return;
    }
    chars += Utf8.countChars(bytes, offset, length);
    if (file != null) {
      file.write(bytes, offset, length);
      keepTail(bytes, offset, length);
      return;
    }
    held.write(bytes, offset, length);
    // Text is copied several times on its way to the caller, so it may take only part of the heap.
    long room =
        Math.min(
            (long) MAX_BYTES_PER_CHAR * limit,
            Math.min(1 << 30, Runtime.getRuntime().maxMemory() / 8));
    if (chars > limit || held.size() > room) {
      spill();
    }
  }

  @Override
  public synchronized boolean hasSpilled() {
    return file != null;
  }

  @Override
  public synchronized ToolResult finish() {
    if (result == null) {
      result = file == null ? finishHeld() : finishSpilled(file);
    }
    return result;
  }

  private ToolResult finishHeld() {
    String text = held.toString(UTF_8);
    // Bytes that are not UTF-8 can decode to more characters than were counted.
    chars = text.length();
    return chars > limit ? finishSpilled(spill()) : ToolResult.ofText(text);
  }

  private ToolResult finishSpilled(SpillFile spilled) {
    spilled.close();
    long size = Math.max(chars, spilled.offered() / MAX_BYTES_PER_CHAR);
    int start = Utf8.boundaryAtOrAfter(tail, 0, tailLength);
    String end = new String(tail, start, tailLength - start, UTF_8);
    Path path = spilled.path();
    return ToolResult.ofText(Preview.of(spilled.notice(size), head, end, size, previewSize))
        .withSpill(path == null ? null : new Spill(path, size));
  }

  private SpillFile spill() {
    byte[] bytes = held.toByteArray();
    held = new ByteArrayOutputStream(0);
    // Enough for half a preview, and for a split character at the inner end, which is never shown.
    int endSize = MAX_BYTES_PER_CHAR * (previewSize / 2 + 2);
    head = new String(bytes, 0, Math.min(bytes.length, endSize), UTF_8);
    tail = new byte[2 * endSize];
    keepTail(bytes, 0, bytes.length);
    file = new SpillFile(folder, cap);
    file.write(bytes, 0, bytes.length);
    return file;
  }

  /** The buffer is twice the size that is needed, so that small appends seldom move it. */
  private void keepTail(byte[] bytes, int offset, int length) {
    int needed = tail.length / 2;
    int taken = Math.min(length, needed);
    if (taken < length || tailLength + taken > tail.length) {
      int kept = needed - taken;
      System.arraycopy(tail, tailLength - kept, tail, 0, kept);
      tailLength = kept;
    }
    System.arraycopy(bytes, offset + length - taken, tail, tailLength, taken);
    tailLength += taken;
  }
}
