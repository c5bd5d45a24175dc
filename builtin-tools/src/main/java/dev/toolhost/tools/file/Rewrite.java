package dev.toolhost.tools.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.toolhost.api.Bom;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.text.Encoding;
import dev.toolhost.tools.text.Lines;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Gives a whole new text back what Read hid of the old one: BOM, line endings and invalid bytes.
 */
final class Rewrite {
  private static final char UNSHOWN = '\uFFFD';
  private static final int HASH_MASK = (1 << 20) - 1;

  /** A line of the old text: its content ends at {@code end}, and its ending at {@code next}. */
  private record Stored(int start, int end, int next) {}

  /** The old lines that read the same, which are paired with new ones in order. */
  private static final class Alike {
    final List<Stored> lines = new ArrayList<>(1);
    boolean bytesDiffer;
    int wanted;
    int taken;
  }

  private final byte[] old;
  private final int textStart;
  private final String text;
  private final boolean usuallyCrlf;

  /** By how they read: at least those lines of the new text that read like an unusual old one. */
  private final Map<String, Alike> unusual = new HashMap<>();

  private boolean hidesBytes;

  private Rewrite(byte[] old, String text) {
    this.old = old;
    this.textStart = Encoding.textStart(old);
    this.text = text;
    this.usuallyCrlf = isMostlyCrlf(old);
  }

  /** A text that has CRLF endings of its own keeps the endings that it has. */
  static byte[] inStyleOf(byte[] old, String content) throws ToolException {
    boolean hasBom = Encoding.textStart(old) > 0;
    String text = hasBom ? Bom.strip(content) : content;
    boolean restoresEndings = !text.contains("\r\n") && Lines.count(old, 0, old.length, '\r') > 0;
    boolean restoresBytes = text.indexOf(UNSHOWN) >= 0;
    if (!restoresEndings && !restoresBytes) {
      return (hasBom ? Bom.MARK + text : text).getBytes(UTF_8);
    }
    Rewrite rewrite = new Rewrite(old, text);
    BitSet marks = rewrite.markUnusual(restoresBytes);
    if (!marks.isEmpty()) {
      rewrite.collect(marks);
    }
    return rewrite.write(restoresEndings);
  }

  /** Hashes of the old lines that would not come out the same if they were simply encoded. */
  private BitSet markUnusual(boolean restoresBytes) {
    BitSet marks = new BitSet();
    for (Stored line = lineAt(textStart); line.start() < old.length; line = lineAt(line.next())) {
      boolean hides = restoresBytes && shown(line).indexOf(UNSHOWN) >= 0;
      if (hides || isCrlf(line) != usuallyCrlf) {
        marks.set(shown(line).hashCode() & HASH_MASK);
      }
      hidesBytes |= hides && !stores(line, shown(line).getBytes(UTF_8));
    }
    return marks;
  }

  /** Keeps only lines that the new text asks for, so that memory follows that text's size. */
  private void collect(BitSet marks) throws ToolException {
    for (int start = 0; start < text.length(); start = newLineAfter(start)) {
      String line = newLineAt(start);
      if (marks.get(line.hashCode() & HASH_MASK)) {
        unusual.computeIfAbsent(line, unused -> new Alike()).wanted++;
      }
    }
    for (Stored line = lineAt(textStart); line.start() < old.length; line = lineAt(line.next())) {
      Alike alike = unusual.get(shown(line));
      if (alike != null) {
        if (alike.lines.size() <= alike.wanted) {
          alike.lines.add(line);
        }
        alike.bytesDiffer |= !stores(line, bytesOf(alike.lines.get(0)));
      }
    }
    for (Alike alike : unusual.values()) {
      if (alike.bytesDiffer && alike.wanted != alike.lines.size()) {
        throw cannotTellApart(alike);
      }
    }
  }

  private byte[] write(boolean restoresEndings) throws ToolException {
    ByteArrayOutputStream out = new ByteArrayOutputStream(text.length() + text.length() / 16);
    out.write(old, 0, textStart);
    for (int start = 0; start < text.length(); start = newLineAfter(start)) {
      String line = newLineAt(start);
      Alike alike = unusual.get(line);
      boolean crlf = usuallyCrlf;
      if (alike == null || alike.lines.isEmpty()) {
        out.writeBytes(encode(line));
      } else if (alike.taken == alike.lines.size()) {
        out.writeBytes(bytesOf(alike.lines.get(0)));
      } else {
        Stored same = alike.lines.get(alike.taken++);
        if (alike.bytesDiffer && !keepsANeighbour(same, start)) {
          throw cannotTellApart(alike);
        }
        out.writeBytes(bytesOf(same));
        crlf = isCrlf(same);
      }
      int end = start + line.length();
      if (end < text.length()) {
        if (restoresEndings ? crlf : text.charAt(end) == '\r') {
          out.write('\r');
        }
        out.write('\n');
      }
    }
    return out.toByteArray();
  }

  /** Whether the line before or the line after reads the same in both texts. */
  private boolean keepsANeighbour(Stored line, int start) {
    int after = newLineAfter(start);
    if (after < text.length()
        && line.next() < old.length
        && newLineAt(after).equals(shown(lineAt(line.next())))) {
      return true;
    }
    if (start == 0 || line.start() == textStart) {
      return false;
    }
    return newLineAt(text.lastIndexOf('\n', start - 2) + 1)
        .equals(shown(lineAt(Math.max(textStart, Lines.start(old, line.start() - 1)))));
  }

  private ToolException cannotTellApart(Alike alike) {
    return new ToolException(
        "Line "
            + Lines.number(old, alike.lines.get(0).start())
            + " and a later one read the same, but \uFFFD stands for different bytes in each, and this"
            + " text does not show which is which. Use Edit on the text beside them, or Bash.");
  }

  private byte[] encode(String line) throws ToolException {
    if (hidesBytes && line.indexOf(UNSHOWN) >= 0) {
      throw new ToolException(
          "A changed line holds \uFFFD, which stands for bytes in the file that are not UTF-8, and"
              + " writing it would lose them. Use Edit on the text beside it.");
    }
    return line.getBytes(UTF_8);
  }

  /** Without its ending. */
  private String newLineAt(int start) {
    int feed = text.indexOf('\n', start);
    boolean crlf = feed > start && text.charAt(feed - 1) == '\r';
    return text.substring(start, feed < 0 ? text.length() : feed - (crlf ? 1 : 0));
  }

  private int newLineAfter(int start) {
    int feed = text.indexOf('\n', start);
    return feed < 0 ? text.length() : feed + 1;
  }

  private Stored lineAt(int start) {
    int next = Lines.end(old, start);
    int end = next > start && old[next - 1] == '\n' ? next - 1 : next;
    boolean crlf = end < next && end > start && old[end - 1] == '\r';
    return new Stored(start, crlf ? end - 1 : end, next);
  }

  /** A last line that has no ending would take the usual one. */
  private boolean isCrlf(Stored line) {
    return line.end() == line.next() ? usuallyCrlf : line.next() - line.end() == 2;
  }

  private String shown(Stored line) {
    return new String(old, line.start(), line.end() - line.start(), UTF_8);
  }

  private byte[] bytesOf(Stored line) {
    return Arrays.copyOfRange(old, line.start(), line.end());
  }

  private boolean stores(Stored line, byte[] bytes) {
    return Arrays.equals(old, line.start(), line.end(), bytes, 0, bytes.length);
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
}
