package dev.toolhost.tools.web;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/**
 * What a server answered.
 *
 * @param location set only for a redirect
 * @param text null for binary content
 */
record Response(
    URI url, int status, @Nullable String location, String mediaType, @Nullable String text) {}
