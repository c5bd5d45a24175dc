package dev.toolhost.runtime.extension;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ProcessStarter;
import dev.toolhost.api.SessionState;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.call.LiveConfiguration;
import dev.toolhost.runtime.settings.Documents;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A tool that a YAML file describes: one program, started without a shell. */
final class CommandTool implements Tool<JsonNode, ToolResult> {
  private static final List<String> KEYS =
      List.of(
          "name",
          "title",
          "description",
          "parameters",
          "command",
          "allowDash",
          "reads",
          "writes",
          "stdin",
          "directory",
          "permission",
          "enabledWhen",
          "maxResultSizeChars",
          "timeout",
          "annotations");
  private static final String TOOL_DIR = "${TOOL_DIR}";
  private static final String PROJECT_DIR = "${PROJECT_DIR}";

  private final LiveConfiguration configuration;
  private final Path file;
  private final Folder folder;
  private final String name;
  private final String description;
  private final ObjectNode parameters;
  private final ObjectNode metadata;
  private final Arguments arguments;
  private final List<String> reads;
  private final List<String> writes;
  private final boolean sendsJson;
  private final @Nullable String directory;
  private final Permission permission;
  private final Condition condition;
  private final int sizeLimit;
  private final @Nullable Duration timeout;

  CommandTool(Declaration tool, Folder folder, Names names, LiveConfiguration configuration)
      throws ToolException {
    tool.allowOnly(KEYS);
    this.configuration = configuration;
    this.folder = folder;
    file = tool.file();
    name = names.require(tool.name());
    description = tool.required("description").strip();
    parameters = ParameterSchema.read(tool);
    metadata = readMetadata(tool);
    arguments = new Arguments(tool, parameters);
    reads = arguments.parametersIn(tool, "reads");
    writes = arguments.parametersIn(tool, "writes");
    sendsJson =
        tool.has("stdin")
            ? tool.choice("stdin", "json", "none").equals("json")
            : !arguments.carriesEverything();
    directory = tool.text("directory");
    permission =
        Permission.valueOf(
            tool.choice("permission", "ask", "allow", "deny").toUpperCase(Locale.ROOT));
    condition = Condition.read(tool);
    sizeLimit = tool.positive("maxResultSizeChars", Tool.super.maxResultSizeChars());
    timeout = tool.has("timeout") ? duration(tool.required("timeout")) : null;
  }

  private static ObjectNode readMetadata(Declaration tool) throws ToolException {
    ObjectNode metadata = tool.copyTexts(Json.object(), "title");
    Declaration given = tool.mapping("annotations");
    List<String> known = new ArrayList<>(List.of("title"));
    ObjectNode annotations = given.copyTexts(Json.object(), "title");
    for (String hint : List.of("readOnly", "destructive", "idempotent", "openWorld")) {
      for (String key : List.of(hint, hint + "Hint")) {
        known.add(key);
        if (given.has(key)) {
          annotations.put(hint + "Hint", given.flag(key));
        }
      }
    }
    given.allowOnly(known);
    return annotations.isEmpty() ? metadata : metadata.set("annotations", annotations);
  }

  private static Duration duration(String written) throws ToolException {
    String text = written.replace(" ", "");
    String fault = "timeout takes a duration such as 500ms, 30s or 5m; not \"" + written + "\".";
    try {
      Duration duration =
          text.endsWith("ms")
              ? Duration.parse("PT" + text.replace("ms", "s")).dividedBy(1000)
              : Duration.parse(
                  "PT" + text + (Character.isDigit(text.charAt(text.length() - 1)) ? "s" : ""));
      if (duration.isNegative() || duration.isZero()) {
        throw Declaration.fault(fault);
      }
      return duration;
    } catch (DateTimeParseException e) {
      throw new ToolException(ErrorKind.SETTINGS, fault, e);
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public Class<JsonNode> inputType() {
    return JsonNode.class;
  }

  @Override
  public JsonNode parameters() {
    return parameters;
  }

  @Override
  public ObjectNode metadata() {
    return metadata;
  }

  @Override
  public Permission checkPermissions(JsonNode input) {
    return permission;
  }

  @Override
  public String denialReason(JsonNode input) {
    return name + " has permission: deny in " + file + ".";
  }

  @Override
  public boolean isEnabled() {
    return condition.unmet(configuration.last().settings()) == null;
  }

  void requireEnabled() throws ToolException {
    String missing = condition.unmet(configuration.last().settings());
    if (missing != null) {
      throw new ToolException(
          ErrorKind.DISABLED,
          name + " is disabled here: it needs " + missing + ". See " + file + ".");
    }
  }

  @Override
  public int maxResultSizeChars() {
    return sizeLimit;
  }

  @Override
  public Duration timeout(JsonNode input) {
    return timeout == null ? Tool.super.timeout(input) : timeout;
  }

  /** A program could do anything, whichever files its parameters name. */
  @Override
  public List<Access> accesses(JsonNode input, ToolContext context) {
    List<Access> accesses = new ArrayList<>(List.of(Access.unknown()));
    ObjectNode values = values(input, context);
    reads.forEach(
        key -> paths(values.path(key), context).forEach(path -> accesses.add(Access.read(path))));
    writes.forEach(
        key -> paths(values.path(key), context).forEach(path -> accesses.add(Access.write(path))));
    return accesses;
  }

  @Override
  public Optional<String> preview(JsonNode input, ToolContext context) throws ToolException {
    ArrayNode words = Json.array();
    command(values(input, context), context).forEach(words::add);
    return Optional.of("Runs " + Json.text(words));
  }

  @Override
  public ToolResult execute(JsonNode input, ToolContext context)
      throws ToolException, InterruptedException {
    SessionState session = context.session();
    ObjectNode values = values(input, context);
    Path start =
        directory == null
            ? session.workingDirectory()
            : session.projectRoot().resolve(expand(directory, session));
    ProcessStarter.Spec spec =
        new ProcessStarter.Spec(command(values, context), start, session.environment(), true);
    return ProgramRun.run(spec, sendsJson ? Json.text(values) + "\n" : "", context);
  }

  /**
   * The input with its defaults, and with paths made absolute so that what was judged is opened.
   */
  private ObjectNode values(JsonNode input, ToolContext context) {
    ObjectNode values = Json.object();
    input.properties().forEach(given -> values.set(given.getKey(), given.getValue()));
    for (Map.Entry<String, JsonNode> parameter : parameters.path("properties").properties()) {
      String key = parameter.getKey();
      if (parameter.getValue().has("default")) {
        values.putIfAbsent(key, parameter.getValue().get("default"));
      }
      if (values.hasNonNull(key) && (reads.contains(key) || writes.contains(key))) {
        ArrayNode absolute = Json.array();
        paths(values.path(key), context).forEach(path -> absolute.add(path.toString()));
        values.set(key, values.path(key).isArray() ? absolute : absolute.get(0));
      }
    }
    return values;
  }

  private static List<Path> paths(JsonNode value, ToolContext context) {
    List<Path> paths = new ArrayList<>();
    for (JsonNode item : Documents.items(value)) {
      paths.add(context.resolve(item.asText()));
    }
    return paths;
  }

  private List<String> command(JsonNode values, ToolContext context) throws ToolException {
    List<String> command = arguments.fill(values, literal -> expand(literal, context.session()));
    String program = command.get(0);
    if (program.contains("/")) {
      // Not from the working directory, where a cd could put another program of that name.
      command.set(
          0,
          (program.startsWith("~/") ? context.resolve(program) : folder.base().resolve(program))
              .toString());
    }
    return command;
  }

  private String expand(String literal, SessionState session) {
    if (literal.startsWith(TOOL_DIR)) {
      return file.getParent() + literal.substring(TOOL_DIR.length());
    }
    return literal.startsWith(PROJECT_DIR)
        ? session.projectRoot() + literal.substring(PROJECT_DIR.length())
        : literal;
  }
}
