package dev.toolhost.runtime.extension;

import dev.toolhost.api.Listing;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.call.LiveConfiguration;
import java.util.Objects;
import java.util.Optional;

/** The prompts in {@code prompts/*.yaml}, and then those of plugins. */
final class ExtensionPrompts implements PromptSource {
  private final Shelf<Prompt> shelf;
  private final Plugins plugins;

  ExtensionPrompts(
      LiveConfiguration configuration, Names names, Plugins plugins, ResourceSource resources) {
    this.shelf =
        new Shelf<>(
            configuration,
            "prompts",
            "name",
            (prompt, folder) -> new DeclaredPrompt(prompt, names, resources));
    this.plugins = plugins;
  }

  @Override
  public Listing<Prompt> prompts() throws InterruptedException {
    return plugins.extend(shelf.list(), PromptSource.class, ExtensionPrompts::definedPrompts);
  }

  /** Asks for each definition here, where a plugin's fault is caught, before a listing does. */
  private static Listing<Prompt> definedPrompts(PromptSource source) throws InterruptedException {
    Listing<Prompt> listing = source.prompts();
    listing
        .items()
        .forEach(prompt -> Objects.requireNonNull(prompt.definition(), "definition() is null"));
    return listing;
  }

  @Override
  public Optional<Prompt> findPrompt(String name) throws ToolException, InterruptedException {
    if (name.startsWith(McpOrigin.PREFIX)) {
      return Optional.empty();
    }
    Optional<Prompt> prompt = shelf.find(name, name::equals);
    if (prompt.isEmpty()) {
      prompt = plugins.first(PromptSource.class, source -> source.findPrompt(name));
    }
    if (prompt.isEmpty()) {
      shelf.refuseIfWaiting(name, name::equals);
    }
    return prompt;
  }
}
