/**
 * JSON-RPC 2.0 messages and their bounded framing, as lines or server-sent events, for both sides.
 */
@NullMarked
package dev.toolhost.mcp.jsonrpc;

import org.jspecify.annotations.NullMarked;
