package dev.toolhost.tools.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.notebook.JsonSpan.Member;
import dev.toolhost.tools.text.TextFile;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An nbformat 4 file, and where its cells lie in it. */
public final class Notebook {
  private static final int FIRST_MINOR_WITH_IDS = 5;
  private static final int IDS_LISTED = 40;
  private static final String POSITIONAL = "cell-";
  private static final String EXTENSION = ".ipynb";

  private final byte[] bytes;
  private final JsonSpan root;
  private final List<Member> rootMembers;
  private final JsonSpan cellList;
  private final List<Member> cells;
  private final boolean hasIds;

  Notebook(byte[] bytes) throws IOException {
    this.bytes = bytes;
    root = JsonSpan.document(bytes);
    if (!root.isObject()) {
      throw new IOException(root.size() <= 0 ? "it is empty" : "it is not a JSON object");
    }
    rootMembers = root.children();
    Map<String, JsonSpan> fields = JsonSpan.byName(rootMembers);
    int major = version(fields.get("nbformat"));
    if (major != 4) {
      throw new IOException(
          major < 0
              ? "it has no nbformat version"
              : "it is nbformat "
                  + major
                  + ", not 4; convert it with: jupyter nbconvert --to notebook");
    }
    JsonSpan list = fields.get("cells");
    if (list == null || !list.isArray()) {
      throw new IOException("it has no list of cells");
    }
    cellList = list;
    cells = list.children();
    for (int i = 0; i < cells.size(); i++) {
      if (!cells.get(i).value().isObject()) {
        throw new IOException("cell " + i + " is not a JSON object");
      }
    }
    hasIds = version(fields.get("nbformat_minor")) >= FIRST_MINOR_WITH_IDS;
  }

  /** By the name that the caller gave, or by that of the file to which it links. */
  public static boolean isNamedAsOne(String given, Path realPath) {
    return hasExtension(given) || hasExtension(realPath.toString());
  }

  private static boolean hasExtension(String name) {
    return name.regionMatches(
        true, name.length() - EXTENSION.length(), EXTENSION, 0, EXTENSION.length());
  }

  /** Refuses new text that would ruin a notebook, such as the cell view that Read gives. */
  public static void requireStillReadable(String givenName, TextFile file, byte[] changed)
      throws ToolException {
    if (isNamedAsOne(givenName, file.path())
        && file.exists()
        && file.isLoaded()
        && !parses(changed)
        && parses(file.content())) {
      throw new ToolException(
          "This change would leave "
              + file.path()
              + " unreadable as a notebook. Use NotebookEdit.");
    }
  }

  private static boolean parses(byte[] utf8) {
    try {
      new Notebook(utf8);
      return true;
    } catch (IOException unusable) {
      return false;
    }
  }

  static ToolException unusable(Path path, IOException cause) {
    String reason = ToolException.reason(cause);
    if (cause instanceof JsonProcessingException json) {
      JsonLocation at = json.getLocation();
      reason =
          at == null
              ? ""
              : "bad JSON at line " + at.getLineNr() + ", column " + at.getColumnNr() + ": ";
      reason += json.getOriginalMessage();
    }
    return new ToolException(
        ErrorKind.FAILED, path + " is not a usable notebook: " + reason + ".", cause);
  }

  private static int version(@Nullable JsonSpan value) throws IOException {
    try {
      return new BigDecimal(JsonSpan.scalar(value)).intValueExact();
    } catch (NumberFormatException | ArithmeticException notAVersion) {
      return -1;
    }
  }

  /** Gives the cells as text, piece by piece. */
  public static void render(Path path, byte[] utf8, Consumer<String> out) throws ToolException {
    try {
      Notebook notebook = new Notebook(utf8);
      int size = notebook.size();
      out.accept("Notebook with " + size + (size == 1 ? " cell.\n" : " cells.\n"));
      for (int i = 0; i < size; i++) {
        CellText.render(i, notebook.id(i), notebook.cell(i), out);
      }
    } catch (IOException e) {
      throw unusable(path, e);
    }
  }

  int size() {
    return cells.size();
  }

  JsonSpan cell(int index) {
    return cells.get(index).value();
  }

  /** The cell's own id, or else one made from its position. */
  String id(int index) throws IOException {
    String own = ownId(index);
    return own.isEmpty() ? positionalId(index) : own;
  }

  static String positionalId(int index) {
    return POSITIONAL + index;
  }

  int indexOf(String id) throws IOException, ToolException {
    List<String> own = ownIds();
    int index = own.indexOf(id);
    if (index != own.lastIndexOf(id)) {
      throw ToolException.invalidInput(
          "Cells "
              + index
              + " and "
              + own.lastIndexOf(id)
              + " both have the id \""
              + id
              + "\". Go by index instead.");
    }
    if (index >= 0) {
      return index;
    }
    // Where real ids look like positions, one that is gone must not select its neighbour.
    boolean positionsAreClear = own.stream().noneMatch(other -> other.startsWith(POSITIONAL));
    List<String> valid = new ArrayList<>();
    for (int i = 0; i < own.size(); i++) {
      if (id.equals(positionalId(i)) && (positionsAreClear || own.get(i).isEmpty())) {
        return i;
      }
      if (i < IDS_LISTED) {
        valid.add(id(i));
      }
    }
    throw ToolException.invalidInput(
        "No cell has the id \""
            + id
            + "\". "
            + (valid.isEmpty()
                ? "The notebook has no cells"
                : "Valid ids: " + String.join(", ", valid))
            + (size() > IDS_LISTED
                ? ", and " + (size() - IDS_LISTED) + " more that Read shows."
                : "."));
  }

  /** An unused id, or null where this version of the format forbids ids. */
  @Nullable String newId() throws IOException {
    if (!hasIds) {
      return null;
    }
    List<String> used = ownIds();
    Random random = new Random();
    String id;
    do {
      id = HexFormat.of().toHexDigits(random.nextInt());
    } while (used.contains(id));
    return id;
  }

  /** How the cell at or nearest this index is laid out. */
  Layout layoutNear(int index) throws IOException {
    if (cells.isEmpty()) {
      return Layout.of(root, rootMembers).nested().nested();
    }
    JsonSpan cell = cell(Math.min(index, size() - 1));
    return Layout.of(cell, cell.children());
  }

  byte[] withReplaced(int index, List<ByteBuffer> cell) {
    return splice(cell(index).start(), cell(index).end(), "", cell, "");
  }

  byte[] withInserted(int index, List<ByteBuffer> cell) throws IOException {
    if (cells.isEmpty()) {
      Layout list = Layout.of(root, rootMembers).nested();
      return splice(cellList.start() + 1, cellList.end() - 1, list.open(), cell, list.close());
    }
    String space = root.spaceBefore(cell(size() - 1).start());
    String separator = space.isEmpty() ? layoutNear(index).comma() : "," + space;
    return index == 0
        ? splice(cell(0).start(), cell(0).start(), "", cell, separator)
        : splice(cell(index - 1).end(), cell(index - 1).end(), separator, cell, "");
  }

  byte[] without(int index) {
    if (size() == 1) {
      return splice(cellList.start() + 1, cellList.end() - 1, "", List.of(), "");
    }
    return index == 0
        ? splice(cell(0).start(), cell(1).start(), "", List.of(), "")
        : splice(cell(index - 1).end(), cell(index).end(), "", List.of(), "");
  }

  private byte[] splice(int from, int to, String lead, List<ByteBuffer> pieces, String trail) {
    int length = bytes.length - (to - from) + lead.length() + trail.length();
    for (ByteBuffer piece : pieces) {
      length += piece.remaining();
    }
    ByteBuffer result = ByteBuffer.allocate(length).put(bytes, 0, from).put(lead.getBytes(UTF_8));
    for (ByteBuffer piece : pieces) {
      result.put(piece);
    }
    return result.put(trail.getBytes(UTF_8)).put(bytes, to, bytes.length - to).array();
  }

  private String ownId(int index) throws IOException {
    return JsonSpan.scalar(cell(index).fields().get("id"));
  }

  private List<String> ownIds() throws IOException {
    List<String> ids = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      ids.add(ownId(i));
    }
    return ids;
  }
}
