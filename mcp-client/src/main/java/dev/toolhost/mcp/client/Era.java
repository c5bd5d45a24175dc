package dev.toolhost.mcp.client;

/** How a server was last reached, so that the next start need not probe. */
enum Era {
  UNKNOWN,
  MODERN,
  LEGACY,
  OLD_SSE
}
