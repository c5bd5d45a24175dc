package dev.toolhost.api;

/** A server's key in settings, and that server's own name for one of its tools or prompts. */
public record McpOrigin(String server, String name) {
  public static final String PREFIX = "mcp__";

  /** The name before any shortening. Rules are matched against it. */
  public String fullName() {
    return normalize(PREFIX + server + "__" + name);
  }

  /** Turns every character outside {@code A-Za-z0-9_} into an underscore. */
  public static String normalize(String name) {
    StringBuilder plain = new StringBuilder(name.length());
    for (int i = 0; i < name.length(); i = name.offsetByCodePoints(i, 1)) {
      char c = name.charAt(i);
      plain.append(c < 128 && Character.isLetterOrDigit(c) ? c : '_');
    }
    return plain.toString();
  }
}
