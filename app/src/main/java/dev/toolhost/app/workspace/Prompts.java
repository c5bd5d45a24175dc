package dev.toolhost.app.workspace;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Listing;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.PromptSource.Prompt;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.call.LiveConfiguration;
import dev.toolhost.runtime.call.ToolLookup;
import dev.toolhost.runtime.permission.Policy;
import dev.toolhost.runtime.registry.NearMiss;
import dev.toolhost.runtime.settings.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The prompts of every source, as one collection. */
public final class Prompts {
  private final List<PromptSource> sources;
  private final LiveConfiguration configuration;

  Prompts(List<PromptSource> sources, LiveConfiguration configuration) {
    this.sources = sources;
    this.configuration = configuration;
  }

  /** Every prompt that no rule denies outright. */
  public Listing<Prompt> list() throws ToolException, InterruptedException {
    Policy policy = configuration.current().policy();
    List<Prompt> prompts = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (PromptSource source : sources) {
      Listing<Prompt> listing = source.prompts();
      prompts.addAll(listing.items());
      problems.addAll(listing.problems());
    }
    prompts.removeIf(prompt -> isHidden(prompt, policy));
    return new Listing<>(prompts, problems);
  }

  public Prompt find(String name) throws ToolException, InterruptedException {
    Settings settings = configuration.current().settings();
    for (PromptSource source : sources) {
      Optional<Prompt> found = source.findPrompt(name);
      if (found.isPresent()) {
        return found.get();
      }
    }
    ToolLookup.refuseIfAwaitingTrust(name, settings);
    List<String> names = list().items().stream().map(Prompts::nameOf).toList();
    throw new ToolException(
        ErrorKind.UNKNOWN_TOOL,
        "There is no prompt named \""
            + name
            + "\"."
            + NearMiss.hint(name, names)
            + " List them with: toolhost prompts list");
  }

  /** Suggests values for a prompt's argument, unless a rule denies the prompt outright. */
  public List<String> complete(
      String name, String argument, String prefix, Map<String, String> known)
      throws ToolException, InterruptedException {
    Prompt prompt = find(name);
    return isHidden(prompt, configuration.current().policy())
        ? List.of()
        : prompt.complete(argument, prefix, known);
  }

  private static boolean isHidden(Prompt prompt, Policy policy) {
    return policy.hides(nameOf(prompt), prompt.origin().orElse(null));
  }

  public static String nameOf(Prompt prompt) {
    return prompt.definition().path("name").asText();
  }
}
