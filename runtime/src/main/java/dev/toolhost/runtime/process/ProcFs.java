package dev.toolhost.runtime.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;

/** Reads Linux's table of processes. */
final class ProcFs {
  /** Past this many ids, listing the table is cheaper than trying each. */
  private static final int MAX_PROBES = 256;

  private static final int MAX_EXEC_WAITS = 100;
  private static final long EXEC_WAIT_NANOS = 1_000_000;

  // Fields of a stat file, counted from after the name.
  private static final int STATE = 0;
  private static final int PARENT = 1;
  private static final int SESSION = 3;
  private static final int FLAGS = 6;
  private static final int THREADS = 17;
  private static final int CODE_START = 23;
  private static final int EXIT_SIGNAL = 35;
  private static final int ENVIRONMENT_START = 47;
  private static final int ENVIRONMENT_END = 48;

  private static final int EXITING_FLAG = 4;

  /** A running process: neither a thread nor one that is already exiting. */
  record Entry(long pid, long parent, long session) {}

  private ProcFs() {}

  static boolean isPresent() {
    return new File("/proc/self/stat").exists();
  }

  static List<Entry> all() {
    List<Entry> entries = new ArrayList<>();
    long newest = lastPid();
    for (String name : Objects.requireNonNullElse(new File("/proc").list(), new String[0])) {
      if (Character.isDigit(name.charAt(0))) {
        add(entries, Long.parseLong(name));
      }
    }
    addAfter(entries, newest);
    return entries;
  }

  /** At least the processes with later ids, which for a short command are few or none. */
  static List<Entry> startedAfter(long pid) {
    List<Entry> entries = new ArrayList<>();
    return addAfter(entries, pid) ? entries : all();
  }

  /** Follows new ids until none appears, so that a process cannot fork and exit unseen. */
  private static boolean addAfter(List<Entry> entries, long pid) {
    long seen = pid;
    for (long last = lastPid(); last != seen; last = lastPid()) {
      if (last < seen || last - pid > MAX_PROBES) {
        return false;
      }
      while (seen < last) {
        seen++;
        if (new File("/proc/" + seen).exists()) {
          add(entries, seen);
        }
      }
    }
    return true;
  }

  /** Waits out an exec, during which a process seems to have no environment. */
  static String environment(long pid) {
    String environment = read("/proc/" + pid + "/environ");
    for (int waits = 0;
        environment.isEmpty() && waits < MAX_EXEC_WAITS && mayHaveEnvironment(pid);
        waits++) {
      LockSupport.parkNanos(EXEC_WAIT_NANOS);
      environment = read("/proc/" + pid + "/environ");
    }
    return environment;
  }

  /** Code starts at 0 until a program is loaded, and is given as 1 for another user's process. */
  private static boolean mayHaveEnvironment(long pid) {
    String[] fields = stat(pid);
    return fields.length > ENVIRONMENT_END
        && !isExiting(fields)
        && (fields[CODE_START].equals("0")
            || !fields[ENVIRONMENT_START].equals(fields[ENVIRONMENT_END]))
        && new File("/proc/" + pid + "/environ").canRead();
  }

  static long lastPid() {
    String text = read("/proc/sys/kernel/ns_last_pid").trim();
    return text.isEmpty() ? -1 : Long.parseLong(text);
  }

  private static void add(List<Entry> entries, long pid) {
    String[] fields = stat(pid);
    if (fields.length <= EXIT_SIGNAL || fields[EXIT_SIGNAL].equals("-1")) {
      return;
    }
    if (!isExiting(fields) || !fields[THREADS].equals("1")) {
      entries.add(new Entry(pid, Long.parseLong(fields[PARENT]), Long.parseLong(fields[SESSION])));
    }
  }

  private static boolean isExiting(String[] fields) {
    return fields[STATE].equals("Z") || (Long.parseLong(fields[FLAGS]) & EXITING_FLAG) != 0;
  }

  private static String[] stat(long pid) {
    String stat = read("/proc/" + pid + "/stat");
    // The name before these fields is in brackets, and may hold spaces and brackets itself.
    return stat.substring(stat.lastIndexOf(')') + 1).trim().split(" ", -1);
  }

  /** Empty if the process has gone or is another user's. */
  private static String read(String file) {
    // Not Files.readAllBytes: it first asks for one byte, and some of these files answer only once.
    try (InputStream in = new FileInputStream(file)) {
      return new String(in.readAllBytes(), ISO_8859_1);
    } catch (IOException unreadable) {
      return "";
    }
  }
}
