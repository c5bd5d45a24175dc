package dev.toolhost.runtime.shell;

import org.jspecify.annotations.Nullable;

/**
 * A program that runs the command given as its arguments.
 *
 * @param skipped operands that come before that command
 */
record Launcher(Options.Syntax syntax, int skipped, Trust trust) {
  enum Trust {
    /** Changes nothing that matters, so the inner command's rule is enough. */
    HARMLESS,
    /** An allow rule has to name the launcher. */
    NAMED,
    /** Only a rule without wildcards approves it. */
    EXACT
  }

  static @Nullable Launcher named(String program) {
    return switch (program) {
      case "timeout" ->
          of(
              "v",
              "sk",
              "foreground preserve-status verbose signal= kill-after=",
              1,
              Trust.HARMLESS);
      case "time" -> of("pv", "", "", 0, Trust.HARMLESS);
      case "nice" -> of("0123456789", "n", "adjustment=", 0, Trust.HARMLESS);
      case "stdbuf" -> of("", "ioe", "input= output= error=", 0, Trust.HARMLESS);
      case "command" -> of("pvV", "", "", 0, Trust.HARMLESS);
      case "nohup", "builtin", "noglob" -> of("", "", "", 0, Trust.HARMLESS);
      case "env" -> of("i0v", "uC", "ignore-environment unset= chdir=", 0, Trust.HARMLESS);
      case "xargs" ->
          of(
              "0rtpxo",
              "adEILnPs",
              "null no-run-if-empty verbose max-args= max-procs= delimiter= arg-file=",
              0,
              Trust.HARMLESS);
      case "exec" -> of("cl", "a", "", 0, Trust.NAMED);
      case "sudo", "doas" ->
          of("AbEHknPS", "CDghpRTUu", "user= group= preserve-env non-interactive", 0, Trust.NAMED);
      case "busybox", "toybox", "unbuffer" -> of("", "", "", 0, Trust.NAMED);
      case "strace", "ltrace" -> of("cfqtTvy", "eops", "", 0, Trust.NAMED);
      case "chroot", "taskset", "chrt" -> of("abcfior", "", "", 1, Trust.NAMED);
      case "unshare", "nsenter", "runuser", "su", "script", "parallel" ->
          of("", "", "", 0, Trust.EXACT);
      case "setsid" -> of("cfw", "", "ctty fork wait", 0, Trust.EXACT);
      case "ionice" -> of("t", "cn", "class= classdata=", 0, Trust.EXACT);
      case "flock" -> of("sxenoFu", "wE", "shared exclusive nonblock timeout=", 1, Trust.EXACT);
      case "watch" -> of("bcdegptx", "n", "interval= differences", 0, Trust.EXACT);
      default -> null;
    };
  }

  private static Launcher of(String plain, String valued, String names, int skipped, Trust trust) {
    return new Launcher(new Options.Syntax(plain, valued, names), skipped, trust);
  }
}
