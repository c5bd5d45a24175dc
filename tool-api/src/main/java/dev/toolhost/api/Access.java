package dev.toolhost.api;

import java.net.URI;
import java.nio.file.Path;

/** One thing that a call touches. Rules, modes and scheduling all work from these. */
public sealed interface Access {
  /** Reads a file, or anything below a folder. The path is absolute; links are not resolved. */
  record Read(Path path) implements Access {}

  /** Creates, changes or removes a file. The path is absolute; links are not resolved. */
  record Write(Path path) implements Access {}

  /** Runs a bash script, starting in a folder. */
  record Shell(String script, Path directory) implements Access {}

  /** Fetches a URL without changing anything there. */
  record Fetch(URI url) implements Access {}

  /** Reads a resource that an MCP server offers. */
  record ServerResource(String server, String uri) implements Access {}

  /** Could do anything. */
  record Unknown() implements Access {}

  static Access read(Path path) {
    return new Read(path);
  }

  static Access write(Path path) {
    return new Write(path);
  }

  static Access shell(String script, Path directory) {
    return new Shell(script, directory);
  }

  static Access fetch(URI url) {
    return new Fetch(url);
  }

  static Access unknown() {
    return new Unknown();
  }
}
