package dev.toolhost.runtime.permission;

import dev.toolhost.api.Permission;

/** What the hooks that ran before a call said about it. */
public record HookDecision(Permission permission, String reason) {}
