/** OAuth 2.1 for remote servers: discovery, registration, logging in, and stored tokens. */
@NullMarked
package dev.toolhost.mcp.auth;

import org.jspecify.annotations.NullMarked;
