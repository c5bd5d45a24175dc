package dev.toolhost.runtime.process;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.api.ProcessStarter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.jspecify.annotations.Nullable;

/**
 * Starts each child in a session of its own, where {@code setsid} exists, so that the terminal's
 * Ctrl-C does not reach it and its descendants can be found after their parents exit. Closing this,
 * or the JVM's shutdown, ends every tree.
 */
public final class Processes implements ProcessStarter, AutoCloseable {
  /**
   * A program that closes its hosts on a signal sets this property to the seconds that it needs.
   * Children are spared for that long, so that a server can save its state.
   */
  public static final String WIND_UP_PROPERTY = "toolhost.windUpSeconds";

  /** Starts the name of the variable by which a host knows its children's descendants. */
  public static final String MARK_PREFIX = "TOOLHOST_TREE_";

  private final CountDownLatch ended = new CountDownLatch(1);
  private final Set<ProcessTree> trees = ConcurrentHashMap.newKeySet();

  // Starts share the read lock; close takes the write lock, so that no start slips past it.
  private final ReadWriteLock gate = new ReentrantReadWriteLock();
  private boolean closed;
  private @Nullable Launcher launcher;

  private record Launcher(List<String> prefix, String markName, Thread shutdownHook) {}

  public static long windUpSeconds() {
    return Long.getLong(WIND_UP_PROPERTY, 0);
  }

  /** Whether anything still runs that the host with this process id started. Linux only. */
  public static boolean leftRunningBy(String hostPid) {
    String mark = MARK_PREFIX + hostPid + "=";
    return ProcFs.all().stream().anyMatch(entry -> Descendants.isMarked(entry, mark));
  }

  @Override
  public ChildProcess start(Spec spec) throws IOException {
    return startTree(spec);
  }

  @Override
  public Optional<Standby> startAhead(Spec spec) throws IOException {
    return Optional.of(startTree(spec));
  }

  private ProcessTree startTree(Spec spec) throws IOException {
    gate.readLock().lock();
    try {
      if (closed) {
        throw new IOException("toolhost is shutting down");
      }
      return launch(spec, launcher());
    } catch (IllegalArgumentException e) {
      throw new IOException(
          "the command or its environment is not valid, as with a NUL character", e);
    } finally {
      gate.readLock().unlock();
    }
  }

  private ProcessTree launch(Spec spec, Launcher with) throws IOException {
    if (!Files.isDirectory(spec.directory())) {
      throw new IOException("the folder " + spec.directory() + " does not exist");
    }
    List<String> command = new ArrayList<>(with.prefix());
    command.add(
        Programs.require(
                spec.command().get(0), spec.directory().toAbsolutePath(), spec.environment())
            .toString());
    command.addAll(spec.command().subList(1, spec.command().size()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(spec.directory().toFile())
            .redirectErrorStream(spec.mergeErrors());
    setEnvironment(builder.environment(), spec.environment());
    long now = System.nanoTime();
    String mark =
        Long.toHexString(now) + "-" + Long.toHexString(ThreadLocalRandom.current().nextLong());
    builder.environment().put(with.markName(), mark);
    Process process = builder.start();
    ProcessTree tree =
        new ProcessTree(
            process, new Descendants(process, with.markName() + "=" + mark, now), trees);
    trees.add(tree);
    return tree;
  }

  /** Leaves unchanged variables alone, since only then do bytes that are not text survive. */
  private static void setEnvironment(Map<String, String> inherited, Map<String, String> wanted) {
    inherited.keySet().retainAll(wanted.keySet());
    for (Map.Entry<String, String> variable : wanted.entrySet()) {
      if (!variable.getValue().equals(System.getenv().get(variable.getKey()))) {
        inherited.put(variable.getKey(), variable.getValue());
      }
    }
  }

  private synchronized Launcher launcher() throws IOException {
    if (launcher == null) {
      Thread hook = new Thread(this::endAtShutdown, "toolhost-end-processes");
      try {
        Runtime.getRuntime().addShutdownHook(hook);
      } catch (IllegalStateException e) {
        throw new IOException("toolhost is shutting down", e);
      }
      Optional<Path> setsid = Programs.findInSystem("setsid");
      // The name differs between hosts, so that one run by another keeps the outer mark too.
      String markName = MARK_PREFIX + ProcessHandle.current().pid();
      launcher =
          new Launcher(
              setsid.isPresent() ? List.of(setsid.get().toString()) : List.of(), markName, hook);
    }
    return launcher;
  }

  private void endAtShutdown() {
    try {
      ended.await(windUpSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    endAll();
  }

  private void endAll() {
    gate.writeLock().lock();
    try {
      closed = true;
    } finally {
      gate.writeLock().unlock();
    }
    List<ProcessTree> all = List.copyOf(trees);
    ProcessTree.end(all, ProcessTree.SHORT_GRACE);
    all.forEach(ProcessTree::close);
    ended.countDown();
  }

  @Override
  public void close() {
    endAll();
    synchronized (this) {
      if (launcher != null) {
        try {
          Runtime.getRuntime().removeShutdownHook(launcher.shutdownHook());
        } catch (IllegalStateException shuttingDown) {
          // The hook is running, and has nothing left to do.
        }
      }
    }
  }
}
