package dev.toolhost.tools.search.walk;

import java.io.IOException;

/** Examines files for one thread, so it can keep buffers between them. */
@FunctionalInterface
public interface Visitor {
  void visit(Entry file, Findings findings) throws IOException;
}
