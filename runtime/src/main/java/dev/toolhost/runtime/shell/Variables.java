package dev.toolhost.runtime.shell;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Which variables a script may set without changing what its commands run, load or contact. */
final class Variables {
  private static final Set<String> HARMLESS =
      Set.of(
          "CI",
          "DEBUG",
          "VERBOSE",
          "TZ",
          "LANG",
          "LANGUAGE",
          "LC_ALL",
          "LC_CTYPE",
          "LC_COLLATE",
          "LC_TIME",
          "LC_NUMERIC",
          "LC_MESSAGES",
          "TERM",
          "COLORTERM",
          "COLUMNS",
          "LINES",
          "NO_COLOR",
          "FORCE_COLOR",
          "CLICOLOR",
          "CLICOLOR_FORCE",
          "NODE_ENV",
          "RAILS_ENV",
          "RUST_LOG",
          "RUST_BACKTRACE",
          "CARGO_TERM_COLOR",
          "GOOS",
          "GOARCH",
          "CGO_ENABLED",
          "GO111MODULE",
          "GOMAXPROCS",
          "PYTHONUNBUFFERED",
          "PYTHONDONTWRITEBYTECODE",
          "PYTHONHASHSEED",
          "LOG_LEVEL");

  private Variables() {}

  /** For a variable put into a command's environment. */
  static boolean isHarmless(String name) {
    return HARMLESS.contains(name);
  }

  /** What changes for the rest of a script once it sets this variable. */
  static List<Trait> traitsOfSetting(String name) {
    return switch (name) {
      case "HOME" -> List.of(Trait.CHANGES_HOME, Trait.BLURS_MOVES);
      case "CDPATH" -> List.of(Trait.BLURS_MOVES);
      case "GLOBIGNORE", "BASHOPTS" -> List.of(Trait.CHANGES_GLOBS);
      default -> List.of();
    };
  }

  /** For a variable that is only assigned. Programs and bash itself read upper-case ones. */
  static boolean isScriptsOwn(String name) {
    boolean lowerCase = name.equals(name.toLowerCase(Locale.ROOT));
    return isHarmless(name) || (lowerCase && !name.endsWith("_proxy") && !name.startsWith("npm_"));
  }
}
