package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Bom;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.nio.file.Path;
import java.util.List;

/**
 * A settings file being edited. Each change is made to the text and to the tree, and is refused
 * unless the new text reads back as the new tree.
 */
final class Draft {
  private final Path file;
  private final String bom;
  private String text;
  private JsonNode root;

  Draft(Path file, String content) throws ToolException {
    this.file = file;
    this.text = Bom.strip(content);
    this.bom = content.substring(0, content.length() - text.length());
    this.root = Documents.parse(content, file);
  }

  JsonNode root() {
    return root;
  }

  String content() {
    return bom + text;
  }

  /**
   * Adds the one member of {@code addition} to the collection at the path, which is made if need
   * be.
   */
  void add(List<String> path, JsonNode addition) throws ToolException {
    JsonNode present = at(root, path);
    Splice splice = new Splice(text, Documents.isYaml(file));
    if (root.isMissingNode() && path.isEmpty()) {
      accept(splice.fill(addition), addition);
    } else if (present.isMissingNode()) {
      add(parent(path), Json.object().set(last(path), addition));
    } else if (present.getNodeType() == addition.getNodeType()) {
      JsonNode grown =
          present instanceof ArrayNode list
              ? list.deepCopy().add(addition.path(0))
              : ((ObjectNode) present).deepCopy().setAll((ObjectNode) addition);
      accept(splice.append(collection(path), addition), with(path, grown));
    } else if (!path.isEmpty()
        && (present.isNull() || (present.isTextual() && addition.isArray()))) {
      JsonNode value =
          present.isNull() ? addition : Json.array().add(present).add(addition.path(0));
      accept(splice.replace(member(path), value), with(path, value));
    } else {
      String what = path.isEmpty() ? "its content" : String.join(".", path);
      throw refusal(
          what
              + " must be "
              + (addition.isArray() ? "a list" : "an object")
              + ". Correct that and try again.");
    }
  }

  /** Removes a field, or a list's item by its index. */
  void remove(List<String> path) throws ToolException {
    Outline collection = collection(parent(path));
    JsonNode shrunk = at(root, parent(path)).deepCopy();
    if (shrunk instanceof ArrayNode list) {
      list.remove(Integer.parseInt(last(path)));
    } else {
      ((ObjectNode) shrunk).remove(last(path));
    }
    // YAML has no way to write an empty block, which reads as null.
    JsonNode left =
        collection.isBlock() && shrunk.isEmpty() ? JsonNodeFactory.instance.nullNode() : shrunk;
    accept(
        new Splice(text, Documents.isYaml(file)).remove(collection, member(path)),
        with(parent(path), left));
  }

  private void accept(String edited, JsonNode expected) throws ToolException {
    try {
      JsonNode read = Documents.parse(edited, file);
      if (read.equals(Documents.parse(Json.text(expected), "the edit"))) {
        text = edited;
        root = read;
        return;
      }
    } catch (ToolException broken) {
      throw tooIntricate();
    }
    throw tooIntricate();
  }

  private Outline collection(List<String> path) throws ToolException {
    return path.isEmpty() ? Outline.of(text, file) : member(path).value();
  }

  private Outline.Member member(List<String> path) throws ToolException {
    return Outline.of(text, file).find(path).orElseThrow(this::tooIntricate);
  }

  private JsonNode with(List<String> path, JsonNode value) {
    if (path.isEmpty()) {
      return value;
    }
    JsonNode copy = root.deepCopy();
    ((ObjectNode) at(copy, parent(path))).set(last(path), value);
    return copy;
  }

  private static JsonNode at(JsonNode root, List<String> path) {
    JsonNode reached = root;
    for (String key : path) {
      reached = reached.path(key);
    }
    return reached;
  }

  private static List<String> parent(List<String> path) {
    return path.subList(0, path.size() - 1);
  }

  private static String last(List<String> path) {
    return path.get(path.size() - 1);
  }

  private ToolException tooIntricate() {
    return refusal(
        "the change would affect other settings, as with a YAML anchor. Make it by hand.");
  }

  private ToolException refusal(String why) {
    return new ToolException(ErrorKind.SETTINGS, "Cannot edit " + file + ": " + why);
  }
}
