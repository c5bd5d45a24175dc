package dev.toolhost.tools.file;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Bom;
import dev.toolhost.api.Bounds;
import dev.toolhost.api.Content;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.tools.notebook.Notebook;
import dev.toolhost.tools.text.Encoding;
import dev.toolhost.tools.text.Fingerprint;
import dev.toolhost.tools.text.RegularFile;
import dev.toolhost.tools.text.SeenFiles;
import dev.toolhost.tools.text.TextFile;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.SequenceInputStream;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CheckedInputStream;
import org.jspecify.annotations.Nullable;

/** Shows a page of a text file, a notebook's cells, or an image. */
public final class Read implements Tool<Read.Input, ToolResult> {
  /** The file, and where the page starts. The last two are accepted for callers of Claude Code. */
  public record Input(
      @JsonProperty("file_path") @Bounds(min = 1) String filePath,
      @JsonPropertyDescription("The first line, from 1.") @Bounds(min = 0) @Nullable Long offset,
      @JsonPropertyDescription("How many lines. Default 2000.") @Bounds(min = 1)
          @Nullable Long limit,
      @JsonPropertyDescription("Where to start in the first line, from 1.") @Bounds(min = 1)
          @Nullable Long column,
      @JsonPropertyDescription("Ignored.") @Nullable String pages,
      @JsonProperty("allow_large") @JsonPropertyDescription("Ignored.") boolean allowLarge) {}

  private static final int CHUNK = 8192;
  private static final int BLOCK = 128 << 10;
  private static final int MAX_IMAGE_BYTES = 20 << 20;

  @Override
  public String name() {
    return "Read";
  }

  @Override
  public String description() {
    return "Reads a file. Each line comes as its number, a tab and its text; a long file comes in"
        + " pages, each ending with how to continue. Notebooks come as cells, and PNG, JPEG, GIF and"
        + " WebP files as images.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public ObjectNode metadata() {
    return Hint.metadata(Hint.READ_ONLY, Hint.IDEMPOTENT);
  }

  @Override
  public Permission checkPermissions(Input input) {
    return Permission.ALLOW;
  }

  /** Pages are bounded already, and spilling one would only call for another read. */
  @Override
  public int maxResultSizeChars() {
    return Integer.MAX_VALUE;
  }

  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of(Access.read(context.resolve(input.filePath())));
  }

  @Override
  public ToolResult execute(Input input, ToolContext context) throws ToolException {
    RegularFile file = RegularFile.require(RealPath.of(context.resolve(input.filePath())));
    SeenFiles seen = SeenFiles.of(context);
    try {
      return Notebook.isNamedAsOne(input.filePath(), file.path()) && file.fitsInMemory()
          ? readNotebook(input, file, seen)
          : read(input, file, seen);
    } catch (IOException e) {
      throw ToolException.cannot("read " + file.path(), e);
    }
  }

  private static ToolResult readNotebook(Input input, RegularFile file, SeenFiles seen)
      throws IOException, ToolException {
    TextFile text = TextFile.decode(file.path(), file.load());
    Page page = new Page(input, false);
    try {
      Notebook.render(file.path(), text.content(), page::add);
    } catch (ToolException unusable) {
      return ToolResult.ofText(
          "["
              + unusable.getMessage()
              + " It is shown as text.]\n"
              + read(input, file, seen).text());
    }
    seen.remember(file.path(), text.fingerprint());
    return ToolResult.ofText(page.finish(true));
  }

  private static ToolResult read(Input input, RegularFile file, SeenFiles seen)
      throws IOException, ToolException {
    Fingerprint fingerprint = new Fingerprint();
    try (InputStream in = new CheckedInputStream(file.open(), fingerprint)) {
      // A byte more than the size, so that an end is seen. Files in /proc claim to have none.
      byte[] block = new byte[(int) Math.min(Math.max(file.size() + 1, CHUNK), BLOCK)];
      byte[] head = Arrays.copyOf(block, in.readNBytes(block, 0, block.length));
      String imageType = Media.imageType(head);
      String binaryAdvice = Media.binaryAdvice(head);
      if (imageType != null || binaryAdvice != null) {
        // Otherwise Write would keep asking for a fresh read that cannot be had.
        seen.forget(file.path());
        if (imageType == null) {
          throw new ToolException(
              file.path() + " is a binary file of " + file.size() + " bytes: " + binaryAdvice);
        }
        return image(file, imageType, seen);
      }
      Page page = new Page(input, true);
      boolean sawEnd = head.length < block.length;
      if (sawEnd) {
        page.add(Bom.strip(new String(head, Encoding.of(head).charset())));
      } else {
        sawEnd = fill(page, reader(page, head, in), file.fitsInMemory());
      }
      seen.remember(
          file.path(),
          file.fitsInMemory() ? fingerprint.getValue() : Fingerprint.ofAttributes(file));
      return ToolResult.ofText(page.finish(sawEnd));
    }
  }

  /** The text from the block in which the page starts. UTF-8 before that is only counted. */
  private static Reader reader(Page page, byte[] head, InputStream rest) throws IOException {
    Encoding encoding = Encoding.of(head);
    byte[] block = head;
    int length = head.length;
    while (encoding == Encoding.UTF8 && length > 0 && page.passOver(block, length)) {
      length = rest.readNBytes(block, 0, block.length);
    }
    return new InputStreamReader(
        new SequenceInputStream(new ByteArrayInputStream(block, 0, length), rest),
        encoding.charset());
  }

  /** Gives whether the text's end was reached. */
  private static boolean fill(Page page, Reader text, boolean toEnd) throws IOException {
    char[] buffer = new char[CHUNK];
    boolean first = true;
    for (int count = text.read(buffer); count >= 0; count = text.read(buffer)) {
      String chunk = new String(buffer, 0, count);
      page.add(first ? Bom.strip(chunk) : chunk);
      first = false;
      if (page.isFull() && !toEnd) {
        return false;
      }
    }
    return true;
  }

  private static ToolResult image(RegularFile file, String type, SeenFiles seen)
      throws IOException, ToolException {
    if (file.size() > MAX_IMAGE_BYTES) {
      throw new ToolException(
          file.path()
              + " is an image of "
              + file.size()
              + " bytes, over the limit of 20 MiB. Read a smaller copy.");
    }
    byte[] data = file.load();
    seen.remember(file.path(), Fingerprint.of(data));
    return ToolResult.ofContent(List.of(Content.image(data, type)));
  }
}
