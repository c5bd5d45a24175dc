/** Runs other processes' calls in one that stays warm, and keeps their MCP servers running. */
@NullMarked
package dev.toolhost.app.daemon;

import org.jspecify.annotations.NullMarked;
