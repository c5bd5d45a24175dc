package dev.toolhost.tools.notebook;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** The kinds of cell that nbformat 4 defines. */
public enum CellType {
  @JsonProperty("code")
  CODE,
  @JsonProperty("markdown")
  MARKDOWN,
  @JsonProperty("raw")
  RAW;

  String key() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the format lets a cell of this kind have this field. */
  boolean allows(String field) {
    return switch (field) {
      case "cell_type", "id", "metadata", "source" -> true;
      case "outputs", "execution_count" -> this == CODE;
      case "attachments" -> this != CODE;
      default -> false;
    };
  }
}
