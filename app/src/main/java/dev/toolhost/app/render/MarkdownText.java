package dev.toolhost.app.render;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import org.commonmark.node.BulletList;
import org.commonmark.node.Code;
import org.commonmark.node.Emphasis;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Link;
import org.commonmark.node.ListItem;
import org.commonmark.node.Node;
import org.commonmark.node.SourceSpan;
import org.commonmark.node.StrongEmphasis;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * Styles Markdown where it stands. Only bullets and the stars around bold text are replaced, so
 * text that merely looks like Markdown loses nothing, and a link never hides its address.
 */
final class MarkdownText {
  private enum Style {
    PLAIN,
    BOLD,
    ITALIC,
    CODE,
    BULLET,
    HIDDEN
  }

  private final String source;
  private final Style[] styles;

  private MarkdownText(String source) {
    this.source = source;
    this.styles = new Style[source.length()];
    Arrays.fill(styles, Style.PLAIN);
  }

  /** The text must already be safe to show. */
  static String of(String text, Palette palette) {
    MarkdownText markdown = new MarkdownText(alignTables(text));
    if (!palette.colours()) {
      return markdown.source;
    }
    Parser parser =
        Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS_AND_INLINES).build();
    Deque<Node> pending = new ArrayDeque<>(List.of(parser.parse(markdown.source)));
    while (!pending.isEmpty()) {
      Node node = pending.pop();
      markdown.mark(node);
      for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
        pending.push(child);
      }
    }
    return markdown.paint(palette);
  }

  private void mark(Node node) {
    List<SourceSpan> spans = node.getSourceSpans();
    if (spans.isEmpty()) {
      return;
    }
    int start = spans.get(0).getInputIndex();
    SourceSpan last = spans.get(spans.size() - 1);
    int end = last.getInputIndex() + last.getLength();
    if (node instanceof Heading) {
      Arrays.fill(styles, start, end, Style.BOLD);
    } else if (node instanceof StrongEmphasis
        && source.startsWith("**", start)
        && startsWord(start)) {
      Arrays.fill(styles, start, end, Style.HIDDEN);
      Arrays.fill(styles, start + 2, end - 2, Style.BOLD);
    } else if (node instanceof Emphasis) {
      Arrays.fill(styles, start, end, Style.ITALIC);
    } else if (node instanceof Code || node instanceof FencedCodeBlock || node instanceof Link) {
      Arrays.fill(styles, start, end, Style.CODE);
    } else if (node instanceof ListItem && node.getParent() instanceof BulletList list) {
      int marker = source.indexOf(list.getMarker(), start);
      if (marker >= 0 && marker < end) {
        styles[marker] = Style.BULLET;
      }
    }
  }

  /** Stars inside a word are more likely a glob or a power than emphasis. */
  private boolean startsWord(int index) {
    return index == 0 || Character.isWhitespace(source.charAt(index - 1));
  }

  private String paint(Palette palette) {
    StringBuilder out = new StringBuilder();
    int start = 0;
    for (int end = 1; end <= styles.length; end++) {
      if (end == styles.length || styles[end] != styles[start]) {
        String run = source.substring(start, end);
        out.append(
            switch (styles[start]) {
              case PLAIN -> run;
              case BOLD -> palette.bold(run);
              case ITALIC -> palette.italic(run);
              case CODE -> palette.cyan(run);
              case BULLET -> "•";
              case HIDDEN -> "";
            });
        start = end;
      }
    }
    return out.toString();
  }

  /** Pads the cells of pipe tables, which CommonMark itself does not know. */
  private static String alignTables(String text) {
    StringBuilder out = new StringBuilder();
    List<List<String>> table = new ArrayList<>();
    boolean fenced = false;
    for (String line : text.split("\n", -1)) {
      fenced ^= line.startsWith("```");
      if (!fenced && line.startsWith("|") && line.endsWith("|")) {
        table.add(Arrays.stream(line.split("(?<!\\\\)(?=\\|)", -1)).map(String::strip).toList());
      } else {
        out.append(Columns.align(table)).append(line).append('\n');
        table.clear();
      }
    }
    return out.append(Columns.align(table)).toString().stripTrailing();
  }
}
