package dev.toolhost.tools.text;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Hint;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** A tool that changes one file. Its preview and its run come from the same {@link #plan}. */
public abstract class EditingTool<I> implements Tool<I, ToolResult> {
  private static final int PREVIEW_CHARS = 200_000;
  private static final int RESULT_DIFF_CHARS = 8_000;

  /** The file, as the caller spelled it. */
  protected abstract String path(I input);

  /** Works out the change, and touches nothing. */
  protected abstract Change plan(I input, TextFile file) throws ToolException;

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.DESTRUCTIVE);
  }

  @Override
  public final List<Access> accesses(I input, ToolContext context) {
    return List.of(Access.write(context.resolve(path(input))));
  }

  @Override
  public final Optional<String> preview(I input, ToolContext context) throws ToolException {
    SeenFiles seen = SeenFiles.of(context);
    TextFile file = TextFile.load(realPath(input, context), seen);
    String preview = plan(input, file).preview(PREVIEW_CHARS);
    // An approval is for this diff, so it must not cover what is saved while the question is open.
    seen.expect(file.path(), file.fingerprint());
    return Optional.of(preview);
  }

  @Override
  public final ToolResult execute(I input, ToolContext context)
      throws ToolException, InterruptedException {
    Path path = realPath(input, context);
    try {
      // The runtime holds the lock of each file that a call's accesses say it writes.
      return apply(input, path, context).result(RESULT_DIFF_CHARS);
    } catch (IOException e) {
      throw ToolException.cannot("save " + path, e);
    }
  }

  private Change apply(I input, Path path, ToolContext context)
      throws ToolException, IOException, InterruptedException {
    SeenFiles seen = SeenFiles.of(context);
    TextFile file = TextFile.load(path, seen);
    Change change = plan(input, file);
    byte[] stored = file.encode(change.content());
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    if (!file.holds(change.content())) {
      context.files().save(path, stored);
    }
    seen.remember(
        path,
        stored.length <= RegularFile.MAX_LOADED_BYTES
            ? Fingerprint.of(stored)
            : Fingerprint.ofAttributes(RegularFile.require(path)));
    return change;
  }

  private Path realPath(I input, ToolContext context) throws ToolException {
    if (path(input).endsWith("/")) {
      throw ToolException.invalidInput(path(input) + " names a folder. Add the file's name.");
    }
    return RealPath.of(context.resolve(path(input)));
  }
}
