/** Carries a client's messages to one server and back, over a child process or HTTP. */
@NullMarked
package dev.toolhost.mcp.transport;

import org.jspecify.annotations.NullMarked;
