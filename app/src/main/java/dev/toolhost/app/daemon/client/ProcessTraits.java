package dev.toolhost.app.daemon.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.Map;

/**
 * What a call takes from the process that runs it, and a daemon cannot take on for one caller. A
 * daemon serves only callers whose traits equal its own.
 */
public final class ProcessTraits {
  /** Variables that the JVM reads once, at its start. */
  public static final List<String> VARIABLES =
      List.of(
          "TOOLHOST_JAVA_OPTS",
          "JAVA_TOOL_OPTIONS",
          "JDK_JAVA_OPTIONS",
          "_JAVA_OPTIONS",
          "LD_PRELOAD",
          "TZ");

  private static final List<String> STATUS_FIELDS =
      List.of(
          "Umask",
          "Uid",
          "Gid",
          "Groups",
          "CapEff",
          "CapBnd",
          "CapAmb",
          "NoNewPrivs",
          "Seccomp",
          "Seccomp_filters",
          "Cpus_allowed");

  private static final List<String> NAMESPACES = List.of("mnt", "net", "pid", "user", "ipc", "uts");

  /** Compared in place of the control group itself, which desktops make anew for each terminal. */
  private static final List<String> GROUP_LIMITS = List.of("memory.max", "cpu.max");

  /** In {@code /proc/self/stat}, counting from the field after the program's name. */
  private static final int NICE_FIELD = 16;

  private ProcessTraits() {}

  /** Changes when toolhost is rebuilt, upgraded or run on another JVM. */
  public static String build() {
    StringBuilder build = new StringBuilder(System.getProperty("java.home"));
    build.append(' ').append(System.getProperty("java.vm.version"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      File file = new File(entry);
      build.append(' ').append(entry).append(' ').append(file.lastModified());
      build.append(' ').append(file.length());
    }
    return build.toString();
  }

  /** This process's traits, given the environment that it was started with. */
  public static String of(Map<String, String> environment) throws IOException {
    StringBuilder traits = new StringBuilder();
    for (String name : VARIABLES) {
      traits.append(environment.getOrDefault(name, "")).append('\n');
    }
    if (new File("/proc/self/status").exists()) {
      addFromProc(traits);
    } else {
      Process shell = new ProcessBuilder("/bin/sh", "-c", "umask; ulimit -a; id").start();
      traits.append(text(shell.getInputStream()));
    }
    return traits.toString();
  }

  private static void addFromProc(StringBuilder traits) throws IOException {
    String status = read("/proc/self/status");
    for (String field : STATUS_FIELDS) {
      traits.append(restOfLine(status, "\n" + field + ":")).append('\n');
    }
    String stat = read("/proc/self/stat");
    traits.append(stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1)[NICE_FIELD]);
    traits.append(read("/proc/self/limits")).append(read("/proc/self/attr/current"));
    for (String namespace : NAMESPACES) {
      Path link = Path.of("/proc/self/ns/" + namespace);
      traits.append(link.toFile().exists() ? Files.readSymbolicLink(link) : "");
    }
    traits.append(Files.readAttributes(Path.of("/"), BasicFileAttributes.class).fileKey());
    String group = "/sys/fs/cgroup" + restOfLine("\n" + read("/proc/self/cgroup"), "\n0::") + "/";
    for (String name : GROUP_LIMITS) {
      String limit = read(group + name);
      traits.append(limit.startsWith("max") ? "" : limit);
    }
  }

  private static String restOfLine(String text, String label) {
    int start = text.indexOf(label);
    return start < 0 ? "" : text.substring(start + label.length(), text.indexOf('\n', start + 1));
  }

  private static String read(String file) {
    try {
      return new File(file).exists() ? text(new FileInputStream(file)) : "";
    } catch (IOException notInThisKernel) {
      return "";
    }
  }

  private static String text(InputStream source) throws IOException {
    try (source) {
      return new String(source.readAllBytes(), UTF_8);
    }
  }
}
