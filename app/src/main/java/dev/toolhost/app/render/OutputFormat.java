package dev.toolhost.app.render;

/** The values of {@code --output}. */
public enum OutputFormat {
  TEXT,
  JSON,
  YAML
}
