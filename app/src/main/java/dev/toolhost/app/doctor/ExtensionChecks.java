package dev.toolhost.app.doctor;

import dev.toolhost.api.Listing;
import dev.toolhost.app.render.Counted;
import dev.toolhost.runtime.extension.Extensions;
import java.util.List;

/** Loads the trusted tools, resources, prompts and plugins. */
final class ExtensionChecks {
  private static final String AREA = "extensions";

  private ExtensionChecks() {}

  static void run(Extensions extensions, Report report) throws InterruptedException {
    Listing<?> tools = extensions.tools();
    Listing<?> resources = extensions.resources().resources();
    Listing<?> templates = extensions.resources().templates();
    Listing<?> prompts = extensions.prompts().prompts();
    report.ok(
        AREA,
        String.join(
            ", ",
            Counted.of(tools.items().size(), "tool"),
            Counted.of((long) resources.items().size() + templates.items().size(), "resource"),
            Counted.of(prompts.items().size(), "prompt")));
    for (Listing<?> listing : List.of(tools, resources, templates, prompts)) {
      listing
          .problems()
          .forEach(problem -> report.problem(AREA, problem, "Correct or remove that file."));
    }
  }
}
