package dev.toolhost.runtime.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.McpOrigin;
import java.io.File;
import java.net.URLEncoder;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/**
 * The secret values that settings hold or refer to, so that they can be kept out of listings,
 * errors and logs.
 */
public final class Secrets {
  public static final String MASK = "[redacted]";

  private static final int SHORTEST_NAMED = 4;
  private static final int SHORTEST_UNNAMED = 6;
  private static final List<String> TELLING_PARTS =
      List.of("secret", "passw", "passphrase", "credential", "cookie", "authorization");
  private static final Set<String> TELLING_WORDS =
      Set.of("auth", "pass", "pat", "sig", "signature", "jwt", "bearer");
  private static final Set<String> PUBLIC_VARIABLES =
      Set.of(
          "HOME",
          "PATH",
          "PWD",
          "USER",
          "USERNAME",
          "LOGNAME",
          "SHELL",
          "LANG",
          "LC_ALL",
          "TERM",
          "TZ",
          "TMPDIR",
          "HOSTNAME");
  private static final Set<String> COMMON_VALUES =
      Set.of(
          "true",
          "false",
          "none",
          "null",
          "default",
          "enabled",
          "disabled",
          "localhost",
          "127.0.0.1",
          "0.0.0.0",
          "production",
          "development",
          "staging",
          "warning",
          "verbose");

  private final Set<String> values = new HashSet<>();

  Secrets() {}

  /** Replaces each secret, also where it is escaped for JSON or a URL. */
  public String redact(String text) {
    BitSet hidden = null;
    for (String secret : values) {
      for (int at = text.indexOf(secret);
          at >= 0;
          at = text.indexOf(secret, at + secret.length())) {
        hidden = hidden == null ? new BitSet() : hidden;
        hidden.set(at, at + secret.length());
      }
    }
    if (hidden == null) {
      return text;
    }
    StringBuilder shown = new StringBuilder();
    int from = 0;
    for (int at = hidden.nextSetBit(0); at >= 0; at = hidden.nextSetBit(from)) {
      shown.append(text, from, at).append(MASK);
      from = hidden.nextClearBit(at);
    }
    return shown.append(text, from, text.length()).toString();
  }

  /**
   * Like {@link #redact}, and also blanks what looks like a credential: {@code TOKEN=...}, a bearer
   * token, a URL's password.
   */
  public String scrub(String text) {
    String known = redact(text);
    boolean assigns = known.indexOf('=') >= 0 || known.indexOf(':') >= 0;
    return assigns && mayHoldCredential(known) ? SecretMask.inText(known) : known;
  }

  /** Spares most text the patterns. */
  private static boolean mayHoldCredential(String text) {
    return (text.contains("://") && text.indexOf('@') >= 0) || isSecretName(text);
  }

  /**
   * A copy of unexpanded settings for showing, without the secrets written into them. It goes by
   * position, never by value, so a project cannot hide a command by calling it a secret.
   */
  public static JsonNode mask(JsonNode written) {
    return SecretMask.apply("", written);
  }

  /** Whether a variable, header or field with this name is likely to hold a secret. */
  public static boolean isSecretName(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    for (String part : TELLING_PARTS) {
      if (lower.contains(part)) {
        return true;
      }
    }
    String words = McpOrigin.normalize(lower) + "_";
    for (int from = 0; from < words.length(); from = words.indexOf('_', from) + 1) {
      String word = words.substring(from, words.indexOf('_', from));
      if (TELLING_WORDS.contains(word) || word.endsWith("token") || word.endsWith("key")) {
        return true;
      }
    }
    return words.contains("_pwd_");
  }

  /**
   * Notes a variable that was expanded. Whatever its name, it was kept out of the file for a
   * reason.
   */
  void addVariable(String name, String value) {
    addEntry(name, value);
    if (!PUBLIC_VARIABLES.contains(name) && value.length() >= SHORTEST_UNNAMED) {
      add(value);
    }
  }

  /** Notes the secrets among {@code env}, {@code headers} or {@code oauth} entries. */
  void addEntries(JsonNode entries) {
    for (Map.Entry<String, JsonNode> entry : entries.properties()) {
      addEntry(entry.getKey(), entry.getValue().asText());
    }
  }

  void addEntry(String name, String value) {
    if (isSecretName(name) && !value.contains("${")) {
      add(value);
      if (name.toLowerCase(Locale.ROOT).endsWith("authorization")) {
        add(value.substring(value.indexOf(' ') + 1));
      }
    }
    int scheme = value.indexOf("://");
    if (scheme >= 0) {
      int path = value.indexOf('/', scheme + 3);
      int colon = value.indexOf(':', scheme + 3);
      int at = value.lastIndexOf('@', path < 0 ? value.length() : path);
      if (colon >= 0 && colon < at) {
        add(value.substring(colon + 1, at));
      }
    }
  }

  private void add(String value) {
    String secret = value.strip();
    if (secret.indexOf('\n') >= 0) {
      // A server's log is redacted a line at a time.
      secret.lines().filter(line -> line.strip().length() >= SHORTEST_UNNAMED).forEach(this::add);
    }
    boolean isPath = secret.startsWith("/") && new File(secret).exists();
    if (secret.length() >= SHORTEST_NAMED
        && !isPath
        && !COMMON_VALUES.contains(secret.toLowerCase(Locale.ROOT))) {
      values.add(secret);
      values.add(URLEncoder.encode(secret, UTF_8));
      values.add(new String(JsonStringEncoder.getInstance().quoteAsString(secret)));
    }
  }
}
