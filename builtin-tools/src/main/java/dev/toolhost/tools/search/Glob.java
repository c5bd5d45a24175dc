package dev.toolhost.tools.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.tools.search.walk.Finding;
import dev.toolhost.tools.search.walk.FolderMemory;
import dev.toolhost.tools.search.walk.Scope;
import dev.toolhost.tools.search.walk.Visitor;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Lists the files whose paths match a glob. */
public final class Glob extends SearchTool<Glob.Input> {
  private static final int DEFAULT_LIMIT = 100;

  public record Input(
      @Bounds(min = 1, max = 4096)
          @JsonPropertyDescription(
              "Such as src/**/*.{ts,tsx}. With no slash it matches at any depth.")
          String pattern,
      @JsonPropertyDescription("Folder to search. Default: working directory.")
          @Nullable String path,
      @JsonProperty("head_limit")
          @Bounds(min = 0)
          @JsonPropertyDescription("Default 100; 0 for all.")
          @Nullable Integer headLimit,
      @Bounds(min = 0) @Nullable Integer offset,
      @JsonProperty("include_ignored") boolean includeIgnored) {}

  public Glob(FolderMemory memory) {
    super(memory);
  }

  @Override
  public String name() {
    return "Glob";
  }

  @Override
  public String description() {
    return "Finds files by name, in path order. Includes hidden files; skips what git ignores unless you name its folder.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    Scope scope = scope(input, context);
    if (Files.isRegularFile(scope.base())) {
      throw ToolException.invalidInput(scope.base() + " is a file. Give a folder as path.");
    }
    Page page =
        new Page(
            context.output(),
            input.offset(),
            Objects.requireNonNullElse(input.headLimit(), DEFAULT_LIMIT));
    Visitor lister =
        (file, findings) -> findings.add(new Finding.Row(Page.oneLine(file.label()), false));
    walk(context, scope, input.includeIgnored()).run(() -> lister, page::add);
    return page.finish("No files found.");
  }

  @Override
  Scope scope(Input input, ToolContext context) throws ToolException {
    return new Scope(context, input.path(), List.of(input.pattern()), List.of());
  }
}
