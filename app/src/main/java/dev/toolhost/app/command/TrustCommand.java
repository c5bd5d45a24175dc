package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.runtime.file.SafeFiles;
import dev.toolhost.runtime.settings.ProjectTrust;
import dev.toolhost.runtime.settings.Settings;

/** Trusts the project's settings and extensions as they now stand. */
public final class TrustCommand implements Subcommand {
  @Override
  public String name() {
    return "trust";
  }

  @Override
  public void define(Syntax syntax) {
    syntax
        .about(
            "Trust this project's settings and extensions.",
            "Trust covers their present content. After a change, trust them again.")
        .flag("--dry-run", "Only show what would be trusted.")
        .examples("toolhost trust --dry-run", "toolhost trust");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    Settings settings = Settings.load(context.hostBuilder().request());
    ProjectTrust trust = settings.trust();
    boolean granting = !options.has("--dry-run");
    if (granting) {
      trust.grant(new SafeFiles(settings.request().home()));
    }
    boolean trusted = granting || trust.isTrusted();
    ObjectNode data =
        Json.object().put("project", settings.projectRoot().toString()).put("trusted", trusted);
    StringBuilder text =
        new StringBuilder(trusted ? "Trusted " : "Not trusted: ").append(settings.projectRoot());
    ArrayNode covered = data.putArray("covers");
    for (String line : trust.summary()) {
      covered.add(line);
      text.append("\n  ").append(line);
    }
    context
        .printer()
        .answer(
            data,
            () ->
                covered.isEmpty()
                    ? text + "\n  It has no settings that need trust."
                    : text.toString());
    return 0;
  }
}
