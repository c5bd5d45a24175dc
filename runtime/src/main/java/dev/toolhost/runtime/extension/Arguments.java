package dev.toolhost.runtime.extension;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.registry.NearMiss;
import dev.toolhost.runtime.registry.SchemaView;
import dev.toolhost.runtime.settings.Documents;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A YAML tool's {@code command}. A value only ever fills a whole argument, so nothing in it is
 * syntax, and it is refused where the program could take it for an option.
 */
final class Arguments {
  private static final Pattern OPTION_WITH_VALUE = Pattern.compile("--[A-Za-z0-9][\\w.-]*=");
  private static final int MOST_PLAIN_ZEROS = 100;

  /**
   * One argument: its text, followed by a parameter's value if it names one.
   *
   * @param takesDash whether that value may start with a dash
   */
  private record Word(String text, @Nullable String parameter, boolean takesDash) {}

  /** Words that are left out together if a value is missing, or the condition is not met. */
  private record Group(@Nullable String condition, List<Word> words) {
    boolean mayBeLeftOut() {
      return condition != null || words.stream().anyMatch(word -> word.parameter() != null);
    }
  }

  private final SchemaView schema;
  private final List<String> dashAllowed;
  private final List<Group> groups = new ArrayList<>();
  private final Set<String> used = new HashSet<>();
  private boolean optionsEnded;
  private ShellOptions shell = ShellOptions.NONE;

  Arguments(Declaration tool, JsonNode parameters) throws ToolException {
    schema = SchemaView.of(parameters);
    dashAllowed = parametersIn(tool, "allowDash");
    JsonNode command = tool.json().path("command");
    if (!command.isArray()
        || !command.path(0).isValueNode()
        || command.path(0).asText().isEmpty()) {
      throw Declaration.fault(
          "command must be a list of a program and its arguments, such as [wc, -l, --, \"{{file}}\"].");
    }
    for (int i = 0; i < command.size(); i++) {
      boolean endedBefore = optionsEnded;
      ShellOptions shellBefore = shell;
      Group group = group(tool, command.get(i));
      groups.add(group);
      // A -- that may be left out protects nothing after its group.
      optionsEnded = command.get(i).isValueNode() ? optionsEnded : endedBefore;
      if (shellBefore.scriptIsNext() && group.mayBeLeftOut()) {
        // Without this script, the next argument would be run in its place.
        shell = shellBefore;
      }
      if (command.get(i).isValueNode() && i > 0 && i < command.size() - 1) {
        refuseShift(command.get(i - 1).asText(), group.words().get(0), parameters);
      }
    }
    if (groups.get(0).words().get(0).parameter() != null) {
      throw Declaration.fault("The program cannot be a placeholder. Name it.");
    }
  }

  /** The key's list, each of which must be a parameter. */
  List<String> parametersIn(Declaration tool, String key) throws ToolException {
    List<String> names = tool.texts(key);
    for (String name : names) {
      requireParameter(name);
    }
    return names;
  }

  /** Whether every parameter's value reaches the program through its arguments. */
  boolean carriesEverything() {
    return used.containsAll(schema.propertyNames());
  }

  private Group group(Declaration tool, JsonNode item) throws ToolException {
    String condition = null;
    Declaration group = new Declaration(tool.file(), Json.object().set("command", item));
    if (item instanceof ObjectNode mapping) {
      group = new Declaration(tool.file(), mapping);
      group.allowOnly(List.of("if", "then"));
      condition = requireParameter(group.required("if"));
      used.add(condition);
    }
    List<Word> words = new ArrayList<>();
    for (String text : group.texts(condition == null ? "command" : "then")) {
      words.add(word(text));
    }
    if (words.isEmpty()) {
      throw Declaration.fault("An item of command is empty. Remove it, or put it in quotes.");
    }
    return new Group(condition, words);
  }

  private Word word(String written) throws ToolException {
    List<Template.Piece> pieces = Template.pieces(written);
    String text = pieces.get(0).text();
    if (pieces.size() == 1) {
      // After a script, -- is only $0: the programs that the script runs never see it.
      optionsEnded |= text.equals("--") && !shell.sawScriptOption();
      shell = shell.after(text);
      return new Word(text, null, true);
    }
    boolean isWhole =
        pieces.size() == 2
            && pieces.get(1).text().isEmpty()
            && (text.isEmpty() || OPTION_WITH_VALUE.matcher(text).matches());
    if (!isWhole || shell.scriptIsNext()) {
      throw Declaration.fault(
          "In \""
              + written
              + "\", a value would become "
              + (shell.scriptIsNext() ? "shell code" : "part of a longer argument")
              + ". A placeholder must be a whole argument, or follow --option=. For a script, write [sh, -c, 'echo \"$1\"', --, \"{{name}}\"].");
    }
    String parameter = requireParameter(pieces.get(0).tag());
    used.add(parameter);
    boolean takesDash = optionsEnded || !text.isEmpty() || dashAllowed.contains(parameter);
    return new Word(text, parameter, takesDash);
  }

  /** With an optional value missing, the argument after it would become the option's value. */
  private void refuseShift(String before, Word word, JsonNode parameters) throws ToolException {
    String name = word.parameter();
    if (name != null
        && word.text().isEmpty()
        && before.matches("--?[^-=][^=]*")
        && !schema.required().contains(name)
        && !parameters.path("properties").path(name).hasNonNull("default")) {
      throw Declaration.fault(
          "The parameter "
              + name
              + " is optional, so say what is left out without it: write ["
              + before
              + ", \"{{"
              + name
              + "}}\"] or [\"{{"
              + name
              + "}}\"] as one item of command. Or give it required: true.");
    }
  }

  private String requireParameter(String name) throws ToolException {
    if (!schema.propertyNames().contains(name)) {
      throw Declaration.fault(
          "\"" + name + "\" is not a parameter." + NearMiss.hint(name, schema.propertyNames()));
    }
    return name;
  }

  /**
   * The program and its arguments.
   *
   * @param literals applied to what the tool's author wrote, and never to a value
   */
  List<String> fill(JsonNode values, UnaryOperator<String> literals) throws ToolException {
    List<String> command = new ArrayList<>();
    for (Group group : groups) {
      for (Word word : applies(group, values) ? group.words() : List.<Word>of()) {
        if (word.parameter() == null) {
          command.add(literals.apply(word.text()));
          continue;
        }
        for (JsonNode item : Documents.items(values.path(word.parameter()))) {
          command.add(word.text() + spell(item, word));
        }
      }
    }
    return command;
  }

  private static boolean applies(Group group, JsonNode values) {
    for (Word word : group.words()) {
      if (word.parameter() != null && isAbsent(values.path(word.parameter()))) {
        return false;
      }
    }
    JsonNode condition = group.condition() == null ? null : values.path(group.condition());
    return condition == null
        || (condition.isBoolean() ? condition.asBoolean() : !isAbsent(condition));
  }

  /** Whether the tool's author named this very value in an enum. */
  private boolean isListed(JsonNode value, String parameter) {
    SchemaView property = schema.property(parameter);
    return property.choices().contains(value) || property.items().choices().contains(value);
  }

  private static boolean isAbsent(JsonNode value) {
    return value.isMissingNode() || value.isNull() || (value.isArray() && value.isEmpty());
  }

  private String spell(JsonNode value, Word word) throws ToolException {
    if (value.isNumber()) {
      BigDecimal number = value.decimalValue();
      return Math.abs((long) number.scale()) > MOST_PLAIN_ZEROS
          ? number.toString()
          : number.toPlainString();
    }
    String text = value.isTextual() ? value.asText() : Json.text(value);
    if (text.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(text)) {
      throw ToolException.invalidInput(
          word.parameter()
              + " holds a NUL or half of a surrogate pair, which an argument cannot carry.");
    }
    if (text.startsWith("-")
        && !word.takesDash()
        && !isListed(value, String.valueOf(word.parameter()))) {
      throw ToolException.invalidInput(
          word.parameter()
              + " starts with a dash, so the program would take it for an option. For a file, write ./"
              + " before it. The tool's author can allow it, with allowDash, or outside a script with -- before the placeholder.");
    }
    return text;
  }
}
