package dev.toolhost.tools.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Bom;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.Charset;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the body of a response as text. */
final class Body {
  /** Counted after decompression. */
  static final int MAX_BYTES = 10 << 20;

  private static final int SNIFF_BYTES = 1024;

  private Body() {}

  /** Null for binary content. A cut is stated at the start, where every reader sees it. */
  static @Nullable String text(InputStream in, String mediaType, @Nullable Charset charset, URI url)
      throws IOException {
    if (isBinary(mediaType)) {
      return null;
    }
    byte[] bytes = in.readNBytes(MAX_BYTES + 1);
    String start =
        new String(
            bytes,
            0,
            Math.min(bytes.length, SNIFF_BYTES),
            Objects.requireNonNullElse(charset, UTF_8));
    boolean html =
        mediaType.contains("html")
            || (mediaType.equals("*/*") && start.toLowerCase(Locale.ROOT).contains("<html"));
    if (!html && start.indexOf('\0') >= 0) {
      return null;
    }
    int length = Math.min(MAX_BYTES, bytes.length);
    if (!html) {
      String text = new String(bytes, 0, length, Objects.requireNonNullElse(charset, UTF_8));
      return cutNote(length < bytes.length) + Bom.strip(text);
    }
    Html page = Html.parse(bytes, length, charset, url);
    return cutNote(length < bytes.length || page.isCut()) + Markdown.of(page.document());
  }

  private static String cutNote(boolean isCut) {
    return isCut ? "[Truncated: the page is too large, and only its start was read.]\n\n" : "";
  }

  private static boolean isBinary(String mediaType) {
    return mediaType.equals("application/pdf")
        || (mediaType.matches("(image|audio|video|font)/.*") && !mediaType.endsWith("+xml"));
  }
}
