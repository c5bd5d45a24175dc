package dev.toolhost.tools.text;

import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/**
 * Tells one content from another. Two unrelated CRCs give 64 bits at memory speed, without the
 * start-up cost of a message digest; this guards against accidents, not forgery.
 */
public final class Fingerprint implements Checksum {
  private final CRC32 high = new CRC32();
  private final CRC32C low = new CRC32C();

  public static long of(byte[] content) {
    Fingerprint fingerprint = new Fingerprint();
    fingerprint.update(content);
    return fingerprint.getValue();
  }

  /** Stands in for the content of a file too large to read through on every call. */
  public static long ofAttributes(RegularFile file) {
    return Long.rotateLeft(file.size(), 32) ^ file.modifiedMillis();
  }

  @Override
  public void update(int value) {
    high.update(value);
    low.update(value);
  }

  @Override
  public void update(byte[] bytes, int offset, int length) {
    high.update(bytes, offset, length);
    low.update(bytes, offset, length);
  }

  @Override
  public long getValue() {
    return (high.getValue() << 32) | low.getValue();
  }

  @Override
  public void reset() {
    high.reset();
    low.reset();
  }
}
