package dev.toolhost.app.doctor;

import dev.toolhost.api.Version;
import dev.toolhost.runtime.settings.SettingsRequest;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** Checks what does not depend on settings: Java, the start-up archive and toolhost's folder. */
final class InstallationChecks {
  private static final String ARCHIVE_OPTION = "-XX:SharedArchiveFile=";

  private InstallationChecks() {}

  static void run(SettingsRequest request, Report report) {
    report.ok(
        "java",
        "toolhost "
            + Version.current()
            + " on Java "
            + System.getProperty("java.version")
            + ", from "
            + System.getProperty("java.home"));
    String encoding = System.getProperty("sun.jnu.encoding", "UTF-8");
    if (!encoding.equals("UTF-8")) {
      report.warning(
          "java",
          "Java reads arguments and file names as " + encoding + ", which garbles other scripts.",
          "Install the locale C.UTF-8, and start toolhost with bin/toolhost or LC_ALL=C.UTF-8.");
    }
    archive(
        ManagementFactory.getRuntimeMXBean().getInputArguments(),
        System.getProperty("java.vm.info", "").contains("sharing"),
        report);
    home(request.home(), report);
  }

  /** Java drops an archive that does not fit without a word, and then shares no classes. */
  static void archive(List<String> javaOptions, boolean sharing, Report report) {
    Optional<Path> archive =
        javaOptions.stream()
            .filter(option -> option.startsWith(ARCHIVE_OPTION))
            .map(option -> Path.of(option.substring(option.indexOf('=') + 1)))
            .reduce((earlier, later) -> later);
    if (archive.isEmpty()) {
      report.warning(
          "archive",
          "There is no start-up archive, so each start is slower.",
          "Start toolhost with bin/toolhost, which makes one in lib/archives or under XDG_CACHE_HOME"
              + " (~/.cache). One of those must be writable. If making it failed, the reason is in"
              + " the file \"log\" there; delete that file's folder to try again.");
    } else if (sharing) {
      report.ok("archive", "In use: " + archive.get());
    } else {
      report.warning(
          "archive",
          "Java refused the start-up archive " + archive.get() + ", so each start is slower.",
          "Delete its folder, and the next start makes another. If that is refused too, an option"
              + " in TOOLHOST_JAVA_OPTS or JAVA_TOOL_OPTIONS does not suit it.");
    }
  }

  private static void home(Path home, Report report) {
    Path existing = home;
    while (!Files.exists(existing) && existing.getParent() != null) {
      existing = existing.getParent();
    }
    if (!Files.isDirectory(existing) || !Files.isWritable(existing)) {
      report.problem(
          "home",
          home + " is not a writable folder, so trust, logins, todos and the log cannot be saved.",
          "Make " + existing + " a writable folder, or set TOOLHOST_HOME to one.");
    } else if (existing.toFile().getUsableSpace() == 0) {
      report.problem(
          "home",
          home + " is on a full disk, so trust, logins, todos and the log cannot be saved.",
          "Free some space, or set TOOLHOST_HOME to a folder on another disk.");
    } else {
      report.ok("home", home.toString());
    }
  }
}
