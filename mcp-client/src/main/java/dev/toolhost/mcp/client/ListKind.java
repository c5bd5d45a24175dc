package dev.toolhost.mcp.client;

/** One of the lists that a server offers. */
enum ListKind {
  TOOLS("tools/list", "tools", "tools", "name"),
  PROMPTS("prompts/list", "prompts", "prompts", "name"),
  RESOURCES("resources/list", "resources", "resources", "uri"),
  TEMPLATES("resources/templates/list", "resourceTemplates", "resources", "uriTemplate");

  private final String method;
  private final String field;
  private final String capability;
  private final String key;

  ListKind(String method, String field, String capability, String key) {
    this.method = method;
    this.field = field;
    this.capability = capability;
    this.key = key;
  }

  String method() {
    return method;
  }

  /** The field of a result that holds the items. */
  String field() {
    return field;
  }

  /** The server capability that offers it, which also names its change notification. */
  String capability() {
    return capability;
  }

  /** The field that identifies an item. */
  String key() {
    return key;
  }

  /** Resources come and go with a server's data, so they are never answered from an earlier run. */
  boolean isSaved() {
    return this == TOOLS || this == PROMPTS;
  }
}
