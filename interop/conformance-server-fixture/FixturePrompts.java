package fixture;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The prompts that the conformance suite gets by name. */
public final class FixturePrompts implements PromptSource {
  private interface Body {
    Content fill(Map<String, String> arguments, ToolContext context)
        throws ToolException, InterruptedException;
  }

  private record Fixed(String name, List<String> arguments, Body body) implements Prompt {
    @Override
    public ObjectNode definition() {
      ObjectNode definition =
          Json.object().put("name", name).put("description", "Part of the conformance fixture.");
      ArrayNode declared = definition.putArray("arguments");
      arguments.forEach(
          argument -> declared.addObject().put("name", argument).put("required", true));
      return definition;
    }

    @Override
    public ObjectNode get(Map<String, String> given, ToolContext context)
        throws ToolException, InterruptedException {
      ObjectNode result = Json.object();
      result
          .putArray("messages")
          .addObject()
          .put("role", "user")
          .set("content", body.fill(given, context).json());
      return result;
    }
  }

  private static final List<Prompt> PROMPTS =
      List.of(
          new Fixed(
              "test_simple_prompt",
              List.of(),
              (given, context) -> Content.text("A simple prompt.")),
          new Fixed(
              "test_prompt_with_arguments",
              List.of("arg1", "arg2"),
              (given, context) -> Content.text("Arguments: " + given)),
          new Fixed(
              "test_prompt_with_embedded_resource",
              List.of("resourceUri"),
              (given, context) -> Fixture.resource(given.get("resourceUri"), "Embedded.")),
          new Fixed("test_prompt_with_image", List.of(), (given, context) -> Fixture.image()),
          new Fixed(
              "test_input_required_result_prompt",
              List.of(),
              (given, context) ->
                  Content.text(
                      "Answers: "
                          + context
                              .caller()
                              .ask(
                                  "fixture",
                                  Map.of("user_context", Fixture.field("context", "string"))))));

  @Override
  public Listing<Prompt> prompts() {
    return Listing.of(PROMPTS);
  }

  @Override
  public Optional<Prompt> findPrompt(String name) {
    return PROMPTS.stream()
        .filter(prompt -> prompt.definition().path("name").asText().equals(name))
        .findFirst();
  }
}
