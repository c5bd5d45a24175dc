package dev.toolhost.runtime.permission;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Access;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call to be judged.
 *
 * @param own the answer of the tool's {@code checkPermissions}
 * @param denialReason shown when that answer is to deny
 * @param sandboxAllows shell scripts run in a sandbox that is trusted to contain them
 */
public record Subject(
    String tool,
    @Nullable McpOrigin origin,
    JsonNode input,
    List<Access> accesses,
    Permission own,
    String denialReason,
    @Nullable HookDecision hook,
    boolean sandboxAllows) {}
