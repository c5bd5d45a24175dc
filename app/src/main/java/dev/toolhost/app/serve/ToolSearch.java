package dev.toolhost.app.serve;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.mcp.protocol.ToolJson;
import dev.toolhost.runtime.ToolHost;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The lazy list's way to find tools. */
record ToolSearch(ToolHost host) implements Tool<ToolSearch.Input, ObjectNode> {
  static final String NAME = "ToolSearch";
  private static final int DEFAULT_LIMIT = 5;
  private static final int MAX_NAMES = 200;

  /** What to look for. */
  public record Input(
      @JsonPropertyDescription("Keywords, or a tool's name. Leave it out to list names.")
          @Nullable String query,
      @JsonPropertyDescription("How many definitions to return. Default: 5.")
          @Bounds(min = 1, max = 50)
          @Nullable Integer limit) {}

  private record Match(Tool<?, ?> tool, int score) {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public String description() {
    return "Finds tools (files, search, shell, databases, the web and every connected MCP server) and returns"
        + " their definitions, best match first. Run one with CallTool.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.READ_ONLY, Hint.IDEMPOTENT);
  }

  @Override
  public Permission checkPermissions(Input input) {
    return Permission.ALLOW;
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of();
  }

  @Override
  public ObjectNode execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    List<String> words =
        Stream.of(fold(Objects.requireNonNullElse(input.query(), "")).split("[\\s,]+", -1))
            .filter(word -> !word.isEmpty())
            .toList();
    Listing<Tool<?, ?>> all = host.tools();
    List<Match> matches =
        all.items().stream()
            .map(tool -> new Match(tool, score(tool, words)))
            .filter(match -> words.isEmpty() || match.score() > 0)
            .sorted(Comparator.comparingInt(Match::score).reversed())
            .toList();
    int whole = words.isEmpty() ? 0 : Objects.requireNonNullElse(input.limit(), DEFAULT_LIMIT);
    ObjectNode found = Json.object().put("matches", matches.size());
    ArrayNode definitions = found.putArray("tools");
    matches.stream()
        .limit(whole)
        .forEach(match -> definitions.add(ToolJson.definition(match.tool())));
    matches.stream()
        .skip(whole)
        .limit(MAX_NAMES)
        .forEach(match -> found.withArrayProperty("otherNames").add(match.tool().name()));
    if (matches.size() > whole + MAX_NAMES) {
      found.put(
          "note", (matches.size() - whole - MAX_NAMES) + " more are not shown. Narrow the query.");
    }
    all.problems().forEach(problem -> found.withArrayProperty("problems").add(problem));
    return found;
  }

  private static int score(Tool<?, ?> tool, List<String> words) {
    String name = fold(tool.name());
    String description = fold(tool.description());
    int score = 0;
    for (String word : words) {
      score +=
          (name.equals(word) ? 6 : 0)
              + (name.contains(word) ? 4 : 0)
              + (description.contains(word) ? 2 : 0);
    }
    return score;
  }

  private static String fold(String text) {
    return text.toLowerCase(Locale.ROOT).replace('-', '_');
  }
}
