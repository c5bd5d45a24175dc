package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.FileStore;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the user agreed to for one project, as stored.
 *
 * @param fingerprints the trusted content; two while toolhost is changing a file
 * @param guarded the content had hooks or a sandbox
 */
record TrustRecord(List<String> fingerprints, boolean guarded) {
  private static final int VERSION = 1;

  /**
   * Null if the project was never trusted. A damaged record trusts nothing, and may have stood for
   * guards.
   */
  static @Nullable TrustRecord read(Layout layout, Stamps stamps) {
    if (stamps.watch(layout.trustFile()) == null) {
      return null;
    }
    JsonNode stored;
    try {
      stored = Documents.read(layout.trustFile());
    } catch (ToolException damaged) {
      return new TrustRecord(List.of(), true);
    }
    List<String> fingerprints = new ArrayList<>();
    if (stored.path("project").asText().equals(layout.root().toString())) {
      for (JsonNode fingerprint : stored.path("sha256")) {
        fingerprints.add(fingerprint.asText());
      }
    }
    return new TrustRecord(fingerprints, stored.path("guarded").asBoolean(true));
  }

  void save(Layout layout, FileStore files) throws IOException {
    ObjectNode stored =
        Json.object()
            .put("version", VERSION)
            .put("project", layout.root().toString())
            .put("guarded", guarded);
    fingerprints.forEach(stored.putArray("sha256")::add);
    files.savePrivate(layout.trustFile(), Json.bytes(stored));
  }
}
