package dev.toolhost.app.repl;

import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Palette;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;

/** Colours the line being typed: a known tool or command, keys, and quoted text. */
final class Highlights extends DefaultHighlighter {
  private final Catalog catalog;
  private final Palette palette;

  Highlights(Catalog catalog, Palette palette) {
    this.catalog = catalog;
    this.palette = palette;
  }

  @Override
  public AttributedString highlight(LineReader reader, String buffer) {
    // JLine itself marks a search's match and a selection, and spells out control characters.
    if (reader.getSearchTerm() != null
        || reader.getRegionActive() != LineReader.RegionType.NONE
        || !ControlCharacters.show(buffer).equals(buffer)) {
      return super.highlight(reader, buffer);
    }
    StringBuilder painted = new StringBuilder();
    int at = 0;
    for (Statement.Word word : Statement.read(buffer, 0).words()) {
      String typed = buffer.substring(word.start(), word.end());
      boolean first = at == 0;
      painted.append(buffer, at, word.start()).append(first ? head(typed) : argument(word, typed));
      at = word.end();
    }
    return AttributedString.fromAnsi(painted + buffer.substring(at));
  }

  private String head(String typed) {
    if (typed.startsWith("!")) {
      return palette.green("!") + typed.substring(1);
    }
    return catalog.tool(typed).isPresent() || Slash.of(typed).isPresent()
        ? palette.green(typed)
        : typed;
  }

  private String argument(Statement.Word word, String typed) {
    int equals = typed.indexOf('=');
    int valueStart = equals < word.bare() && !typed.startsWith("{") ? equals + 1 : 0;
    String value = typed.substring(valueStart);
    return palette.cyan(typed.substring(0, valueStart))
        + (word.bare() < word.text().length() ? palette.yellow(value) : value);
  }
}
