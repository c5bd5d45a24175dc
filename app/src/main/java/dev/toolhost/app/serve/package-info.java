/** Offers a workspace to MCP clients of both eras, on standard input and output or over HTTP. */
@NullMarked
package dev.toolhost.app.serve;

import org.jspecify.annotations.NullMarked;
