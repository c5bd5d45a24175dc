package dev.toolhost.runtime.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.runtime.settings.RuleText;
import dev.toolhost.runtime.settings.Section;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What {@code sandbox} values ask for. Lists add up, and for a switch the highest rank wins. It
 * does not change once a factory method has returned it.
 */
final class Profile {
  /** Claude Code's keys that only loosen a sandbox, so that ignoring them is safe. */
  private static final Set<String> LOOSENING =
      Set.of(
          "excludedCommands",
          "allowUnsandboxedCommands",
          "enableWeakerNestedSandbox",
          "enableWeakerNetworkIsolation",
          "network.allowUnixSockets",
          "network.allowLocalBinding",
          "network.allowMachLookup");

  private static final Set<String> GROUPS = Set.of("filesystem", "network", "credentials");

  final List<Path> allowWrite = new ArrayList<>();
  final List<Path> denyWrite = new ArrayList<>();
  final List<Path> allowRead = new ArrayList<>();
  final List<Path> denyRead = new ArrayList<>();
  final Set<String> hiddenVariables = new HashSet<>();

  /** While there are any, nothing is started. */
  final List<String> problems = new ArrayList<>();

  /** Where the user can change it. */
  String place = "your settings";

  boolean enabled;
  boolean autoAllow;
  boolean network;
  boolean unixSockets;
  @Nullable Path bwrap;

  private final Settings settings;
  private final Map<String, Boolean> switches = new HashMap<>();
  private final List<String> notices = new ArrayList<>();

  /** Settings that allow some of the network and not the rest, which would take a proxy. */
  private final List<String> networkFilters = new ArrayList<>();

  /** One key's value, and where it was written. */
  private record Field(String key, JsonNode value, String place, Path base) {
    String name() {
      return (key.isEmpty() ? "sandbox" : "sandbox." + key) + " in " + place;
    }

    Field with(JsonNode part) {
      return new Field(key, part, place, base);
    }
  }

  private Profile(Settings settings) {
    this.settings = settings;
  }

  static Profile forCommands(Settings settings) {
    Profile profile = new Profile(settings);
    List<Section> sections = settings.sections("sandbox");
    for (Section section : sections) {
      profile.readGroup(
          new Field("", section.value(), section.source().label(), section.source().base()));
    }
    for (RuleText rule : settings.rules()) {
      if (rule.effect() == Permission.DENY
          && rule.text().startsWith("WebFetch(")
          && profile.isOn("network.enabled")) {
        profile.networkFilters.add("The deny rule " + rule.text());
      }
    }
    // A value that cannot be read may be a slip of the pen for switching the sandbox on.
    profile.settle(!profile.problems.isEmpty());
    return profile;
  }

  /** A server gets the restrictions that commands get, but none of their allowances. */
  static Profile forServer(
      String name, @Nullable JsonNode value, Settings settings, Profile commands) {
    Profile profile = new Profile(settings);
    if (value != null && !value.isNull() && !value.isMissingNode()) {
      profile.place = "the entry of server \"" + name + "\"";
      profile.readGroup(new Field("", value, profile.place, settings.projectRoot()));
      profile.denyRead.addAll(commands.denyRead);
      profile.denyWrite.addAll(commands.denyWrite);
      profile.problems.addAll(commands.problems);
      profile.bwrap = profile.bwrap == null ? commands.bwrap : profile.bwrap;
      profile.settle(true);
    }
    return profile;
  }

  List<String> warnings() {
    List<String> warnings = new ArrayList<>();
    if (enabled) {
      problems.forEach(
          problem -> warnings.add(problem + ". Until it is fixed, nothing runs in that sandbox."));
      warnings.addAll(notices);
    }
    return warnings;
  }

  private void settle(boolean enabledByDefault) {
    enabled = switches.getOrDefault("enabled", enabledByDefault);
    autoAllow = isOn("autoAllowBashIfSandboxed");
    unixSockets = isOn("network.allowAllUnixSockets");
    network = isOn("network.enabled") && networkFilters.isEmpty();
    for (String filter : networkFilters) {
      notices.add(
          filter
              + " cannot be enforced, since the sandbox has either the whole network or none. It has none.");
    }
  }

  private boolean isOn(String key) {
    return switches.getOrDefault(key, false);
  }

  private void readGroup(Field group) {
    String prefix = group.key().isEmpty() ? "" : group.key() + ".";
    if (group.value().isBoolean()) {
      read(new Field(prefix + "enabled", group.value(), group.place(), group.base()));
    } else if (!group.value().isObject()) {
      problems.add(group.name() + " must be an object");
    }
    for (Map.Entry<String, JsonNode> entry : group.value().properties()) {
      if (!entry.getValue().isNull()) {
        read(new Field(prefix + entry.getKey(), entry.getValue(), group.place(), group.base()));
      }
    }
  }

  private void read(Field field) {
    switch (field.key()) {
      case "enabled",
          "autoAllowBashIfSandboxed",
          "network.enabled",
          "network.allowAllUnixSockets" ->
          readSwitch(field);
      case "filesystem.allowWrite" -> readPaths(field, allowWrite, false);
      case "filesystem.allowRead" -> readPaths(field, allowRead, false);
      case "filesystem.denyWrite" -> readPaths(field, denyWrite, true);
      case "filesystem.denyRead" -> readPaths(field, denyRead, true);
      case "credentials.files" -> readPaths(field.with(column(field, "path")), denyRead, true);
      case "credentials.envVars" ->
          hiddenVariables.addAll(texts(field.with(column(field, "name"))));
      case "network.allowedDomains", "network.deniedDomains" -> readDomains(field);
      case "network.httpProxyPort", "network.socksProxyPort" -> networkFilters.add(field.name());
      case "bwrapPath" -> readProgram(field);
      case "failIfUnavailable", "ignoreViolations" -> {
        // Failing is the only behaviour, and violations are not reported.
      }
      default -> readOther(field);
    }
  }

  private void readOther(Field field) {
    if (GROUPS.contains(field.key())) {
      readGroup(field);
    } else if (!LOOSENING.contains(field.key())) {
      problems.add(
          field.name() + " is not a setting that toolhost can enforce; correct or remove it");
    } else if (field.value().asBoolean() || !field.value().isEmpty()) {
      notices.add(field.name() + " is ignored, so the sandbox is tighter than it asks.");
    }
  }

  private void readSwitch(Field field) {
    if (!field.value().isBoolean()) {
      problems.add(field.name() + " must be true or false");
    }
    switches.putIfAbsent(field.key(), !field.value().isBoolean() || field.value().booleanValue());
  }

  private void readDomains(Field field) {
    List<String> domains = texts(field);
    if (field.key().equals("network.allowedDomains") && domains.contains("*")) {
      switches.putIfAbsent("network.enabled", true);
    } else if (!domains.isEmpty()) {
      networkFilters.add(field.name());
    }
  }

  private void readProgram(Field field) {
    List<Path> named = new ArrayList<>();
    readPaths(field.with(Json.array().add(field.value())), named, false);
    if (bwrap == null && !named.isEmpty()) {
      bwrap = named.get(0);
    }
  }

  private void readPaths(Field field, List<Path> into, boolean restricts) {
    for (String text : texts(field)) {
      String path = text.endsWith("/**") ? text.substring(0, text.length() - 2) : text;
      if (path.isEmpty() || path.codePoints().anyMatch(Profile::isNotPlain)) {
        problems.add(
            field.name()
                + " takes plain paths, not "
                + Json.text(TextNode.valueOf(text))
                + "; write ~/ for the home folder, and a Read or Edit deny rule for a pattern");
        continue;
      }
      into.add(settings.request().resolve(field.base(), path));
      if (restricts) {
        // In a file outside the project a relative path can be read two ways; a deny covers both.
        into.add(settings.request().resolve(settings.projectRoot(), path));
      }
    }
  }

  private static boolean isNotPlain(int character) {
    return "*?$\0".indexOf(character) >= 0 || Character.getType(character) == Character.SURROGATE;
  }

  private List<String> texts(Field field) {
    List<String> texts = new ArrayList<>();
    for (JsonNode item : field.value()) {
      if (item.isTextual()) {
        texts.add(item.textValue());
      }
    }
    if (!field.value().isArray() || texts.size() != field.value().size()) {
      problems.add(field.name() + " must be a list of strings");
    }
    return texts;
  }

  /** One key of each object in a list. */
  private static JsonNode column(Field field, String key) {
    if (!field.value().isArray()) {
      return field.value();
    }
    ArrayNode column = Json.array();
    field.value().forEach(item -> column.add(item.isObject() ? item.path(key) : item));
    return column;
  }
}
