package dev.toolhost.tools.notebook;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What to do with a cell. */
public enum EditMode {
  @JsonProperty("replace")
  REPLACE("Replace", "Replaced"),
  @JsonProperty("insert")
  INSERT("Insert", "Inserted"),
  @JsonProperty("delete")
  DELETE("Delete", "Deleted");

  private final String verb;
  private final String pastTense;

  EditMode(String verb, String pastTense) {
    this.verb = verb;
    this.pastTense = pastTense;
  }

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  String verb() {
    return verb;
  }

  String pastTense() {
    return pastTense;
  }
}
