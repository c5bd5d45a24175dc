package example;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.toolhost.api.Access;
import dev.toolhost.api.Permission;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.StringTokenizer;

/** A plugin's tool. Its input record gives it a schema, and its output is structured. */
public final class WordCount implements Tool<WordCount.Input, WordCount.Count> {
  public record Input(@JsonPropertyDescription("The file to count.") String file) {}

  public record Count(long words) {}

  @Override
  public String name() {
    return "WordCount";
  }

  @Override
  public String description() {
    return "Counts the words in a text file.";
  }

  @Override
  public Class<Input> inputType() {
    return Input.class;
  }

  @Override
  public Permission checkPermissions(Input input) {
    return Permission.ALLOW;
  }

  /** Declaring the read is what makes Read rules and the project's boundary apply. */
  @Override
  public List<Access> accesses(Input input, ToolContext context) {
    return List.of(Access.read(context.resolve(input.file())));
  }

  @Override
  public Count execute(Input input, ToolContext context) throws ToolException {
    Path file = context.resolve(input.file());
    try {
      return new Count(new StringTokenizer(Files.readString(file)).countTokens());
    } catch (IOException e) {
      throw ToolException.cannot("read " + file, e);
    }
  }
}
