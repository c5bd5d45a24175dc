package dev.toolhost.runtime.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Content;
import dev.toolhost.api.Json;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.registry.NearMiss;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A prompt that a YAML file describes. */
final class DeclaredPrompt implements PromptSource.Prompt {
  private record Argument(boolean required, String fallback, List<String> suggestions) {}

  /**
   * One message.
   *
   * @param body text, or the URI of a resource to embed
   * @param condition an argument without which the message is left out
   * @param optional a resource that fails to be read gives a note, rather than failing the prompt
   */
  private record Message(
      String role, Template body, boolean embeds, @Nullable String condition, boolean optional) {}

  private final ResourceSource resources;
  private final ObjectNode definition;
  private final Map<String, Argument> arguments = new LinkedHashMap<>();
  private final List<Message> messages = new ArrayList<>();

  DeclaredPrompt(Declaration prompt, Names names, ResourceSource resources) throws ToolException {
    prompt.allowOnly(List.of("name", "title", "description", "arguments", "text", "messages"));
    this.resources = resources;
    definition =
        prompt.copyTexts(
            Json.object().put("name", names.require(prompt.name())), "title", "description");
    for (Declaration argument : prompt.mappings("arguments")) {
      addArgument(argument);
    }
    if (prompt.has("text")) {
      messages.add(
          new Message(
              "user",
              new Template(prompt.required("text"), arguments.keySet()),
              false,
              null,
              false));
    }
    for (Declaration message : prompt.mappings("messages")) {
      messages.add(message(message));
    }
    if (messages.isEmpty()) {
      throw Declaration.fault("Add the key \"text\" or \"messages\".");
    }
  }

  private void addArgument(Declaration argument) throws ToolException {
    argument.allowOnly(
        List.of("name", "title", "description", "required", "default", "suggestions"));
    String name = argument.required("name");
    Argument read =
        new Argument(
            argument.flag("required"),
            Objects.requireNonNullElse(argument.text("default"), ""),
            argument.texts("suggestions"));
    if (arguments.put(name, read) != null) {
      throw Declaration.fault("Two arguments are named " + name + ". Keep one.");
    }
    argument
        .copyTexts(
            definition.withArrayProperty("arguments").addObject().put("name", name),
            "title",
            "description")
        .put("required", read.required());
  }

  private Message message(Declaration message) throws ToolException {
    boolean embeds = message.has("resource");
    message.allowOnly(
        embeds
            ? List.of("role", "resource", "if", "optional")
            : List.of("role", "text", "resource", "if"));
    String condition = message.text("if");
    if (condition != null && !arguments.containsKey(condition)) {
      throw Declaration.fault(
          "if: "
              + condition
              + " names no argument."
              + NearMiss.hint(condition, arguments.keySet()));
    }
    return new Message(
        message.choice("role", "user", "assistant"),
        new Template(message.required(embeds ? "resource" : "text"), arguments.keySet()),
        embeds,
        condition,
        message.flag("optional"));
  }

  @Override
  public ObjectNode definition() {
    return definition.deepCopy();
  }

  @Override
  public ObjectNode get(Map<String, String> given, ToolContext context)
      throws ToolException, InterruptedException {
    Map<String, String> values = new HashMap<>();
    for (Map.Entry<String, Argument> argument : arguments.entrySet()) {
      String value = given.get(argument.getKey());
      if (value == null && argument.getValue().required()) {
        throw ToolException.invalidInput("The argument " + argument.getKey() + " is required.");
      }
      values.put(
          argument.getKey(),
          value == null || value.isEmpty() ? argument.getValue().fallback() : value);
    }
    ObjectNode result = definition().retain("description");
    ArrayNode filled = result.putArray("messages");
    for (Message message : messages) {
      if (message.condition() == null || !values.getOrDefault(message.condition(), "").isEmpty()) {
        for (Content block : content(message, values, context)) {
          filled.addObject().put("role", message.role()).set("content", block.json());
        }
      }
    }
    return result;
  }

  private List<Content> content(Message message, Map<String, String> values, ToolContext context)
      throws ToolException, InterruptedException {
    if (!message.embeds()) {
      String text = message.body().fill(values);
      return text.isBlank() ? List.of() : List.of(Content.text(text));
    }
    Map<String, String> encoded = new HashMap<>(values);
    encoded.replaceAll((name, value) -> URLEncoder.encode(value, UTF_8).replace("+", "%20"));
    String uri = message.body().fill(encoded);
    try {
      return embed(uri, context);
    } catch (ToolException e) {
      if (!message.optional()) {
        throw e;
      }
      return List.of(Content.text("[" + uri + " is not included. " + e.getMessage() + "]"));
    }
  }

  private List<Content> embed(String uri, ToolContext context)
      throws ToolException, InterruptedException {
    ResourceSource.Found found =
        resources
            .findResource(null, uri)
            .orElseThrow(
                () ->
                    new ToolException(
                        "The prompt embeds " + uri + ", which no file in resources/ offers."));
    for (Access access : found.accesses()) {
      context.check(access);
    }
    List<Content> blocks = new ArrayList<>();
    for (JsonNode part : found.read(context).path("contents")) {
      blocks.add(new Content(Json.object().put("type", "resource").set("resource", part)));
    }
    return blocks;
  }

  @Override
  public List<String> complete(String name, String prefix, Map<String, String> known) {
    Argument argument = arguments.get(name);
    return argument == null
        ? List.of()
        : argument.suggestions().stream()
            .filter(value -> value.regionMatches(true, 0, prefix, 0, prefix.length()))
            .toList();
  }
}
