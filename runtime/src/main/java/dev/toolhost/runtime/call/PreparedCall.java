package dev.toolhost.runtime.call;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.api.ToolResult;
import dev.toolhost.runtime.permission.HookDecision;
import dev.toolhost.runtime.permission.Subject;
import dev.toolhost.runtime.registry.InputBinder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A tool together with valid input and what that input would touch. */
record PreparedCall<I, O>(Tool<I, O> tool, JsonNode json, I input, List<Access> accesses) {
  static <I, O> PreparedCall<I, O> of(
      Tool<I, O> tool, JsonNode json, InputBinder binder, ToolContext context)
      throws ToolException {
    InputBinder.Bound<I> bound = binder.bind(tool, json);
    return new PreparedCall<>(
        tool, bound.json(), bound.value(), List.copyOf(tool.accesses(bound.value(), context)));
  }

  Subject subject(List<Access> judged, @Nullable HookDecision hook, boolean sandboxAllows) {
    Permission own = tool.checkPermissions(input);
    String denial = own == Permission.DENY ? tool.denialReason(input) : "";
    return new Subject(
        tool.name(), tool.origin().orElse(null), json, judged, own, denial, hook, sandboxAllows);
  }

  Optional<String> preview(ToolContext context) throws ToolException {
    return tool.preview(input, context);
  }

  Duration timeout() {
    return tool.timeout(input);
  }

  ToolResult execute(ToolContext context) throws ToolException, InterruptedException {
    return tool.present(tool.execute(input, context));
  }

  /** The real files that the call writes, sorted so that all calls lock them in one order. */
  List<Path> writtenFiles() {
    Set<Path> files = new TreeSet<>();
    for (Access access : accesses) {
      if (access instanceof Access.Write write) {
        files.add(RealPath.of(write.path()));
      }
    }
    return List.copyOf(files);
  }
}
