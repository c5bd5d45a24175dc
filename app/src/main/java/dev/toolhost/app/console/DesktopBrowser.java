package dev.toolhost.app.console;

import dev.toolhost.mcp.auth.Browser;
import dev.toolhost.runtime.process.Programs;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Shows a login page's address, and opens it where there is a desktop. */
public record DesktopBrowser(Invocation invocation, Consumer<String> notices) implements Browser {
  @Override
  public void open(String server, URI page) {
    notices.accept("To log in to " + server + ", open:\n" + page);
    launch(page);
  }

  /**
   * Opens a web page if it can. Any other kind of address could start a program, and is left alone.
   */
  public void launch(URI page) {
    String opener = opener();
    if (opener.isEmpty() || !isWebPage(page)) {
      return;
    }
    // Not one of the host's processes: the user's browser must outlive it, and its Ctrl-C.
    List<String> command = new ArrayList<>();
    Programs.findInSystem("setsid").ifPresent(setsid -> command.add(setsid.toString()));
    command.addAll(List.of(opener, page.toASCIIString()));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD);
    builder.environment().clear();
    builder.environment().putAll(invocation.environment());
    try {
      builder.start().getOutputStream().close();
    } catch (IOException ignored) {
      // The address has been shown.
    }
  }

  public static boolean isWebPage(URI address) {
    return "http".equalsIgnoreCase(address.getScheme())
        || "https".equalsIgnoreCase(address.getScheme());
  }

  private String opener() {
    Map<String, String> environment = invocation.environment();
    boolean desktop =
        environment.containsKey("DISPLAY") || environment.containsKey("WAYLAND_DISPLAY");
    String standard =
        System.getProperty("os.name").startsWith("Mac") ? "open" : desktop ? "xdg-open" : "";
    return environment.getOrDefault("BROWSER", standard);
  }
}
