package dev.toolhost.runtime.settings;

import dev.toolhost.api.Permission;

/** A permission rule as it was written. */
public record RuleText(Permission effect, String text, Source source) {}
