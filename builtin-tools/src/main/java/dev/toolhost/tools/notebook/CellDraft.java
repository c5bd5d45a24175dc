package dev.toolhost.tools.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.toolhost.tools.notebook.JsonSpan.Member;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/** A cell being written. Fields that are not set keep their bytes and their order. */
final class CellDraft {
  private record Field(String name, ByteBuffer json) {}

  private final Layout layout;
  private final List<Field> fields = new ArrayList<>();

  CellDraft(Layout layout) {
    this.layout = layout;
    set("metadata", "{}");
  }

  CellDraft(JsonSpan cell) throws IOException {
    List<Member> members = cell.children();
    layout = Layout.of(cell, members);
    for (Member member : members) {
      fields.add(new Field(member.name(), cell.slice(member.start(), member.value().end())));
    }
  }

  void setId(String id) {
    set("id", quoted(id));
  }

  /** Drops the fields that the new type cannot have, and gives their names. */
  List<String> setType(CellType type) {
    List<String> dropped = new ArrayList<>();
    for (Iterator<Field> each = fields.iterator(); each.hasNext(); ) {
      String name = each.next().name();
      if (!type.allows(name)) {
        dropped.add(name);
        each.remove();
      }
    }
    set("cell_type", quoted(type.key()));
    return dropped;
  }

  void clearOutputs() {
    set("execution_count", "null");
    set("outputs", "[]");
  }

  /** Stores a list of lines, as Jupyter does. */
  void setSource(String source) {
    Layout list = layout.nested();
    StringBuilder json = new StringBuilder("[");
    for (int start = 0; start < source.length(); ) {
      int feed = source.indexOf('\n', start);
      int end = feed < 0 ? source.length() : feed + 1;
      json.append(start == 0 ? list.open() : list.separator())
          .append(quoted(source.substring(start, end)));
      start = end;
    }
    set("source", json.append(source.isEmpty() ? "" : list.close()).append(']').toString());
  }

  List<ByteBuffer> pieces() {
    List<ByteBuffer> pieces = new ArrayList<>();
    for (Field field : fields) {
      pieces.add(utf8(pieces.isEmpty() ? "{" + layout.open() : layout.separator()));
      pieces.add(field.json());
    }
    pieces.add(utf8(layout.close() + "}"));
    return pieces;
  }

  /** A new field goes where Jupyter, which sorts keys, would put it. */
  private void set(String name, String json) {
    int place = fields.size();
    for (int i = fields.size() - 1; i >= 0; i--) {
      if (fields.get(i).name().compareTo(name) > 0) {
        place = i;
      }
    }
    for (int i = fields.size() - 1; i >= 0; i--) {
      if (fields.get(i).name().equals(name)) {
        fields.remove(i);
        place = i;
      }
    }
    fields.add(place, new Field(name, utf8(quoted(name) + layout.colon() + json)));
  }

  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    JsonStringEncoder.getInstance().quoteAsString(text, json);
    return json.append('"').toString();
  }

  private static ByteBuffer utf8(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8));
  }
}
