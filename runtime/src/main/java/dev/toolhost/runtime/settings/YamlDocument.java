package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import java.io.StringReader;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;
import org.yaml.snakeyaml.resolver.Resolver;

/**
 * Builds a tree from YAML. Jackson's own reader gives an alias's name in place of its value, so
 * this works from the parser beneath it. Only what JSON would read as a number is one: {@code
 * 00420} and {@code no} are text. Read as text, a number or boolean is what was written, so {@code
 * 1e3} and {@code True} reach a command unchanged.
 */
final class YamlDocument {
  private static final int MAX_VALUES = 1_000_000;
  private static final int MAX_CHARS = 3 << 20;
  private static final Pattern NUMBER =
      Pattern.compile("-?(0|[1-9][0-9]*)(\\.[0-9]+)?([eE][-+]?[0-9]{1,4})?");
  private static final Pattern BOOLEAN = Pattern.compile("true|True|TRUE|false|False|FALSE");

  private final String label;
  private int values;

  private YamlDocument(String label) {
    this.label = label;
  }

  static JsonNode parse(String text, String label) throws ToolException {
    Node root = compose(text, label);
    JsonNode value =
        root == null ? MissingNode.getInstance() : new YamlDocument(label).value(root, 0);
    return value.isNull() ? MissingNode.getInstance() : value;
  }

  /** Null if the document has no value. */
  private static @Nullable Node compose(String text, String label) throws ToolException {
    // The parser checks its own limit between tokens, and takes quadratic time over one token.
    if (text.length() > MAX_CHARS) {
      throw new ToolException(
          ErrorKind.SETTINGS,
          label + " is over 3 million characters, the limit for YAML. Write it as JSON.");
    }
    LoaderOptions options = new LoaderOptions();
    options.setNestingDepthLimit(Json.MAX_DEPTH);
    options.setMaxAliasesForCollections(MAX_VALUES);
    try {
      return new Composer(
              new ParserImpl(new StreamReader(new StringReader(text)), options),
              new JsonTypes(),
              options)
          .getSingleNode();
    } catch (MarkedYAMLException e) {
      String context = e.getContext() == null ? "" : e.getContext() + ", ";
      throw error(label, e.getProblemMark(), context + e.getProblem() + "." + noBreakSpaceIn(text));
    } catch (YAMLException e) {
      throw new ToolException(
          ErrorKind.SETTINGS, label + " is not usable YAML: " + e.getMessage(), e);
    } catch (IllegalArgumentException e) {
      throw new ToolException(
          ErrorKind.SETTINGS,
          label
              + " has a \\U or \\x escape that names no character. Put text with backslashes in single quotes.",
          e);
    }
  }

  /** Text copied from a web page often has one, and the parser complains of a later line. */
  private static String noBreakSpaceIn(String text) {
    Matcher found = Pattern.compile("(?m)(^|[:-])\\u00A0").matcher(text);
    return found.find()
        ? " Line "
            + text.substring(0, found.end()).lines().count()
            + " has a no-break space. Type an ordinary space there."
        : "";
  }

  private JsonNode value(Node node, int depth) throws ToolException {
    if (++values > MAX_VALUES || depth > Json.MAX_DEPTH) {
      throw error(
          label,
          node.getStartMark(),
          "with its aliases, the document is over "
              + MAX_VALUES
              + " values or "
              + Json.MAX_DEPTH
              + " levels.");
    }
    if (!node.getTag().startsWith(Tag.PREFIX)) {
      throw error(label, node.getStartMark(), "put text that starts with ! in quotes.");
    }
    if (node instanceof MappingNode mapping) {
      return object(mapping, depth);
    }
    if (node instanceof SequenceNode sequence) {
      ArrayNode array = Json.array();
      for (Node item : sequence.getValue()) {
        array.add(value(item, depth + 1));
      }
      return array;
    }
    String text = ((ScalarNode) node).getValue();
    if (node.getTag().equals(Tag.NULL)) {
      return JsonNodeFactory.instance.nullNode();
    }
    if (node.getTag().equals(Tag.BOOL)) {
      return text.equals("true") || text.equals("false")
          ? BooleanNode.valueOf(text.equals("true"))
          : new SpelledBoolean(text);
    }
    if (node.getTag().equals(Tag.FLOAT) || node.getTag().equals(Tag.INT)) {
      JsonNode number = JsonDocument.parse(text, label);
      return number.isNumber() && !number.asText().equals(text)
          ? new SpelledNumber(number.decimalValue(), text)
          : number;
    }
    return TextNode.valueOf(text);
  }

  private ObjectNode object(MappingNode mapping, int depth) throws ToolException {
    ObjectNode object = Json.object();
    List<JsonNode> inherited = new ArrayList<>();
    for (NodeTuple entry : mapping.getValue()) {
      if (!(entry.getKeyNode() instanceof ScalarNode key)) {
        throw error(
            label,
            entry.getKeyNode().getStartMark(),
            "a key must be text. Put a value that starts with { or [ in quotes.");
      }
      JsonNode value = value(entry.getValueNode(), depth + 1);
      if (key.getTag().equals(Tag.MERGE)) {
        for (JsonNode parent : Documents.items(value)) {
          if (!parent.isObject()) {
            throw error(label, key.getStartMark(), "<< takes a mapping, as in <<: *name.");
          }
          inherited.add(parent);
        }
      } else if (object.replace(key.getValue(), value) != null) {
        throw error(label, key.getStartMark(), Documents.repeatedKey(key.getValue()));
      }
    }
    for (JsonNode parent : inherited) {
      parent.properties().forEach(field -> object.putIfAbsent(field.getKey(), field.getValue()));
    }
    return object;
  }

  private static ToolException error(String label, Mark at, String problem) {
    return Documents.error(label, at.getLine() + 1, at.getColumn() + 1, problem);
  }

  private static final class SpelledBoolean extends BooleanNode {
    private static final long serialVersionUID = 1;
    private final String spelling;

    SpelledBoolean(String spelling) {
      super(Boolean.parseBoolean(spelling));
      this.spelling = spelling;
    }

    @Override
    public String asText() {
      return spelling;
    }
  }

  private static final class SpelledNumber extends DecimalNode {
    private static final long serialVersionUID = 1;
    private final String spelling;

    SpelledNumber(BigDecimal value, String spelling) {
      super(value);
      this.spelling = spelling;
    }

    @Override
    public String asText() {
      return spelling;
    }
  }

  private static final class JsonTypes extends Resolver {
    @Override
    protected void addImplicitResolvers() {
      addImplicitResolver(Tag.BOOL, BOOLEAN, "tTfF");
      addImplicitResolver(Tag.FLOAT, NUMBER, "-0123456789");
      addImplicitResolver(Tag.MERGE, MERGE, "<");
      addImplicitResolver(Tag.NULL, NULL, "~nN\0");
      addImplicitResolver(Tag.NULL, EMPTY, null);
    }
  }
}
