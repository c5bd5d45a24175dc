package dev.toolhost.runtime.hook;

import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.permission.Subject;
import dev.toolhost.runtime.settings.Section;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.Source;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The hooks of one {@link Settings}, highest rank first. Immutable. {@link HookSession} runs them.
 */
public final class Hooks {
  private final Settings settings;
  private final Policy policy;
  private final List<Hook> hooks = new ArrayList<>();
  private final List<String> warnings = new ArrayList<>();

  /**
   * One hook, for a listing.
   *
   * @param command without secrets
   * @param problem why it could not start, where that can be told without running it
   */
  public record Description(
      String event, String matcher, String command, Source source, @Nullable String problem) {}

  /**
   * A name or pattern in a matcher.
   *
   * @param hook starts a sentence about the hook that has it
   */
  public record Matcher(String text, String hook) {}

  public Hooks(Settings settings, Policy policy) {
    this.settings = settings;
    this.policy = policy;
    List<Section> switches = settings.sections("disableAllHooks");
    if (switches.isEmpty() || !switches.get(0).value().asBoolean()) {
      for (Section section : settings.sections("hooks")) {
        new HookReader(section, hooks, warnings).read();
      }
    }
  }

  /** Entries that are ignored, or probably a mistake. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** Runs nothing. */
  public List<Description> describe() {
    List<Description> all = new ArrayList<>();
    for (Hook hook : hooks) {
      String command =
          hook.command()
              + (hook.arguments() == null ? "" : " " + String.join(" ", hook.arguments()));
      all.add(
          new Description(
              hook.event().key(),
              hook.matcher().toString(),
              settings.secrets().scrub(command),
              hook.source(),
              HookCommand.problem(hook, settings)));
    }
    return all;
  }

  /** The parts of matchers that fit none of these tools, and that no warning names. */
  public List<Matcher> unmatched(List<Subject> tools) {
    List<Matcher> unmatched = new ArrayList<>();
    for (Hook hook : hooks) {
      if (!hook.event().concernsACall()) {
        continue;
      }
      for (NameMatcher part : hook.matcher().alternatives()) {
        if (part.bareServer() == null
            && tools.stream().noneMatch(tool -> part.matches(tool.tool(), tool.origin()))) {
          unmatched.add(new Matcher(part.toString(), hook.label()));
        }
      }
    }
    return unmatched;
  }

  Settings settings() {
    return settings;
  }

  /**
   * For a session's events the name is the reason, such as {@code startup}, and there is no call.
   */
  List<Hook> matching(Event event, String name, @Nullable Subject call) {
    if (hooks.isEmpty()) {
      return List.of();
    }
    Map<List<String>, Hook> distinct = new LinkedHashMap<>();
    for (Hook hook : hooks) {
      if (hook.event() == event
          && hook.matcher().matches(name, call == null ? null : call.origin())
          && meetsCondition(hook, call)) {
        distinct.putIfAbsent(hook.identity(), hook);
      }
    }
    return List.copyOf(distinct.values());
  }

  private boolean meetsCondition(Hook hook, @Nullable Subject call) {
    String condition = hook.condition();
    try {
      return condition == null || (call != null && policy.matches(condition, hook.source(), call));
    } catch (ToolException unreadable) {
      return true;
    }
  }
}
