/** MCP's vocabulary, shared by client and server: revisions, keys, headers and JSON shapes. */
@NullMarked
package dev.toolhost.mcp.protocol;

import org.jspecify.annotations.NullMarked;
