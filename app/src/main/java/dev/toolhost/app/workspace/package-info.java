/** Wires the runtime, the built-in tools and the MCP servers into one host. */
@NullMarked
package dev.toolhost.app.workspace;

import org.jspecify.annotations.NullMarked;
