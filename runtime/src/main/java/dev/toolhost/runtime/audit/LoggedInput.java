package dev.toolhost.runtime.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.api.Sha256;
import dev.toolhost.api.Shortened;
import dev.toolhost.runtime.settings.Secrets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Makes one call's input fit to keep: file contents become a size and a hash, secrets go, and the
 * size is bounded.
 *
 * <p>Where a call declares a write, all text is content except its paths, its script and fields
 * such as {@code edit_mode}. Where it could do anything, as an MCP tool can, content is told by the
 * field's name. Otherwise there is none.
 */
final class LoggedInput {
  private static final int MAX_CHARS = 128_000;
  private static final int LONGEST_LABEL = 64;
  private static final int LONGEST_KEY = 200;
  private static final int MAX_DEPTH = 50;
  private static final int LONGEST_SECRET = 16_000;

  /** Lower case, without separators. */
  private static final Set<String> CONTENT_NAMES =
      Set.of(
          "content",
          "contents",
          "filecontent",
          "filecontents",
          "filetext",
          "patch",
          "diff",
          "oldstring",
          "newstring",
          "oldstr",
          "newstr",
          "oldtext",
          "newtext",
          "oldcontent",
          "newcontent",
          "newsource",
          "inserttext");

  private static final Set<String> CONTENT_NAMES_BESIDE_A_PATH =
      Set.of("text", "data", "body", "code", "lines");

  private final Secrets secrets;
  private final List<String> paths = new ArrayList<>();
  private final List<String> scripts = new ArrayList<>();
  private boolean writes;
  private boolean mayWrite;
  private int room = MAX_CHARS;

  LoggedInput(Secrets secrets, @Nullable List<Access> accesses) {
    this.secrets = secrets;
    this.mayWrite = accesses == null;
    for (Access access : Objects.requireNonNullElse(accesses, List.<Access>of())) {
      if (access instanceof Access.Write write) {
        writes = true;
        paths.add(write.path().toString());
      } else if (access instanceof Access.Read read) {
        paths.add(read.path().toString());
      } else if (access instanceof Access.Shell shell) {
        mayWrite = true;
        scripts.add(shell.script());
      } else {
        mayWrite |= access instanceof Access.Unknown;
      }
    }
  }

  JsonNode of(JsonNode input) {
    // Input that is no object was refused, and has no names to tell what it holds.
    return input.isObject() ? object(input, 0) : digest(input);
  }

  private ObjectNode object(JsonNode object, int depth) {
    boolean hasPath = mayWrite && hasPathField(object);
    ObjectNode logged = Json.object();
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      // The top level has extra room, so that padding cannot push a command out.
      if (room <= (depth == 0 ? -MAX_CHARS : 0)) {
        return logged.put("...", object.size() - logged.size() + " more fields");
      }
      // Half of a surrogate pair in a name would make the whole line unreadable.
      String name = new String(field.getKey().getBytes(UTF_8), UTF_8);
      String key = Shortened.counted(secrets.redact(name), LONGEST_KEY);
      room -= key.length();
      logged.set(key, field(field.getKey(), field.getValue(), hasPath, depth));
    }
    return logged;
  }

  private static boolean hasPathField(JsonNode object) {
    for (Map.Entry<String, JsonNode> field : object.properties()) {
      if (isPathName(plain(field.getKey()))) {
        return true;
      }
    }
    return false;
  }

  private JsonNode field(String key, JsonNode value, boolean besidePath, int depth) {
    if (!value.isBoolean()
        && !value.isNull()
        && Secrets.isSecretName(key)
        && !plain(key).equals("key")) {
      return TextNode.valueOf(Secrets.MASK);
    }
    // Names matter only in telling content from the rest.
    String name = writes || mayWrite ? plain(key) : "";
    boolean isNamedContent =
        CONTENT_NAMES.contains(name) || (besidePath && CONTENT_NAMES_BESIDE_A_PATH.contains(name));
    return isNamedContent ? digest(value) : value(name, value, depth + 1);
  }

  private JsonNode value(String name, JsonNode value, int depth) {
    room -= 4;
    if (depth > MAX_DEPTH) {
      return digest(value);
    }
    if (value.isObject()) {
      return object(value, depth);
    }
    if (value.isArray()) {
      ArrayNode logged = Json.array();
      for (JsonNode item : value) {
        if (room <= 0) {
          return logged.add(value.size() - logged.size() + " more items");
        }
        logged.add(value(name, item, depth + 1));
      }
      return logged;
    }
    String text = value.asText();
    if (value.isTextual() && writes && !isAddress(name, text)) {
      return digest(value);
    }
    String logged =
        scrubbed(text, Math.max(room, depth == 1 ? MAX_CHARS / 2 : LONGEST_KEY), secrets);
    room -= logged.length();
    return logged.equals(text) ? value : TextNode.valueOf(logged);
  }

  /** Cut to the limit and without secrets, at a cost that does not grow with what is cut. */
  static String scrubbed(String text, int limit, Secrets secrets) {
    if (text.length() <= limit + LONGEST_SECRET) {
      return Shortened.counted(secrets.scrub(text), limit);
    }
    String head = secrets.scrub(text.substring(0, limit + LONGEST_SECRET));
    // Its end may be the start of a secret, which nothing could recognise.
    int kept = Math.max(0, Math.min(limit, head.length() - LONGEST_SECRET));
    return Shortened.to(head, kept, " [" + (text.length() - limit) + " more characters were cut]");
  }

  /** Whether the text says where or how to write, rather than what. */
  private boolean isAddress(String name, String text) {
    if (isPathName(name) || scripts.contains(text)) {
      return true;
    }
    for (String path : paths) {
      if (path.equals(text)
          || path.endsWith(
              "/" + (text.startsWith("./") || text.startsWith("~/") ? text.substring(2) : text))) {
        return true;
      }
    }
    return text.length() <= LONGEST_LABEL
        && (name.endsWith("id") || name.endsWith("type") || name.endsWith("mode"));
  }

  private static boolean isPathName(String name) {
    return name.endsWith("path")
        || name.endsWith("paths")
        || name.equals("file")
        || name.equals("filename");
  }

  private static String plain(String key) {
    return key.toLowerCase(Locale.ROOT).replace("_", "").replace("-", "");
  }

  private ObjectNode digest(JsonNode value) {
    room -= 100;
    byte[] bytes = value.isContainerNode() ? Json.bytes(value) : value.asText().getBytes(UTF_8);
    return Json.object()
        .put("bytes", bytes.length)
        .put("sha256", HexFormat.of().formatHex(Sha256.create().digest(bytes)));
  }
}
