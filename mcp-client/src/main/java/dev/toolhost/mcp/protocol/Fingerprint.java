package dev.toolhost.mcp.protocol;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;

/** A short, stable name for a text: 64-bit FNV-1a, which unlike a digest costs no start-up time. */
public final class Fingerprint {
  private Fingerprint() {}

  /** Sixteen hexadecimal digits. Not for security. */
  public static String of(String text) {
    long hash = 0xcbf29ce484222325L;
    for (byte b : text.getBytes(UTF_8)) {
      hash = (hash ^ (b & 0xff)) * 0x100000001b3L;
    }
    return HexFormat.of().toHexDigits(hash);
  }
}
