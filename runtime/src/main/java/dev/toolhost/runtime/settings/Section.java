package dev.toolhost.runtime.settings;

import com.fasterxml.jackson.databind.JsonNode;

/** One file's value for one top-level key. The value is shared: do not change it. */
public record Section(JsonNode value, Source source) {}
