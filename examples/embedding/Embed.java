import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.ToolHost;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.tools.BuiltinTools;

/** Prints the file that its argument names, under the project's rules, hooks and log. */
public final class Embed {
  public static void main(String[] arguments) throws ToolException {
    try (ToolHost host = ToolHost.builder().tools(BuiltinTools.all()).deny("Read(*.db)").build();
        Session session = host.openSession()) {
      Outcome outcome = session.call("Read", Json.object().put("file_path", arguments[0]));
      System.out.println(outcome.ok() ? outcome.text() : "Failed: " + outcome.text());
    }
  }
}
