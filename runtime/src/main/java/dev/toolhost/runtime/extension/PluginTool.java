package dev.toolhost.runtime.extension;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A plugin's tool, made safe to list: its definition is asked for once, and it is disabled while
 * {@code isEnabled} throws. A fault in any other method fails only its own call.
 */
final class PluginTool<I, O> implements Tool<I, O> {
  private final Tool<I, O> tool;
  private final String name;
  private final String description;
  private final Class<I> inputType;
  private final JsonNode parameters;
  private final ObjectNode metadata;

  PluginTool(Tool<I, O> tool, Names names) throws ToolException {
    this.tool = tool;
    name = names.require(requireNonNull(tool.name(), "name() is null"));
    description = requireNonNull(tool.description(), "description() is null");
    inputType = requireNonNull(tool.inputType(), "inputType() is null");
    parameters = requireNonNull(tool.parameters(), "parameters() is null");
    metadata = requireNonNull(tool.metadata(), "metadata() is null");
    if (tool.origin().isPresent()) {
      throw Declaration.fault(name + " claims to come from an MCP server. Remove its origin().");
    }
  }

  String className() {
    return tool.getClass().getName();
  }

  /** Like {@link #isEnabled}, but reports the plugin's fault. */
  boolean askIfEnabled() throws ToolException {
    try {
      return tool.isEnabled();
    } catch (Throwable thrown) {
      throw new ToolException(
          ErrorKind.DISABLED, name + " is disabled. " + Plugin.failure(tool, thrown), thrown);
    }
  }

  @Override
  public boolean isEnabled() {
    try {
      return askIfEnabled();
    } catch (ToolException reportedByListings) {
      return false;
    }
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String description() {
    return description;
  }

  @Override
  public Class<I> inputType() {
    return inputType;
  }

  @Override
  public JsonNode parameters() {
    return parameters;
  }

  @Override
  public ObjectNode metadata() {
    return metadata;
  }

  @Override
  public int maxResultSizeChars() {
    return tool.maxResultSizeChars();
  }

  @Override
  public Permission checkPermissions(I input) {
    return tool.checkPermissions(input);
  }

  @Override
  public String denialReason(I input) {
    return tool.denialReason(input);
  }

  @Override
  public List<Access> accesses(I input, ToolContext context) {
    return tool.accesses(input, context);
  }

  @Override
  public Optional<String> preview(I input, ToolContext context) throws ToolException {
    return tool.preview(input, context);
  }

  @Override
  public Duration timeout(I input) {
    return tool.timeout(input);
  }

  @Override
  public O execute(I input, ToolContext context) throws ToolException, InterruptedException {
    return tool.execute(input, context);
  }

  @Override
  public ToolResult present(O output) {
    return tool.present(output);
  }
}
