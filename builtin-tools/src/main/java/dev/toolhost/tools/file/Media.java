package dev.toolhost.tools.file;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.toolhost.tools.text.Encoding;
import dev.toolhost.tools.text.Lines;
import org.jspecify.annotations.Nullable;

/** Tells files that are not text by their first bytes. */
final class Media {
  private static final int SEARCHED_BYTES = 8192;

  private Media() {}

  /** The media type, if this is an image that models accept. */
  static @Nullable String imageType(byte[] head) {
    String start = new String(head, 0, Math.min(head.length, 12), ISO_8859_1);
    if (start.startsWith("\211PNG\r\n")) {
      return "image/png";
    }
    if (start.startsWith("\377\330\377")) {
      return "image/jpeg";
    }
    if ((start.startsWith("GIF87a") || start.startsWith("GIF89a")) && hasNul(head)) {
      return "image/gif";
    }
    return start.startsWith("RIFF") && start.startsWith("WEBP", 8) ? "image/webp" : null;
  }

  /** What kind of binary file this is and what to do with it, or null for text. */
  static @Nullable String binaryAdvice(byte[] head) {
    String start = new String(head, 0, Math.min(head.length, 16), ISO_8859_1);
    if (start.startsWith("%PDF-")) {
      return "a PDF. Get its text with Bash, for example by pdftotext.";
    }
    if (start.startsWith("SQLite format 3\0")) {
      return "an SQLite database. Use DatabaseQuery.";
    }
    return Encoding.of(head) == Encoding.UTF8 && hasNul(head)
        ? "it holds NUL bytes, as does UTF-32, or UTF-16 with no byte order mark. Use Bash: file, xxd or iconv."
        : null;
  }

  private static boolean hasNul(byte[] head) {
    return Lines.count(head, 0, Math.min(head.length, SEARCHED_BYTES), '\0') > 0;
  }
}
