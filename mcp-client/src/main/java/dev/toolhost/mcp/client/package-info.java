/** The MCP client: configured servers, offered to the host as tools, resources and prompts. */
@NullMarked
package dev.toolhost.mcp.client;

import org.jspecify.annotations.NullMarked;
