package dev.toolhost.runtime.process;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Finds what is left of one process tree. On Linux a member is in the root's session, or inherited
 * the root's mark in its environment (as a daemon does), or descends from a member. Elsewhere only
 * parentage can be followed.
 */
final class Descendants {
  /** Process ids cannot come full circle in this time, so a young tree's ids follow its root's. */
  private static final long YOUNG_NANOS = 250_000_000;

  private final Process root;
  private final String mark;
  private long startedAt;

  /** While the tree is young, every descendant has a later id than this. */
  private long lastOlderPid;

  /** Members seen before, which stay members when their parents exit. */
  private final Map<Long, ProcessHandle> known = new HashMap<>();

  private boolean gone;

  Descendants(Process root, String mark, long startedAt) {
    this.root = root;
    this.mark = mark;
    this.startedAt = startedAt;
    this.lastOlderPid = root.pid();
  }

  /**
   * For a root that has started nothing so far: the tree is young again, and so quick to search.
   */
  synchronized void startFromNow() {
    long last = ProcFs.isPresent() ? ProcFs.lastPid() : -1;
    if (last > 0) {
      startedAt = System.nanoTime();
      lastOlderPid = last;
    }
  }

  /** The root, if it runs, and then the others. */
  synchronized Set<ProcessHandle> living() {
    if (gone) {
      return Set.of();
    }
    Set<ProcessHandle> living = new LinkedHashSet<>();
    if (root.isAlive()) {
      living.add(root.toHandle());
    }
    if (ProcFs.isPresent()) {
      addFromProcFs(living);
    } else {
      known.values().stream().filter(ProcessHandle::isAlive).forEach(living::add);
      living.addAll(living.stream().flatMap(ProcessHandle::descendants).toList());
    }
    known.clear();
    for (ProcessHandle member : living) {
      known.put(member.pid(), member);
    }
    gone = living.isEmpty();
    return living;
  }

  private void addFromProcFs(Set<ProcessHandle> living) {
    boolean young = System.nanoTime() - startedAt < YOUNG_NANOS;
    List<ProcFs.Entry> entries = young ? ProcFs.startedAfter(lastOlderPid) : ProcFs.all();
    // The root's id is given out again only once its session is empty.
    boolean ownsSession = young || !living.isEmpty() || ProcessHandle.of(root.pid()).isEmpty();
    Deque<Long> members = new ArrayDeque<>();
    Map<Long, List<Long>> children = new HashMap<>();
    for (ProcFs.Entry entry : entries) {
      if ((ownsSession && entry.session() == root.pid())
          || isKnown(entry.pid())
          || isMarked(entry, mark)) {
        members.add(entry.pid());
      } else {
        children.computeIfAbsent(entry.parent(), unused -> new ArrayList<>()).add(entry.pid());
      }
    }
    if (!living.isEmpty()) {
      members.add(root.pid());
    }
    while (!members.isEmpty()) {
      long pid = members.remove();
      ProcessHandle.of(pid).ifPresent(living::add);
      members.addAll(Objects.requireNonNullElse(children.remove(pid), List.of()));
    }
  }

  static boolean isMarked(ProcFs.Entry entry, String mark) {
    return entry.session() != 0 && ProcFs.environment(entry.pid()).contains(mark);
  }

  private boolean isKnown(long pid) {
    ProcessHandle member = known.get(pid);
    return member != null && member.isAlive();
  }
}
