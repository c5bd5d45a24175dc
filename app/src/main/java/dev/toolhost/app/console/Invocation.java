package dev.toolhost.app.console;

import java.io.BufferedInputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * One command line with its surroundings. Commands use this and never {@link System}, so that they
 * behave alike in their own process, in the daemon and in a test. An interrupt cancels a command.
 */
public record Invocation(
    List<String> arguments,
    Path directory,
    Map<String, String> environment,
    InputStream in,
    OutputStream out,
    OutputStream err,
    Terminals terminals,
    Keyboard keyboard) {
  /** With nobody to ask. */
  public Invocation(
      List<String> arguments,
      Path directory,
      Map<String, String> environment,
      InputStream in,
      OutputStream out,
      OutputStream err,
      Terminals terminals) {
    this(arguments, directory, environment, in, out, err, terminals, Keyboard.NONE);
  }

  /** Which of the three streams are a terminal. */
  public record Terminals(boolean in, boolean out, boolean err) {
    public static final Terminals NONE = new Terminals(false, false, false);

    /** Whether they understand no escape sequences. */
    public static boolean areDumb(Map<String, String> environment) {
      String type = environment.getOrDefault("TERM", "");
      return type.isEmpty() || type.startsWith("dumb");
    }
  }

  /** The launcher sets LC_ALL for the JVM, and passes the caller's own value under this name. */
  private static final String CALLER_LOCALE = "TOOLHOST_CALLER_LC_ALL";

  @SuppressWarnings("SystemConsoleNull") // Java 17 and 25 both give null without a terminal.
  public static Invocation ofThisProcess(List<String> arguments) {
    Map<String, String> environment = new HashMap<>(System.getenv());
    String callerLocale = environment.remove(CALLER_LOCALE);
    if (callerLocale != null) {
      environment.remove("LC_ALL");
      if (!callerLocale.isEmpty()) {
        environment.put("LC_ALL", callerLocale);
      }
    }
    // Java cannot test one stream by itself, so the launcher lists the descriptors.
    String descriptors = System.getProperty("toolhost.terminals");
    if (descriptors == null) {
      descriptors = System.console() == null ? "" : "012";
    }
    Terminals terminals =
        new Terminals(
            descriptors.contains("0"), descriptors.contains("1"), descriptors.contains("2"));
    return new Invocation(
        arguments,
        Path.of("").toAbsolutePath(),
        environment,
        // Unbuffered, a bulk read seeks, which fails on a pipe.
        new BufferedInputStream(new FileInputStream(FileDescriptor.in)),
        new FileOutputStream(FileDescriptor.out),
        new FileOutputStream(FileDescriptor.err),
        terminals,
        terminals.in() && terminals.err() ? new ProcessKeyboard() : Keyboard.NONE);
  }
}
