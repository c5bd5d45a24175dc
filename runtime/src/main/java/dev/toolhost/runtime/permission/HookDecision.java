package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;

/**
 * What the hooks that ran before a call said about it.
 *
 * @param reason a sentence that names the hook and what it did
 */
public record HookDecision(Permission permission, String reason) {}
