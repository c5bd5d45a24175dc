package dev.toolhost.mcp.client;

import dev.toolhost.api.Listing;
import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/** Asks several servers the same thing at once. One that fails or hangs hides no other's answer. */
final class Survey {
  /** What to ask one server. */
  interface Question<T> {
    Listing<T> ask(Member member) throws ToolException, InterruptedException;
  }

  private Survey() {}

  /** The answers in the servers' order. Disabled servers are left out in silence. */
  static <T> Listing<T> of(List<Member> members, Executor threads, Question<T> question)
      throws InterruptedException {
    List<Future<Listing<T>>> answers = new ArrayList<>();
    for (Member member : members) {
      if (!member.isDisabled()) {
        FutureTask<Listing<T>> answer = new FutureTask<>(() -> question.ask(member));
        answers.add(answer);
        if (members.size() == 1) {
          answer.run();
        } else {
          threads.execute(answer);
        }
      }
    }
    List<T> items = new ArrayList<>();
    List<String> problems = new ArrayList<>();
    for (Future<Listing<T>> answer : answers) {
      try {
        items.addAll(answer.get().items());
        problems.addAll(answer.get().problems());
      } catch (ExecutionException e) {
        if (e.getCause() instanceof InterruptedException interrupt) {
          throw interrupt;
        }
        problems.add(
            e.getCause() instanceof ToolException failure
                ? failure.getMessage()
                : String.valueOf(e.getCause()));
      }
    }
    return new Listing<>(items, problems);
  }
}
