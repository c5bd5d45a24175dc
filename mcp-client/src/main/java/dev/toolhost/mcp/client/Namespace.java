package dev.toolhost.mcp.client;

import dev.toolhost.api.McpOrigin;
import dev.toolhost.mcp.protocol.Fingerprint;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The names that one server's tools and prompts go by.
 *
 * @param nested prefixes of other servers that begin with this one's, as {@code a__b}'s does with
 *     {@code a}'s; names under them are theirs
 */
record Namespace(String server, String prefix, List<String> nested) {
  static final int MAX_LENGTH = 64;
  private static final int HASH_LENGTH = 8;
  private static final int KEPT_LENGTH = MAX_LENGTH - HASH_LENGTH - 1;

  static Namespace of(String server, List<String> allServers) {
    String prefix = prefixOf(server);
    List<String> nested = new ArrayList<>();
    for (String other : allServers) {
      String theirs = prefixOf(other);
      if (theirs.startsWith(prefix) && !theirs.equals(prefix)) {
        nested.add(theirs);
      }
    }
    return new Namespace(server, prefix, nested);
  }

  static String prefixOf(String server) {
    return new McpOrigin(server, "").fullName();
  }

  /** Whether a normalised name could be one of this server's. */
  boolean mayHold(String name) {
    return name.startsWith(prefix)
        || (name.length() == MAX_LENGTH && prefix.startsWith(name.substring(0, KEPT_LENGTH)));
  }

  /** What follows this server's prefix, as listed or as written; null if the name lacks it. */
  @Nullable String strip(String name) {
    String written = McpOrigin.PREFIX + server + "__";
    if (name.startsWith(written)) {
      return name.substring(written.length());
    }
    return name.replace('-', '_').startsWith(prefix) ? name.substring(prefix.length()) : null;
  }

  /** Whether a full name can be listed as it is, if no other tool of this server has it. */
  boolean isFree(String fullName) {
    for (String theirs : nested) {
      if (fullName.startsWith(theirs)) {
        return false;
      }
    }
    return fullName.length() <= MAX_LENGTH;
  }

  /** A distinct name that depends on nothing but the two original names. */
  String distinct(McpOrigin origin) {
    String full = origin.fullName();
    String hash = Fingerprint.of(server + "\0" + origin.name() + "\0");
    return full.substring(0, Math.min(full.length(), KEPT_LENGTH))
        + "_"
        + hash.substring(hash.length() - HASH_LENGTH);
  }
}
