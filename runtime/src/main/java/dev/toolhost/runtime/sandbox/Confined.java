package dev.toolhost.runtime.sandbox;

import dev.toolhost.api.ChildProcess;
import dev.toolhost.runtime.process.Processes;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/**
 * A sandboxed process tree, whose placeholders go once it has ended, even at the JVM's shutdown.
 */
final class Confined implements ChildProcess {
  private final ChildProcess child;
  private final Placeholders placeholders;
  private final Thread shutdownHook;

  private Confined(ChildProcess child, Placeholders placeholders) {
    this.child = child;
    this.placeholders = placeholders;
    this.shutdownHook = new Thread(this::endAtShutdown, "toolhost-end-sandbox");
  }

  static Confined own(ChildProcess child, Placeholders placeholders) {
    Confined confined = new Confined(child, placeholders);
    try {
      Runtime.getRuntime().addShutdownHook(confined.shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      confined.end();
    }
    return confined;
  }

  @Override
  public Process process() {
    return child.process();
  }

  @Override
  public boolean isTreeAlive() {
    return child.isTreeAlive();
  }

  @Override
  public void endTree(Duration grace) {
    child.endTree(grace);
  }

  @Override
  public void close() {
    end();
    try {
      Runtime.getRuntime().removeShutdownHook(shutdownHook);
    } catch (IllegalStateException shuttingDown) {
      // The hook is running, and has nothing left to do.
    }
  }

  private void endAtShutdown() {
    try {
      child.process().waitFor(Processes.windUpSeconds(), TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    end();
  }

  private void end() {
    child.close();
    placeholders.close();
  }
}
