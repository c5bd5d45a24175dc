package fixture;

import static fixture.Fixture.ROOTS;
import static fixture.Fixture.field;
import static fixture.Fixture.form;
import static fixture.Fixture.image;
import static fixture.Fixture.json;
import static fixture.Fixture.resource;
import static fixture.Fixture.sampling;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Caller.Question;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The tools that the conformance suite calls by name. A plugin needs a class for each. */
public abstract class FixtureTools implements Tool<JsonNode, Object> {
  private static final String SILENCE =
      "UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=";
  private static final String DEFAULTS =
      """
      {'name': {'type': 'string', 'default': 'John Doe'},
       'age': {'type': 'integer', 'default': 30},
       'score': {'type': 'number', 'default': 95.5},
       'status': {'type': 'string', 'enum': ['active', 'inactive', 'pending'], 'default': 'active'},
       'verified': {'type': 'boolean', 'default': true}}
      """;
  private static final String ENUMS =
      """
      {'untitledSingle': {'type': 'string', 'enum': ['option1', 'option2']},
       'titledSingle': {'type': 'string', 'oneOf': [{'const': 'value1', 'title': 'First'}]},
       'legacyEnum': {'type': 'string', 'enum': ['opt1', 'opt2'], 'enumNames': ['One', 'Two']},
       'untitledMulti': {'type': 'array', 'items': {'type': 'string', 'enum': ['option1', 'option2']}},
       'titledMulti': {'type': 'array', 'items': {'anyOf': [{'const': 'value1', 'title': 'First'}]}}}
      """;

  private interface Body {
    Object run(JsonNode input, ToolContext context) throws ToolException, InterruptedException;
  }

  private final String name;
  private final Body body;

  private FixtureTools(String name, Body body) {
    this.name = name;
    this.body = body;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return "Part of the conformance fixture.";
  }

  @Override
  public Class<JsonNode> inputType() {
    return JsonNode.class;
  }

  @Override
  public Permission checkPermissions(JsonNode input) {
    return Permission.ALLOW;
  }

  @Override
  public List<Access> accesses(JsonNode input, ToolContext context) {
    return List.of();
  }

  @Override
  public Object execute(JsonNode input, ToolContext context)
      throws ToolException, InterruptedException {
    return body.run(input, context);
  }

  private static ToolResult blocks(Content... content) {
    return ToolResult.ofContent(List.of(content));
  }

  private static String ask(ToolContext context, Map<String, Question> questions)
      throws ToolException, InterruptedException {
    return "Answers: " + context.caller().ask("fixture", questions);
  }

  private static String log(JsonNode input, ToolContext context) throws InterruptedException {
    for (String step :
        List.of("Tool execution started", "Tool processing data", "Tool execution completed")) {
      context.caller().log(Json.object().put("level", "info").put("data", step));
      Thread.sleep(50);
    }
    return "Logged.";
  }

  /** Changes a list as a user would, by adding a file to the user's folder. */
  private static String declare(ToolContext context, String kind, String content)
      throws ToolException {
    Path file =
        Path.of(System.getenv("TOOLHOST_HOME"), kind, "added" + System.nanoTime() + ".yaml");
    try {
      context
          .files()
          .save(file, ("description: Added.\n" + content).getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw ToolException.cannot("write " + file, e);
    }
    return "Added " + file;
  }

  public static final class SimpleText extends FixtureTools {
    public SimpleText() {
      super("test_simple_text", (input, context) -> "This is a simple text response for testing.");
    }
  }

  public static final class Image extends FixtureTools {
    public Image() {
      super("test_image_content", (input, context) -> blocks(image()));
    }
  }

  public static final class Audio extends FixtureTools {
    public Audio() {
      super(
          "test_audio_content",
          (input, context) ->
              blocks(
                  new Content(
                      json(
                          "{'type': 'audio', 'mimeType': 'audio/wav', 'data': '"
                              + SILENCE
                              + "'}"))));
    }
  }

  public static final class Embedded extends FixtureTools {
    public Embedded() {
      super(
          "test_embedded_resource",
          (input, context) -> blocks(resource("test://embedded-resource", "Embedded.")));
    }
  }

  public static final class Mixed extends FixtureTools {
    public Mixed() {
      super(
          "test_multiple_content_types",
          (input, context) ->
              blocks(Content.text("Mixed:"), image(), resource("test://mixed", "Embedded.")));
    }
  }

  public static final class Failing extends FixtureTools {
    public Failing() {
      super(
          "test_error_handling",
          (input, context) -> {
            throw new ToolException("This tool always fails.");
          });
    }
  }

  public static final class Logging extends FixtureTools {
    public Logging() {
      super("test_tool_with_logging", FixtureTools::log);
    }
  }

  public static final class ModernLogging extends FixtureTools {
    public ModernLogging() {
      super("test_logging_tool", FixtureTools::log);
    }
  }

  public static final class Progress extends FixtureTools {
    public Progress() {
      super(
          "test_tool_with_progress",
          (input, context) -> {
            for (int done = 0; done <= 100; done += 50) {
              context.caller().progress(done, 100.0, null);
              Thread.sleep(50);
            }
            return "Done.";
          });
    }
  }

  public static final class Sampling extends FixtureTools {
    public Sampling() {
      super(
          "test_sampling",
          (input, context) ->
              ask(context, Map.of("answer", sampling(input.path("prompt").asText()))));
    }
  }

  public static final class Elicitation extends FixtureTools {
    public Elicitation() {
      super(
          "test_elicitation",
          (input, context) ->
              ask(
                  context,
                  Map.of(
                      "answer",
                      form(
                          input.path("message").asText(),
                          json("{'username': {'type': 'string'}, 'email': {'type': 'string'}}")))));
    }
  }

  public static final class Defaults extends FixtureTools {
    public Defaults() {
      super(
          "test_elicitation_sep1034_defaults",
          (input, context) -> ask(context, Map.of("answer", form("Check these.", json(DEFAULTS)))));
    }
  }

  public static final class Enums extends FixtureTools {
    public Enums() {
      super(
          "test_elicitation_sep1330_enums",
          (input, context) -> ask(context, Map.of("answer", form("Choose.", json(ENUMS)))));
    }
  }

  public static final class MissingCapability extends FixtureTools {
    public MissingCapability() {
      super(
          "test_missing_capability",
          (input, context) -> ask(context, Map.of("answer", sampling("Hello"))));
    }
  }

  public static final class StreamingElicitation extends FixtureTools {
    public StreamingElicitation() {
      super(
          "test_streaming_elicitation",
          (input, context) -> ask(context, Map.of("answer", field("name", "string"))));
    }
  }

  public static final class ToolChange extends FixtureTools {
    public ToolChange() {
      super(
          "test_trigger_tool_change",
          (input, context) -> declare(context, "tools", "command: [\"true\"]"));
    }
  }

  public static final class PromptChange extends FixtureTools {
    public PromptChange() {
      super(
          "test_trigger_prompt_change",
          (input, context) -> declare(context, "prompts", "text: Hello"));
    }
  }

  public static final class AskName extends FixtureTools {
    public AskName() {
      super(
          "test_input_required_result_elicitation",
          (input, context) -> ask(context, Map.of("user_name", field("name", "string"))));
    }
  }

  public static final class AskModel extends FixtureTools {
    public AskModel() {
      super(
          "test_input_required_result_sampling",
          (input, context) ->
              ask(context, Map.of("capital_question", sampling("What is the capital of France?"))));
    }
  }

  public static final class AskRoots extends FixtureTools {
    public AskRoots() {
      super(
          "test_input_required_result_list_roots",
          (input, context) -> ask(context, Map.of("client_roots", ROOTS)));
    }
  }

  public static final class KeepState extends FixtureTools {
    public KeepState() {
      super(
          "test_input_required_result_request_state",
          (input, context) ->
              "state-ok " + ask(context, Map.of("confirm", field("ok", "boolean"))));
    }
  }

  public static final class TamperedState extends FixtureTools {
    public TamperedState() {
      super(
          "test_input_required_result_tampered_state",
          (input, context) -> ask(context, Map.of("confirm", field("ok", "boolean"))));
    }
  }

  public static final class AskAll extends FixtureTools {
    public AskAll() {
      super(
          "test_input_required_result_multiple_inputs",
          (input, context) ->
              ask(
                  context,
                  Map.of(
                      "user_name",
                      field("name", "string"),
                      "greeting",
                      sampling("Greet me."),
                      "client_roots",
                      ROOTS)));
    }
  }

  public static final class AskTwice extends FixtureTools {
    public AskTwice() {
      super(
          "test_input_required_result_multi_round",
          (input, context) ->
              ask(context, Map.of("step1", field("name", "string")))
                  + ask(context, Map.of("step2", field("color", "string"))));
    }
  }

  public static final class AskWhatIsOffered extends FixtureTools {
    public AskWhatIsOffered() {
      super(
          "test_input_required_result_capabilities",
          (input, context) ->
              ask(
                  context,
                  Map.of(
                      "answer",
                      context.caller().capabilities().has("elicitation")
                          ? field("name", "string")
                          : sampling("Hello"))));
    }
  }

  public static final class Routed extends FixtureTools {
    public Routed() {
      super("test_header_parameter", (input, context) -> "Routed.");
    }

    @Override
    public JsonNode parameters() {
      return json(
          "{'type': 'object', 'properties': {'region': {'type': 'string', 'x-mcp-header': 'Region'}}}");
    }
  }

  public static final class RichSchema extends FixtureTools {
    public RichSchema() {
      super("json_schema_2020_12_tool", (input, context) -> "Valid.");
    }

    @Override
    public JsonNode parameters() {
      return json(
          """
 {'$schema': 'https://json-schema.org/draft/2020-12/schema', 'type': 'object',
  '$defs': {'address': {'$anchor': 'addressDef', 'type': 'object'}},
  'properties': {'address': {'$ref': '#/$defs/address'}, 'phone': {}, 'email': {}},
  'allOf': [{'anyOf': [{'required': ['phone']}, {'required': ['email']}]}],
  'if': {'required': ['address']}, 'then': {'required': ['phone']}, 'else': {'required': ['email']},
  'additionalProperties': false}
 """);
    }
  }
}
