package dev.toolhost.app.daemon.client;

import dev.toolhost.api.DaemonThreads;
import java.security.Security;

/** Shortens the JDK's own preparation for a first Unix socket, which is most of a client's work. */
final class SocketWarmup implements Runnable {
  private static final String PROVIDER_PROPERTY = "java.nio.channels.spi.SelectorProvider";
  private static final String LINUX_PROVIDER = "sun.nio.ch.EPollSelectorProvider";

  private SocketWarmup() {}

  static void start() {
    DaemonThreads.start("toolhost-socket-warmup", new SocketWarmup());
    // Unless the default is named, the JDK opens and indexes our whole jar to look for another.
    if (System.getProperty(PROVIDER_PROPERTY) == null
        && Class.forName(Object.class.getModule(), LINUX_PROVIDER) != null) {
      System.setProperty(PROVIDER_PROPERTY, LINUX_PROVIDER);
    }
  }

  /** The socket classes want a SecureRandom, so its provider is loaded on a second core. */
  @Override
  public void run() {
    Security.getProvider("SUN");
  }
}
