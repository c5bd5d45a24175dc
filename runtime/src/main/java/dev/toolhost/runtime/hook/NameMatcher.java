package dev.toolhost.runtime.hook;

import dev.toolhost.api.McpOrigin;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * A hook's {@code matcher}: everything, a list of exact names, or an unanchored regular expression.
 */
final class NameMatcher {
  private final String text;
  private final Set<String> names = new HashSet<>();
  private final @Nullable Pattern pattern;

  /** Throws {@link PatternSyntaxException}. */
  NameMatcher(String text) {
    this.text = text.isBlank() ? "*" : text.strip();
    boolean isList =
        McpOrigin.normalize(text)
            .equals(text.replace('-', '_').replace(' ', '_').replace(',', '_').replace('|', '_'));
    this.pattern = isList || this.text.equals("*") ? null : Pattern.compile(text);
    if (isList) {
      for (String name : text.replace('|', ',').split(",", -1)) {
        names.add(McpOrigin.normalize(name.strip()));
      }
    }
  }

  /** Each name of a list by itself; otherwise just this. */
  List<NameMatcher> alternatives() {
    return pattern != null
        ? List.of(this)
        : Arrays.stream(text.split("[|,]")).map(NameMatcher::new).toList();
  }

  boolean matches(String name, @Nullable McpOrigin origin) {
    if (text.equals("*") || matchesSpelling(name)) {
      return true;
    }
    if (origin != null) {
      for (String server : List.of(origin.server(), McpOrigin.normalize(origin.server()))) {
        String prefix = McpOrigin.PREFIX + server + "__";
        if (matchesSpelling(prefix + origin.name())
            || matchesSpelling(prefix + McpOrigin.normalize(origin.name()))) {
          return true;
        }
      }
    }
    return false;
  }

  private boolean matchesSpelling(String name) {
    return pattern == null
        ? names.contains(McpOrigin.normalize(name))
        : pattern.matcher(name).find();
  }

  /**
   * A name such as {@code mcp__github}, which a permission rule would accept and a matcher never
   * matches.
   */
  @Nullable String bareServer() {
    for (String name : names) {
      if (name.startsWith(McpOrigin.PREFIX) && name.indexOf("__", McpOrigin.PREFIX.length()) < 0) {
        return name;
      }
    }
    return null;
  }

  @Override
  public String toString() {
    return text;
  }
}
