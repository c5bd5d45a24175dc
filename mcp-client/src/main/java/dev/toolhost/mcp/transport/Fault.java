package dev.toolhost.mcp.transport;

import java.util.List;

/** Why a transport could not get an answer. */
public sealed interface Fault {
  /** Completes a sentence that begins with the server's name, without a full stop. */
  String clause();

  /** The request may have run. */
  record Broken(String clause) implements Fault {}

  /** The server's process ended. The request may have run. */
  record Exited(String clause) implements Fault {}

  /** The request did not run, and only a new connection can take it. */
  record Undelivered(String clause) implements Fault {}

  /** An HTTP error that holds no JSON-RPC answer. */
  record Refused(int status, String clause) implements Fault {}

  /** The request did not run, for want of a login. The challenge is {@code WWW-Authenticate}. */
  record Unauthorized(int status, List<String> challenges, String clause) implements Fault {}
}
