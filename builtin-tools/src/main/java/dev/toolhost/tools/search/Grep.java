package dev.toolhost.tools.search;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.tools.search.regex.Regex;
import dev.toolhost.tools.search.walk.FolderMemory;
import dev.toolhost.tools.search.walk.GlobSyntax;
import dev.toolhost.tools.search.walk.Scope;
import java.nio.file.Files;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Searches the content of files for a regex. */
public final class Grep extends SearchTool<Grep.Input> {
  private static final int DEFAULT_LIMIT = 250;
  private static final int MAX_CONTEXT = 2000;

  /** What is shown for the files that match. */
  public enum Mode {
    @JsonProperty("files_with_matches")
    FILES,
    @JsonProperty("content")
    CONTENT,
    @JsonProperty("count")
    COUNT
  }

  public record Input(
      @Bounds(max = 50_000) String pattern,
      @JsonPropertyDescription("File or folder. Default: working directory.") @Nullable String path,
      @Bounds(max = 4096) @JsonPropertyDescription("Such as *.{ts,tsx} or !*.md")
          @Nullable String glob,
      @JsonPropertyDescription("Such as js, py or rust") @Nullable String type,
      @JsonProperty("output_mode") @Nullable Mode outputMode,
      @JsonProperty("-A") @JsonPropertyDescription("Lines after each match")
          @Nullable Integer after,
      @JsonProperty("-B") @JsonPropertyDescription("Lines before each match")
          @Nullable Integer before,
      @JsonProperty("-C") @JsonPropertyDescription("Lines around each match")
          @Nullable Integer around,
      @JsonPropertyDescription("Same as -C") @Nullable Integer context,
      @JsonProperty("-n") @JsonPropertyDescription("Line numbers. Default true.")
          @Nullable Boolean lineNumbers,
      @JsonProperty("-i") @JsonPropertyDescription("Ignore case") boolean ignoreCase,
      @JsonProperty("head_limit")
          @Bounds(min = 0)
          @JsonPropertyDescription("Default 250; 0 for all.")
          @Nullable Integer headLimit,
      @Bounds(min = 0) @JsonPropertyDescription("Rows to pass first") @Nullable Integer offset,
      @JsonPropertyDescription("Matches may span lines; . matches newline.") boolean multiline,
      @JsonProperty("include_ignored") boolean includeIgnored) {}

  public Grep(FolderMemory memory) {
    super(memory);
  }

  @Override
  public String name() {
    return "Grep";
  }

  @Override
  public String description() {
    return "Searches files for a regex in ripgrep syntax. Lists matching files by default; output_mode content shows path:line:text, with -A/-B/-C lines of context. -i ignores case. Includes hidden files; skips what git ignores unless you name it.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ToolResult execute(Input input, ToolContext context)
      throws ToolException, InterruptedException {
    Regex regex = new Regex(input.pattern(), input.ignoreCase(), input.multiline());
    Scope scope = scope(input, context);
    Report.Format format =
        new Report.Format(
            Objects.requireNonNullElse(input.outputMode(), Mode.FILES),
            !Files.isRegularFile(scope.base()),
            Objects.requireNonNullElse(input.lineNumbers(), true),
            contextLines(input.before(), input),
            contextLines(input.after(), input));
    Page page =
        new Page(
            context.output(),
            input.offset(),
            Objects.requireNonNullElse(input.headLimit(), DEFAULT_LIMIT));
    walk(context, scope, input.includeIgnored())
        .run(() -> new FileSearch(regex, format), page::add);
    return page.finish("No matches found.");
  }

  @Override
  Scope scope(Input input, ToolContext context) throws ToolException {
    return new Scope(
        context,
        input.path(),
        GlobSyntax.splitList(Objects.requireNonNullElse(input.glob(), "")),
        FileTypes.globs(Objects.requireNonNullElse(input.type(), "")));
  }

  private static int contextLines(@Nullable Integer oneSide, Input input) throws ToolException {
    Integer bothSides = input.context() != null ? input.context() : input.around();
    int lines = oneSide != null ? oneSide : Objects.requireNonNullElse(bothSides, 0);
    if (lines < 0 || lines > MAX_CONTEXT) {
      throw ToolException.invalidInput(
          "-A, -B, -C and context take 0 to " + MAX_CONTEXT + " lines. Use Read to see more.");
    }
    return lines;
  }
}
