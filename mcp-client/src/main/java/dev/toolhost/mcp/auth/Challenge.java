package dev.toolhost.mcp.auth;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a server's {@code WWW-Authenticate} header says about getting a bearer token. */
record Challenge(@Nullable String resourceMetadata, List<String> scopes) {
  static final Challenge NONE = new Challenge(null, List.of());

  private static final Pattern ITEM =
      Pattern.compile(
          "([\\w!#$%&'*+.^`|~-]++)(?:\\s*+=\\s*+(?:\"((?:[^\"\\\\]++|\\\\.)*+)\"|([^\\s,]*+)))?");

  /** A header may hold several schemes, each followed by its own parameters. */
  static Challenge parse(List<String> headers) {
    Map<String, String> parameters = new HashMap<>();
    boolean isBearer = false;
    for (Matcher item = ITEM.matcher(String.join(", ", headers)); item.find(); ) {
      String value =
          item.group(2) != null ? item.group(2).replaceAll("\\\\(.)", "$1") : item.group(3);
      if (value == null) {
        isBearer = item.group(1).equalsIgnoreCase("Bearer");
      } else if (isBearer) {
        parameters.putIfAbsent(item.group(1).toLowerCase(Locale.ROOT), value);
      }
    }
    return new Challenge(
        parameters.get("resource_metadata"), words(parameters.getOrDefault("scope", "")));
  }

  static List<String> words(String text) {
    return text.isBlank() ? List.of() : List.of(text.strip().split("\\s+", -1));
  }
}
