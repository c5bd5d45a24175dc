package dev.toolhost.tools.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.ToolException;
import dev.toolhost.tools.text.Encoding;
import dev.toolhost.tools.text.Lines;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gives a whole new text back what Read hid of the old one: BOM, line endings and invalid bytes.
 */
final class Rewrite {
  /** A line of the old text as it is stored, without its ending. */
  private record Stored(int start, int end, boolean crlf) {}

  private static final int MAX_REMEMBERED_LINES = 200_000;

  private Rewrite() {}

  /** A text that has CRLF endings of its own keeps the endings that it has. */
  static byte[] inStyleOf(byte[] old, String content) throws ToolException {
    int bom = Encoding.textStart(old);
    String text = bom > 0 && content.startsWith(Encoding.BOM) ? content.substring(1) : content;
    boolean restoresEndings = !text.contains("\r\n") && Lines.count(old, 0, old.length, '\r') > 0;
    if (!restoresEndings && text.indexOf('\uFFFD') < 0) {
      return (bom > 0 ? Encoding.BOM + text : text).getBytes(UTF_8);
    }
    boolean usuallyCrlf = isMostlyCrlf(old);
    Map<String, Deque<Stored>> known = linesAsShown(old, bom, usuallyCrlf);
    boolean hidesBytes =
        text.indexOf('\uFFFD') >= 0 && !Arrays.equals(old, new String(old, UTF_8).getBytes(UTF_8));
    ByteArrayOutputStream out = new ByteArrayOutputStream(text.length() + text.length() / 16);
    out.write(old, 0, bom);
    for (int start = 0; start < text.length(); ) {
      int feed = text.indexOf('\n', start);
      int end = feed < 0 ? text.length() : feed;
      boolean ownCr = feed > start && text.charAt(feed - 1) == '\r';
      String line = text.substring(start, ownCr ? end - 1 : end);
      Stored same = take(known.get(line));
      if (same == null) {
        out.writeBytes(newLine(line, hidesBytes));
      } else {
        out.write(old, same.start(), same.end() - same.start());
      }
      boolean wasCrlf = (same == null || same.end() == old.length) ? usuallyCrlf : same.crlf();
      writeEnding(out, feed >= 0, restoresEndings ? wasCrlf : ownCr);
      start = end + 1;
    }
    return out.toByteArray();
  }

  private static byte[] newLine(String line, boolean hidesBytes) throws ToolException {
    if (hidesBytes && line.indexOf('\uFFFD') >= 0) {
      throw new ToolException(
          "A changed line holds \uFFFD, which stands for bytes in the file that are not UTF-8, and"
              + " writing it would lose them. Use Edit on the text beside it.");
    }
    return line.getBytes(UTF_8);
  }

  private static void writeEnding(ByteArrayOutputStream out, boolean ended, boolean crlf) {
    if (ended && crlf) {
      out.write('\r');
    }
    if (ended) {
      out.write('\n');
    }
  }

  /** Lines that read alike are taken in order, and the last serves for any more. */
  private static @Nullable Stored take(@Nullable Deque<Stored> alike) {
    if (alike == null) {
      return null;
    }
    return alike.size() > 1 ? alike.remove() : alike.peek();
  }

  private static boolean isMostlyCrlf(byte[] text) {
    int lead = 0;
    for (int i = 0; i < text.length; i++) {
      if (text[i] == '\n') {
        lead += i > 0 && text[i - 1] == '\r' ? 1 : -1;
      }
    }
    return lead > 0;
  }

  /** Far into a long file, only the lines that would otherwise come out differently are kept. */
  private static Map<String, Deque<Stored>> linesAsShown(
      byte[] old, int from, boolean usuallyCrlf) {
    Map<String, Deque<Stored>> lines = new HashMap<>();
    int start = from;
    for (int count = 0; start < old.length; count++) {
      int next = Lines.end(old, start);
      int end = old[next - 1] == '\n' ? next - 1 : next;
      boolean crlf = end < next && end > start && old[end - 1] == '\r';
      Stored line = new Stored(start, crlf ? end - 1 : end, crlf);
      String shown = new String(old, start, line.end() - start, UTF_8);
      if (count < MAX_REMEMBERED_LINES || crlf != usuallyCrlf || shown.indexOf('\uFFFD') >= 0) {
        lines.computeIfAbsent(shown, unused -> new ArrayDeque<>(1)).add(line);
      }
      start = next;
    }
    return lines;
  }
}
