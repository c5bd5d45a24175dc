package dev.toolhost.runtime.extension;

import java.util.regex.Pattern;

/**
 * How far a command's fixed arguments have come through a shell's options, which says whether the
 * next argument would be run as code.
 *
 * @param inOptions the program is a shell, and only options have followed it
 * @param settingIsNext the last option, such as {@code -o}, takes a value
 * @param sawScriptOption there has been a {@code -c}
 */
record ShellOptions(
    boolean inOptions, boolean settingIsNext, boolean scriptIsNext, boolean sawScriptOption) {
  static final ShellOptions NONE = new ShellOptions(false, false, false, false);
  private static final Pattern SHELL = Pattern.compile("(.*/)?(ba|da|z|k|fi|a|c|tc)?sh");
  private static final Pattern SCRIPT_OPTION = Pattern.compile("-[A-Za-z]*c[A-Za-z]*|--command");
  private static final Pattern SETTING_OPTION =
      Pattern.compile("[-+][A-Za-z]*[oO]|--rcfile|--init-file");

  ShellOptions after(String argument) {
    boolean continues =
        inOptions && (settingIsNext || argument.startsWith("-") || argument.startsWith("+"));
    boolean script = continues && (scriptIsNext || SCRIPT_OPTION.matcher(argument).matches());
    return new ShellOptions(
        continues || SHELL.matcher(argument).matches(),
        SETTING_OPTION.matcher(argument).matches(),
        script,
        sawScriptOption || script);
  }
}
