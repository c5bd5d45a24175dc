package dev.toolhost.runtime.extension;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Json;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.UriTemplate;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A resource, or a template for many, that a YAML file describes. */
final class DeclaredResource {
  private static final String TEXT = "text";

  private final UriTemplate uri;
  private final ObjectNode definition;

  /** The text itself where there is no reader, and otherwise the path. */
  private final Template source;

  private final ResourceKind.@Nullable Reader reader;

  DeclaredResource(Declaration resource, List<ResourceKind> kinds) throws ToolException {
    List<String> backings = new ArrayList<>(List.of(TEXT));
    kinds.forEach(kind -> backings.add(kind.key()));
    List<String> chosen = backings.stream().filter(resource::has).toList();
    if (chosen.size() != 1) {
      throw Declaration.fault("Give exactly one of the keys " + String.join(", ", backings) + ".");
    }
    ResourceKind kind =
        kinds.stream().filter(one -> resource.has(one.key())).findFirst().orElse(null);
    List<String> keys =
        new ArrayList<>(List.of("uri", "name", "title", "description", "mimeType", chosen.get(0)));
    keys.addAll(kind == null ? List.of() : kind.options());
    resource.allowOnly(keys);

    String written = resource.required("uri");
    if (!written.matches("[A-Za-z][A-Za-z0-9+.-]*:\\S+") || written.contains("{{")) {
      throw Declaration.fault(
          "uri must have a scheme and no spaces, as in notes://today or notes:///{name}.");
    }
    uri = new UriTemplate(written);
    definition =
        Json.object()
            .put(isTemplate() ? "uriTemplate" : "uri", written)
            .put("name", resource.name());
    resource.copyTexts(definition, "title", "description", "mimeType");
    String body = resource.required(chosen.get(0));
    for (String variable : uri.variables()) {
      if (kind != null
          && body.contains("{" + variable + "}")
          && !body.contains("{{" + variable + "}}")) {
        throw Declaration.fault(
            "In " + kind.key() + ", write {{" + variable + "}} with two braces.");
      }
    }
    source = new Template(body, uri.variables());
    reader = kind == null ? null : kind.reader(resource, uri.variables());
  }

  boolean isTemplate() {
    return !uri.variables().isEmpty();
  }

  ObjectNode definition() {
    return definition;
  }

  Optional<ResourceSource.Found> at(String wanted, Settings settings) throws ToolException {
    Map<String, String> variables = uri.match(wanted).orElse(null);
    if (variables == null) {
      return Optional.empty();
    }
    Path path = reader == null ? null : path(wanted, variables, settings);
    return Optional.of(
        new ResourceSource.Found() {
          @Override
          public List<Access> accesses() {
            return path == null ? List.of() : List.of(Access.read(path));
          }

          @Override
          public ObjectNode read(ToolContext context) throws ToolException, InterruptedException {
            ObjectNode content = Json.object().put("uri", wanted);
            if (reader == null || path == null) {
              content.put("mimeType", "text/plain").put(TEXT, source.fill(variables));
            } else {
              content.setAll(reader.read(path, variables, context));
            }
            if (definition.has("mimeType")) {
              content.set("mimeType", definition.get("mimeType"));
            }
            return Json.object().set("contents", Json.array().add(content));
          }
        });
  }

  /** Variables choose only among what is really inside the folder that the path begins with. */
  private Path path(String wanted, Map<String, String> variables, Settings settings)
      throws ToolException {
    String start = source.start();
    if (source.isConstant()) {
      return settings.request().resolve(settings.projectRoot(), start).normalize();
    }
    int folderEnd = start.lastIndexOf('/') + 1;
    Path folder =
        settings
            .request()
            .resolve(settings.projectRoot(), start.substring(0, folderEnd))
            .normalize();
    String below = source.fill(variables).substring(folderEnd);
    if (below.indexOf('\0') < 0 && !Arrays.asList(below.split("[/\\\\]", -1)).contains("..")) {
      Path path = folder.resolve(below).normalize();
      if (path.startsWith(folder) && RealPath.of(path).startsWith(RealPath.of(folder))) {
        return path;
      }
    }
    throw ToolException.invalidInput(
        wanted
            + " does not name something inside "
            + folder
            + ", the folder that this resource offers.");
  }
}
