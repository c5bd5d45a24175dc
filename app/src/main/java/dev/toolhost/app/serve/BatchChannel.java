package dev.toolhost.app.serve;

import dev.toolhost.mcp.jsonrpc.Message;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gathers the answers to a batch's requests into one message. */
final class BatchChannel implements Channel {
  private final Channel whole;
  private final List<Message> answers = new ArrayList<>();
  private int unfinished;

  BatchChannel(Channel whole, int size) {
    this.whole = whole;
    this.unfinished = size;
  }

  @Override
  public boolean send(Message message) {
    return whole.send(message);
  }

  @Override
  public synchronized void finish(@Nullable Message answer) {
    if (answer != null) {
      answers.add(answer);
    }
    if (--unfinished == 0) {
      whole.finish(answers.isEmpty() ? null : new Message.Batch(answers));
    }
  }
}
