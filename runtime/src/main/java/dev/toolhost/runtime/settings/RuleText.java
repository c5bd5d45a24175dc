package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Permission;
import java.nio.file.Path;

/** A permission rule as it was written. */
public record RuleText(Permission effect, String text, Source source) {
  /** For an error: its file, line and column. This reads the file again. */
  public String location() {
    Path file = source.file();
    return file == null ? source.label() : Outline.locateRule(file, effect, TextNode.valueOf(text));
  }
}
