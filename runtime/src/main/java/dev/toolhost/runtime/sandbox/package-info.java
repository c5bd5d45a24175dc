/** Confines commands and MCP servers with bubblewrap, by rewriting what is started. */
@NullMarked
package dev.toolhost.runtime.sandbox;

import org.jspecify.annotations.NullMarked;
