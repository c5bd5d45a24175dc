package dev.toolhost.app.extension;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.tools.search.walk.Finding;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Draws a walk's findings, which arrive folder by folder. */
final class Tree {
  private static final int MAX_LINES = 20_000;

  private final Path root;
  private final int depth;
  private final Path labelBase;
  private final StringBuilder lines = new StringBuilder();
  private final Set<String> notes = new LinkedHashSet<>();
  private @Nullable Path previous;
  private int count;
  private boolean isCut;

  /** The walk's labels are relative to {@code labelBase}. */
  Tree(Path root, int depth, Path labelBase) {
    this.root = root;
    this.depth = depth;
    this.labelBase = labelBase;
  }

  /** False once the tree is full. */
  boolean add(Finding finding) {
    if (finding instanceof Finding.Row file) {
      draw(file.text(), "");
    } else if (finding instanceof Finding.Skipped skipped) {
      switch (skipped.reason()) {
        case LINK -> draw(skipped.path(), "/ (a link, not followed)");
        case UNREADABLE -> notes.add("[Some entries could not be read.]");
        case DENIED -> notes.add("[Permission rules hide some entries.]");
        default -> {}
      }
    }
    return !isCut;
  }

  private void draw(String label, String suffix) {
    Path path = root.relativize(labelBase.resolve(label));
    for (int level = 0; level < Math.min(depth, path.getNameCount()); level++) {
      if (previous == null || !previous.startsWith(path.subpath(0, level + 1))) {
        if (count == MAX_LINES) {
          isCut = true;
          notes.add(
              "[Cut after " + count + " entries. Set depth or exclude in the resource's file.]");
          return;
        }
        String name = path.getName(level).toString();
        lines
            .append("  ".repeat(level))
            .append(
                name.chars().anyMatch(Character::isISOControl)
                    ? Json.text(TextNode.valueOf(name))
                    : name)
            .append(level < path.getNameCount() - 1 ? "/" : suffix)
            .append('\n');
        count++;
      }
    }
    previous = path;
  }

  String text() {
    return (count == 0 ? "[No files.]\n" : lines) + String.join("\n", notes);
  }
}
