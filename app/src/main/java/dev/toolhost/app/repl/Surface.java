package dev.toolhost.app.repl;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.runtime.call.Outcome;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;

/** Where the REPL's commands print and ask: a terminal, or the streams of a script. */
interface Surface {
  /** The surroundings of one command. */
  Invocation invocation(List<String> arguments, Path directory);

  void report(Outcome outcome) throws ToolException;

  void fail(ToolException failure);

  /** What stays in view while a call runs. */
  default List<String> footer() {
    return List.of();
  }

  /** Stands in for standard input, which holds the commands themselves. */
  static InputStream noInput() {
    return new InputStream() {
      @Override
      public int read() throws IOException {
        throw new IOException("in the REPL it holds the commands, so name a file");
      }

      @Override
      public int read(byte[] buffer, int offset, int length) throws IOException {
        return read();
      }
    };
  }
}
