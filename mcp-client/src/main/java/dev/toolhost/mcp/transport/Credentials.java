package dev.toolhost.mcp.transport;

import dev.toolhost.api.ToolException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Supplies a server's {@code Authorization} header without involving a person. */
public interface Credentials {
  /** The header's value, renewed first if it has expired; empty if there is none. */
  Optional<String> authorization() throws ToolException, InterruptedException;

  /** Hears what the server said it wants, for the next renewal or login. */
  void refused(Fault.Unauthorized refusal) throws ToolException, InterruptedException;

  /**
   * Tries for credentials that the server will take, and says whether a new try would differ.
   *
   * @param sent the header that was refused, if one was sent
   */
  boolean renew(@Nullable String sent, Fault.Unauthorized refusal)
      throws ToolException, InterruptedException;
}
