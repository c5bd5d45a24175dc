package dev.toolhost.app.extension;

import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.extension.Declaration;
import dev.toolhost.runtime.extension.ResourceKind;
import dev.toolhost.tools.search.walk.Finding;
import dev.toolhost.tools.search.walk.FolderMemory;
import dev.toolhost.tools.search.walk.Scope;
import dev.toolhost.tools.search.walk.Walk;
import java.io.Reader;
import java.nio.file.Files;
import java.util.List;

/** A folder as an indented tree of the files that Glob would list there. */
final class DirectoryKind implements ResourceKind {
  @Override
  public String key() {
    return "directory";
  }

  @Override
  public List<String> options() {
    return List.of("depth", "exclude");
  }

  @Override
  public Reader reader(Declaration resource, List<String> variables) throws ToolException {
    int depth = resource.positive("depth", Integer.MAX_VALUE);
    List<String> globs = resource.texts("exclude").stream().map(glob -> "!" + glob).toList();
    return (folder, values, context) -> {
      if (!Files.isDirectory(folder)) {
        throw new ToolException("Cannot list " + folder + ": it is not a folder.");
      }
      Tree tree = new Tree(folder, depth, context.session().workingDirectory());
      new Walk(
              context,
              new FolderMemory(),
              new Scope(context, folder.toString(), globs, List.of()),
              false)
          .run(
              () -> (file, findings) -> findings.add(new Finding.Row(file.label(), false)),
              tree::add);
      return Json.object().put("mimeType", "text/plain").put("text", tree.text());
    };
  }
}
