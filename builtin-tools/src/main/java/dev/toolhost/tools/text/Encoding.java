package dev.toolhost.tools.text;

import dev.toolhost.api.Bom;
import dev.toolhost.api.ToolException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;

/**
 * A file's encoding: UTF-16 where a byte order mark says so, and otherwise UTF-8. Nothing is
 * guessed. The JDK's own UTF-16 charset forgets the byte order, which a save must keep.
 */
public enum Encoding {
  UTF8(StandardCharsets.UTF_8),
  UTF16LE(StandardCharsets.UTF_16LE),
  UTF16BE(StandardCharsets.UTF_16BE);

  private final Charset charset;

  Encoding(Charset charset) {
    this.charset = charset;
  }

  /** Judges by a file's first four bytes, since a mark of UTF-32 starts like one of UTF-16. */
  public static Encoding of(byte[] head) {
    if (startsWith(head, 0xFE, 0xFF)) {
      return UTF16BE;
    }
    return startsWith(head, 0xFF, 0xFE) && !startsWith(head, 0xFF, 0xFE, 0, 0) ? UTF16LE : UTF8;
  }

  /** Where the text starts in UTF-8 bytes: after the byte order mark, if there is one. */
  public static int textStart(byte[] utf8) {
    return startsWith(utf8, 0xEF, 0xBB, 0xBF) ? 3 : 0;
  }

  /** Refuses half of a surrogate pair, which would otherwise be saved as a question mark. */
  public static void requireWellFormed(String text, String field) throws ToolException {
    for (int i = 0; i < text.length(); i++) {
      if (Character.isSurrogate(text.charAt(i)) && text.codePointAt(i++) <= Character.MAX_VALUE) {
        throw ToolException.invalidInput(
            field
                + " holds half of a surrogate pair at character "
                + i
                + ". Send whole characters.");
      }
    }
  }

  public Charset charset() {
    return charset;
  }

  /** UTF-8 comes back untouched, valid or not. */
  byte[] toUtf8(byte[] stored) throws CharacterCodingException {
    return this == UTF8
        ? stored
        : charset.newDecoder().decode(ByteBuffer.wrap(stored)).toString().getBytes(UTF8.charset);
  }

  byte[] fromUtf8(byte[] utf8) {
    if (this == UTF8) {
      return utf8;
    }
    return (Bom.MARK + Bom.strip(new String(utf8, UTF8.charset))).getBytes(charset);
  }

  private static boolean startsWith(byte[] bytes, int... prefix) {
    for (int i = 0; i < prefix.length; i++) {
      if (i >= bytes.length || bytes[i] != (byte) prefix[i]) {
        return false;
      }
    }
    return true;
  }
}
