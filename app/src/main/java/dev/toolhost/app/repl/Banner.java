package dev.toolhost.app.repl;

import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Version;
import dev.toolhost.app.dialog.TrustOffer;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Counted;
import dev.toolhost.app.render.Palette;
import dev.toolhost.app.render.Width;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.settings.ServerEntry;
import dev.toolhost.runtime.settings.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What the REPL says first: what is loaded, what waits for trust, and what to try. */
record Banner(ToolHost host, Screen screen) {
  String text() {
    Settings settings = host.configuration().last().settings();
    Palette palette = screen.palette();
    List<String> loaded = new ArrayList<>();
    loaded.add(
        Counted.of(
            host.knownToolNames().stream()
                .filter(name -> !name.startsWith(McpOrigin.PREFIX))
                .count(),
            "tool"));
    List<String> servers =
        settings.servers().stream()
            .filter(server -> !server.isDisabled())
            .map(ServerEntry::name)
            .toList();
    loaded.add(
        servers.isEmpty()
            ? "no MCP servers"
            : Counted.of(servers.size(), "MCP server") + " (" + String.join(", ", servers) + ")");
    loaded.add(Counted.of(settings.rules().size(), "rule"));
    loaded.add("mode " + settings.mode().key());
    String home = settings.environment().getOrDefault("HOME", "");
    Path root = settings.projectRoot();
    String place =
        home.length() > 1 && root.startsWith(home)
            ? Path.of("~").resolve(Path.of(home).relativize(root)).toString()
            : root.toString();
    String text =
        palette.bold("toolhost " + Version.current())
            + " in "
            + ControlCharacters.oneLine(place)
            + "\n"
            + wrapped(ControlCharacters.oneLine(String.join(" · ", loaded)))
            + "\n"
            + palette.dim(
                wrapped("Try Glob '*' or !ls or /tools. Tab completes, and /help lists the rest."))
            + "\n";
    if (settings.trust().isTrusted()) {
      return text;
    }
    screen.dropNotice("run: toolhost trust");
    return text
        + "\n"
        + new TrustOffer(host, screen.keyboard(), palette)
            .describe(settings)
            .note("Until you /trust them, only their deny and ask rules apply.")
            .text();
  }

  private String wrapped(String line) {
    return String.join("\n", Width.wrap(line, screen.keyboard().size().columns() - 1));
  }
}
