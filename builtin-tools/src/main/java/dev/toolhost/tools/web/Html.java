package dev.toolhost.tools.web;

import dev.toolhost.api.Bom;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.util.Iterator;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.parser.Parser;
import org.jsoup.parser.StreamParser;
import org.jspecify.annotations.Nullable;

/** As much of a page as fits in a small heap: a node takes far more memory than its tag did. */
record Html(Document document, boolean isCut) {
  /** Of start tags, and of end tags. This bounds the text and comments between them too. */
  static final int MAX_TAGS = 300_000;

  /** Tags do not bound these, since HTML copies an unclosed one into each later paragraph. */
  private static final int MAX_ELEMENTS = 400_000;

  private static final int ATTRIBUTES_AS_LARGE_AS_AN_ELEMENT = 16;

  /** More than jsoup searches for a charset, which its streaming parser has to be given. */
  private static final int HEAD_BYTES = 8192;

  static Html parse(byte[] bytes, int length, @Nullable Charset declared, URI url)
      throws IOException {
    int kept = lengthWithinTagLimit(bytes, length);
    Charset charset =
        Jsoup.parse(
                new ByteArrayInputStream(bytes, 0, Math.min(kept, HEAD_BYTES)),
                declared == null ? null : declared.name(),
                "")
            .charset();
    try (StreamParser parser = new StreamParser(Parser.htmlParser())) {
      parser.parse(Bom.strip(new String(bytes, 0, kept, charset)), url.toString());
      Iterator<Element> elements = parser.iterator();
      int room = MAX_ELEMENTS;
      while (room > 0 && elements.hasNext()) {
        room -= 1 + elements.next().attributesSize() / ATTRIBUTES_AS_LARGE_AS_AN_ELEMENT;
      }
      return new Html(parser.document(), kept < length || room <= 0);
    }
  }

  private static int lengthWithinTagLimit(byte[] html, int length) {
    int starts = 0;
    int ends = 0;
    for (int i = 0; i < length - 1; i++) {
      if (html[i] == '<' && (html[i + 1] == '/' ? ++ends : ++starts) > MAX_TAGS) {
        return i;
      }
    }
    return length;
  }
}
