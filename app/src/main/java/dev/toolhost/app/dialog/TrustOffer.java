package dev.toolhost.app.dialog;

import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.render.Palette;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.settings.Settings;
import java.util.Optional;

/** Shows what an untrusted project would turn on, and lets the person trust exactly that. */
public record TrustOffer(ToolHost host, Keyboard keyboard, Palette palette) {
  /** True if the project was untrusted and now is trusted. */
  public boolean make() throws ToolException, InterruptedException {
    Settings settings = host.settings();
    if (!keyboard.isPresent() || settings.trust().isTrusted()) {
      return false;
    }
    Card card = describe(settings).option('y', "yes, as they now stand").option('n', "no");
    if (!card.choose(keyboard, "Trust them?").equals(Optional.of('y'))) {
      return false;
    }
    settings.trust().grant(host.files());
    host.configuration().reload();
    return true;
  }

  public Card describe(Settings settings) {
    return new Card(keyboard.size(), palette)
        .heading("The settings of " + settings.projectRoot() + " are not trusted")
        .note("Trusting them lets these run and apply, with your rights:")
        .quote(String.join("\n", settings.trust().summary()));
  }
}
