package dev.toolhost.app.command;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.cli.CommandContext;
import dev.toolhost.app.cli.Options;
import dev.toolhost.app.cli.Subcommand;
import dev.toolhost.app.cli.Syntax;
import dev.toolhost.runtime.permission.Verdict;
import dev.toolhost.runtime.settings.PermissionMode;
import java.util.Locale;

/** Shows the verdict that a call would get. */
public final class ExplainCommand implements Subcommand {
  @Override
  public String name() {
    return "explain";
  }

  @Override
  public void define(Syntax syntax) {
    CallSyntax.define(syntax)
        .about("Show whether a call would be allowed, and why. Runs nothing.")
        .examples("toolhost explain --tool Bash command='git status && make'");
  }

  @Override
  public int run(Options options, CommandContext context)
      throws ToolException, InterruptedException {
    String tool = options.required("--tool");
    Verdict verdict = context.session().explain(CallSyntax.call(options, context));
    PermissionMode mode =
        context.host().configuration().last().policy().mode(context.session().grants());
    context.printer().answer(data(tool, verdict, mode), () -> text(verdict, mode));
    return 0;
  }

  private static ObjectNode data(String tool, Verdict verdict, PermissionMode mode) {
    ObjectNode data =
        Json.object()
            .put("tool", tool)
            .put("verdict", key(verdict.permission()))
            .put("reason", verdict.reason())
            .put("mode", mode.key());
    if (verdict.rule() != null) {
      data.put("rule", verdict.rule());
    }
    if (verdict.source() != null) {
      data.put("source", verdict.source());
    }
    for (Verdict.Part part : verdict.parts()) {
      data.withArrayProperty("parts")
          .addObject()
          .put("subject", part.subject())
          .put("verdict", key(part.permission()))
          .put("reason", part.reason());
    }
    verdict.suggestedRules().forEach(rule -> data.withArrayProperty("suggestedRules").add(rule));
    return data;
  }

  private static String text(Verdict verdict, PermissionMode mode) {
    StringBuilder text =
        new StringBuilder(key(verdict.permission()) + ": " + verdict.reason() + "\n");
    if (verdict.parts().size() > 1) {
      for (Verdict.Part part : verdict.parts()) {
        String key = key(part.permission());
        text.append("  ")
            .append(key)
            .append(" ".repeat(7 - key.length()))
            .append(part.subject())
            .append('\n');
        text.append(" ".repeat(9)).append(part.reason()).append('\n');
      }
    }
    if (verdict.permission() == Permission.ASK && mode == PermissionMode.DONT_ASK) {
      text.append("Mode dontAsk does not ask, so the call would fail.\n");
    }
    if (verdict.permission() == Permission.ASK && !verdict.suggestedRules().isEmpty()) {
      text.append("Rules that would allow it: ")
          .append(String.join(", ", verdict.suggestedRules()));
    }
    return text.toString();
  }

  private static String key(Permission permission) {
    return permission.name().toLowerCase(Locale.ROOT);
  }
}
