package dev.toolhost.runtime.settings;

import java.util.ArrayList;
import java.util.List;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.error.Mark;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.NodeEvent;
import org.yaml.snakeyaml.events.ScalarEvent;
import org.yaml.snakeyaml.parser.Parser;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** Makes an {@link Outline} from YAML's events, in which an alias has a position of its own. */
final class YamlOutline {
  private final String text;
  private final Parser parser;
  private int codePoint;
  private int offset;

  private YamlOutline(String text) {
    this.text = text;
    this.parser = new ParserImpl(new StreamReader(text), new LoaderOptions());
  }

  static Outline of(String text) {
    YamlOutline reader = new YamlOutline(text);
    while (!(reader.parser.peekEvent() instanceof NodeEvent)) {
      reader.parser.getEvent();
    }
    return reader.read();
  }

  private Outline read() {
    Event event = parser.getEvent();
    int start = offset(event.getStartMark());
    if (!(event instanceof CollectionStartEvent collection)) {
      return new Outline(start, offset(event.getEndMark()), false, List.of());
    }
    List<Outline.Member> members = new ArrayList<>();
    while (!(parser.peekEvent() instanceof CollectionEndEvent)) {
      int memberStart = offset(parser.peekEvent().getStartMark());
      String key = String.valueOf(members.size());
      if (event.is(Event.ID.MappingStart)) {
        key = parser.getEvent() instanceof ScalarEvent name ? name.getValue() : "";
      } else if (!collection.isFlow()) {
        memberStart = text.lastIndexOf('-', memberStart - 1);
      }
      members.add(new Outline.Member(key, memberStart, read()));
    }
    int end = offset(parser.getEvent().getEndMark());
    // A block's end event lies after any comments that follow it.
    return collection.isFlow()
        ? new Outline(start, end, false, members)
        : new Outline(start, members.get(members.size() - 1).value().end(), true, members);
  }

  /** A mark counts code points. */
  private int offset(Mark mark) {
    offset = text.offsetByCodePoints(offset, mark.getIndex() - codePoint);
    codePoint = mark.getIndex();
    return offset;
  }
}
