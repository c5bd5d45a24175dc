package dev.toolhost.tools.web;

import java.util.Set;
import java.util.concurrent.CancellationException;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.jsoup.nodes.Node;
import org.jsoup.nodes.TextNode;

/**
 * Renders HTML as Markdown for a model to read. Text is not escaped, so it can be quoted as it is.
 * An interrupt ends it with a {@code CancellationException}.
 */
final class Markdown {
  private static final int MAX_DEPTH = 100;
  private static final int MAX_INDENTS = 12;
  private static final int MAX_URL_CHARS = 2000;
  private static final long UNNUMBERED = -1;
  private static final Set<String> UNSEEN =
      Set.of("head", "script", "style", "template", "svg", "iframe", "canvas", "select");

  private final Lines out = new Lines();
  private int depth;
  private int indents;
  private long nextNumber = UNNUMBERED;
  private boolean inCell;

  private Markdown() {}

  static String of(Document page) {
    Markdown markdown = new Markdown();
    Element heading = page.selectFirst("h1");
    if (!page.title().isEmpty() && (heading == null || !heading.text().equals(page.title()))) {
      markdown.out.write("Title: " + page.title());
      markdown.out.endLine(2);
    }
    markdown.children(page.body());
    return markdown.out.toString();
  }

  private void children(Element parent) {
    if (depth == MAX_DEPTH) {
      out.text(parent.text());
      return;
    }
    depth++;
    for (Node child : parent.childNodes()) {
      if (child instanceof TextNode text) {
        out.text(text.getWholeText());
      } else if (child instanceof Element element && !UNSEEN.contains(element.normalName())) {
        element(element);
      }
    }
    depth--;
  }

  private void element(Element element) {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancellationException();
    }
    String name = element.normalName();
    switch (name) {
      case "h1", "h2", "h3", "h4", "h5", "h6" -> {
        endLine(2);
        wrap("#".repeat(name.charAt(1) - '0') + " ", element, "");
        endLine(2);
      }
      case "strong", "b" -> wrap("**", element, "**");
      case "em", "i" -> wrap("*", element, "*");
      case "del", "s" -> wrap("~~", element, "~~");
      case "sup" -> wrap("^", element, "");
      case "code", "kbd", "samp", "tt" -> code(element);
      case "pre" -> preformatted(element);
      case "a" -> link(element);
      case "img" -> image(element);
      case "br" -> endLine(1);
      case "hr" -> {
        endLine(2);
        out.write("---");
        endLine(2);
      }
      case "ul", "ol" -> list(element);
      case "li" -> item(element);
      case "blockquote" -> {
        endLine(2);
        indented("> ", "> ", () -> children(element));
        endLine(2);
      }
      case "table" -> table(element);
      case "details", "summary", "figure", "figcaption", "legend" -> block(element, 1);
      case "button" -> {
        out.text(" ");
        children(element);
        out.text(" ");
      }
      case "p", "dl" -> block(element, 2);
      default -> block(element, element.isBlock() ? 1 : 0);
    }
  }

  private void block(Element element, int newlines) {
    endLine(newlines);
    children(element);
    endLine(newlines);
  }

  private void endLine(int newlines) {
    if (inCell && newlines > 0) {
      out.text(" ");
    } else {
      out.endLine(newlines);
    }
  }

  private void wrap(String open, Element element, String close) {
    out.open(open);
    children(element);
    out.close(open, close);
  }

  private void code(Element element) {
    String text = element.text();
    if (element.selectFirst("pre") != null) {
      children(element);
    } else if (!text.isEmpty()) {
      String ticks = fence(text, 1);
      String pad = ticks.length() > 1 ? " " : "";
      String raw = element.wholeText();
      out.text(Character.isWhitespace(raw.charAt(0)) ? " " : "");
      out.write(ticks + pad + text + pad + ticks);
      out.text(Character.isWhitespace(raw.charAt(raw.length() - 1)) ? " " : "");
    }
  }

  private void preformatted(Element element) {
    if (inCell) {
      out.write("`" + element.text().replace('\n', ' ') + "`");
      return;
    }
    String text = linesOf(element).stripTrailing();
    Element labelled = element.selectFirst("[class*=language-]");
    String language =
        labelled == null
            ? ""
            : labelled.className().replaceFirst("(?is).*language-([\\w+#-]*).*", "$1");
    String fence = fence(text, 3);
    out.endLine(2);
    out.verbatim(fence + language + "\n" + text + "\n" + fence);
    out.endLine(2);
  }

  /** Highlighters often make each line a div, with no line break between them. */
  private static String linesOf(Element preformatted) {
    StringBuilder text = new StringBuilder();
    preformatted.traverse(
        (node, level) -> {
          if (node instanceof TextNode piece) {
            text.append(piece.getWholeText());
          } else if (node.nameIs("br")
              || (node.nameIs("div")
                  && !text.isEmpty()
                  && text.charAt(text.length() - 1) != '\n')) {
            text.append('\n');
          }
        });
    return text.toString();
  }

  /** More backticks than the text has in a row. */
  private static String fence(String text, int least) {
    int length = least;
    int run = 0;
    for (int i = 0; i < text.length(); i++) {
      run = text.charAt(i) == '`' ? run + 1 : 0;
      length = Math.max(length, run + 1);
    }
    return "`".repeat(length);
  }

  private void link(Element element) {
    String target = element.attr("href").startsWith("#") ? "" : target(element, "href");
    if (target.isEmpty()) {
      children(element);
    } else {
      wrap("[", element, "](" + target + ")");
    }
  }

  private void image(Element element) {
    String target = target(element, "src");
    String alt = element.attr("alt").strip().replace('\n', ' ');
    out.write(target.isEmpty() ? alt : "![" + alt + "](" + target + ")");
  }

  /** Empty for data, scripts and anything else that is no place to go. */
  private static String target(Element element, String attribute) {
    String url = element.absUrl(attribute);
    boolean useful = url.startsWith("http") || url.startsWith("mailto:") || url.startsWith("ftp:");
    return useful && url.length() <= MAX_URL_CHARS
        ? url.replace(" ", "%20").replace("(", "%28").replace(")", "%29")
        : "";
  }

  private void list(Element list) {
    int gap = indents == 0 && !isInList(list) ? 2 : 1;
    long outerNumber = nextNumber;
    nextNumber = list.nameIs("ol") ? number(list, "start", 1) : UNNUMBERED;
    endLine(gap);
    if (isInList(list)) {
      indented("  ", "  ", () -> children(list));
    } else {
      children(list);
    }
    endLine(gap);
    nextNumber = outerNumber;
  }

  private static boolean isInList(Element element) {
    Element parent = element.parent();
    return parent != null && (parent.nameIs("ul") || parent.nameIs("ol"));
  }

  private void item(Element item) {
    String marker = "- ";
    if (nextNumber != UNNUMBERED) {
      nextNumber = number(item, "value", nextNumber);
      marker = nextNumber++ + ". ";
    }
    endLine(1);
    indented(marker, " ".repeat(marker.length()), () -> children(item));
    endLine(1);
  }

  private static long number(Element element, String attribute, long otherwise) {
    String value = element.attr(attribute);
    return !value.isEmpty() && value.matches("\\d{1,9}") ? Long.parseLong(value) : otherwise;
  }

  private void indented(String marker, String indent, Runnable content) {
    if (inCell || indents >= MAX_INDENTS) {
      content.run();
      return;
    }
    indents++;
    out.indent(marker, indent);
    content.run();
    out.outdent();
    indents--;
  }

  private void table(Element table) {
    // A table that holds any of these, besides itself, lays out a page and is unreadable as rows.
    if (inCell || table.select("table, pre, h1, h2").size() > 1) {
      block(table, 2);
      return;
    }
    out.endLine(2);
    out.text(table.select("caption").text());
    out.endLine(2);
    TableRows rows = new TableRows(out);
    for (Element row : table.select("tr")) {
      rows.add(row, this::cell);
    }
    out.endLine(2);
  }

  private String cell(Element cell) {
    Markdown inner = new Markdown();
    inner.inCell = true;
    inner.depth = depth;
    inner.children(cell);
    return inner.out.toString();
  }
}
