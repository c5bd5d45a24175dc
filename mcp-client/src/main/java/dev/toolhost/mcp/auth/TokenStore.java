package dev.toolhost.mcp.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import dev.toolhost.api.Sha256;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One MCP server's part of the token folder. Each issuer has a private file of its logins, and each
 * server a small one that names its issuer and the scopes that it has asked for.
 */
final class TokenStore {
  /** Decides, under the issuer's lock, what a login becomes. Null is no login. */
  interface Change {
    @Nullable Login apply(@Nullable Login current) throws ToolException, InterruptedException;
  }

  /** What is remembered of a server apart from tokens. */
  record Notes(@Nullable String issuer, @Nullable String resourceMetadata, List<String> scopes) {}

  private static final int VERSION = 1;

  private final Path folder;
  private final FileStore files;
  private final String key;
  private final Path notesFile;

  /** Logins are shared only by entries with the same identity. */
  TokenStore(Path folder, FileStore files, String identity) {
    this.folder = folder;
    this.files = files;
    this.key = digest(identity);
    this.notesFile = folder.resolve("server-" + key + ".json");
  }

  Notes notes() throws ToolException {
    JsonNode json = read(notesFile);
    return new Notes(
        json.path("issuer").textValue(),
        json.path("resourceMetadata").textValue(),
        Provider.strings(json.path("scopes")));
  }

  void changeNotes(UnaryOperator<Notes> change) throws ToolException, InterruptedException {
    locked(
        notesFile,
        () -> {
          Notes notes = change.apply(notes());
          ObjectNode json =
              Json.object()
                  .put("version", VERSION)
                  .put("issuer", notes.issuer())
                  .put("resourceMetadata", notes.resourceMetadata());
          notes.scopes().forEach(json.putArray("scopes")::add);
          files.savePrivate(notesFile, Json.bytes(json));
          return notes;
        });
  }

  void deleteNotes() throws ToolException, InterruptedException {
    locked(notesFile, () -> Files.deleteIfExists(notesFile));
  }

  Optional<Login> login() throws ToolException {
    String issuer = notes().issuer();
    return issuer == null
        ? Optional.empty()
        : Optional.ofNullable(loginIn(read(issuerFile(issuer)), issuer));
  }

  Optional<Login> change(String issuer, Change change) throws ToolException, InterruptedException {
    Path file = issuerFile(issuer);
    return locked(
        file,
        () -> {
          ObjectNode json = read(file);
          Login current = loginIn(json, issuer);
          Login next = change.apply(current);
          if (!Objects.equals(next, current)) {
            ObjectNode logins =
                json.put("version", VERSION).put("issuer", issuer).withObjectProperty("logins");
            if (next == null) {
              logins.remove(key);
            } else {
              logins.set(key, next.toJson());
            }
            files.savePrivate(file, Json.bytes(json));
          }
          return Optional.ofNullable(next);
        });
  }

  private @Nullable Login loginIn(JsonNode issuerJson, String issuer) {
    JsonNode login = issuerJson.path("logins").path(key);
    return login.hasNonNull("accessToken") ? Login.fromJson(issuer, login) : null;
  }

  private Path issuerFile(String issuer) {
    return folder.resolve("issuer-" + digest(issuer) + ".json");
  }

  private <T> T locked(Path file, FileStore.Locked<T> work)
      throws ToolException, InterruptedException {
    try {
      return files.locked(file, work);
    } catch (IOException e) {
      throw ToolException.cannot("update " + file, e);
    }
  }

  /** A damaged file is an empty one, which a new login repairs. */
  private static ObjectNode read(Path file) throws ToolException {
    JsonNode json;
    try {
      byte[] bytes = Files.readAllBytes(file);
      json = Json.parse(bytes, 0, bytes.length);
    } catch (NoSuchFileException | JsonProcessingException e) {
      return Json.object();
    } catch (IOException e) {
      throw ToolException.cannot("read " + file, e);
    }
    if (json.path("version").asInt() > VERSION) {
      throw new ToolException(
          file + " was written by a newer toolhost. Upgrade, or remove it and log in again.");
    }
    return json instanceof ObjectNode object ? object : Json.object();
  }

  private static String digest(String text) {
    return HexFormat.of().formatHex(Sha256.create().digest(text.getBytes(UTF_8)), 0, 16);
  }
}
