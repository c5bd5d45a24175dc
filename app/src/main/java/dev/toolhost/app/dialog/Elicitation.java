package dev.toolhost.app.dialog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.ToolException;
import dev.toolhost.app.console.DesktopBrowser;
import dev.toolhost.app.console.Invocation;
import dev.toolhost.app.console.Keyboard;
import dev.toolhost.app.render.ControlCharacters;
import dev.toolhost.app.render.Palette;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Answers one server's {@code elicitation/create}: from flags, at the keyboard, or by declining.
 */
record Elicitation(
    String server,
    Invocation invocation,
    Palette palette,
    Answers answers,
    Consumer<String> notices) {
  JsonNode answer(JsonNode request) throws ToolException, InterruptedException {
    String message = request.path("message").asText();
    return request.path("mode").asText().equals("url")
        ? visit(message, request.path("url").asText())
        : form(message, Field.allOf(request.path("requestedSchema")));
  }

  private JsonNode form(String message, List<Field> fields)
      throws ToolException, InterruptedException {
    Optional<String> action = answers.action(fields);
    if (action.isPresent() && !action.get().equals("accept")) {
      return result(action.get());
    }
    ObjectNode values = answers.valuesFor(fields);
    List<String> missing =
        fields.stream()
            .filter(
                field ->
                    field.required()
                        && !values.has(field.name())
                        && field.defaultValue().isMissingNode())
            .map(Field::name)
            .toList();
    boolean answered = action.isPresent() || !values.isEmpty();
    if (answered && missing.isEmpty()) {
      return accept(values);
    }
    if (invocation.keyboard().isPresent()) {
      return askPerson(message, fields, values);
    }
    StringBuilder wanted = new StringBuilder(declined("asked for input", message));
    for (Field field : fields) {
      wanted
          .append("\n  ")
          .append(
              ControlCharacters.oneLine(
                  field.summary() + (field.choices().isEmpty() ? "" : " " + field.choices())));
    }
    wanted.append("\nTo answer, pass");
    for (String name : missing) {
      wanted.append(" --answer ").append(ControlCharacters.oneLine(name)).append("=VALUE");
    }
    notices.accept(
        wanted
            + (missing.isEmpty() ? " --answer action=accept" : "")
            + (fields.size() > missing.size()
                ? ", and --answer key=value for any other field."
                : ""));
    return result("decline");
  }

  private JsonNode askPerson(String message, List<Field> fields, ObjectNode values)
      throws InterruptedException {
    Form form = new Form(invocation.keyboard(), palette);
    Card card = form.card().heading("Server \"" + server + "\" asks for input").quote(message);
    if (!fields.isEmpty()) {
      card.aside("Fields: " + String.join(", ", fields.stream().map(Field::name).toList()));
    }
    char key =
        decide(card.option('y', fields.isEmpty() ? "accept" : "fill in the form"), "Answer?");
    if (key == 'y' && !fields.isEmpty()) {
      do {
        key = form.fill(fields, values) ? review(form, fields, values) : 'c';
      } while (key == 'e');
    }
    return key == 'y' ? accept(values) : refusal(key);
  }

  private char review(Form form, List<Field> fields, ObjectNode values)
      throws InterruptedException {
    Card card = form.card().heading("For server \"" + server + "\"");
    for (Field field : fields) {
      if (values.has(field.name())) {
        card.quote(
            ControlCharacters.oneLine(field.name())
                + ": "
                + Form.shown(field, values.path(field.name())));
      }
    }
    return decide(card.option('y', "accept, and send this").option('e', "edit"), "Send?");
  }

  private JsonNode visit(String message, String address)
      throws ToolException, InterruptedException {
    Optional<URI> page = webPage(address);
    if (page.isEmpty()) {
      notices.accept(
          "Server \""
              + server
              + "\" asked you to open "
              + ControlCharacters.oneLine(address)
              + ", which is no web page. It was declined.");
      return result("decline");
    }
    String url = page.get().toASCIIString();
    Optional<String> action = answers.action(List.of());
    if (action.isPresent()) {
      notices.accept("Server \"" + server + "\" asks you to open " + url);
      return result(action.get());
    }
    Keyboard keyboard = invocation.keyboard();
    if (!keyboard.isPresent()) {
      notices.accept(
          declined("asked you to open " + url, message)
              + "\nTo agree, pass --answer action=accept");
      return result("decline");
    }
    Card card =
        new Card(keyboard.size(), palette)
            .heading("Server \"" + server + "\" asks you to open a web page")
            .quote(message)
            .note("Address: " + url)
            .warning("The site is " + page.get().getHost() + ". Open it only if you trust it.");
    char key = decide(card.option('y', "open it"), "Open?");
    if (key == 'y') {
      new DesktopBrowser(invocation, notices).launch(page.get());
      // Unwrapped, so that it can be clicked or copied where no browser opened.
      key =
          keyboard
                  .readLine("  " + url + "\nPress Enter when you have finished there. ", false)
                  .isPresent()
              ? 'y'
              : 'c';
    }
    return key == 'y' ? result("accept") : refusal(key);
  }

  private static Optional<URI> webPage(String address) {
    try {
      return Optional.of(new URI(address))
          .filter(uri -> uri.getHost() != null && DesktopBrowser.isWebPage(uri));
    } catch (URISyntaxException malformed) {
      return Optional.empty();
    }
  }

  private char decide(Card card, String question) throws InterruptedException {
    return card.option('n', "decline")
        .option('c', "cancel")
        .choose(invocation.keyboard(), question)
        .orElse('c');
  }

  private String declined(String what, String message) {
    return "Server \""
        + server
        + "\" "
        + what
        + " and was declined, since there is nobody to ask. It said: "
        + ControlCharacters.oneLine(message);
  }

  private static ObjectNode refusal(char key) {
    return result(key == 'n' ? "decline" : "cancel");
  }

  private static ObjectNode accept(ObjectNode values) {
    return result("accept").set("content", values);
  }

  private static ObjectNode result(String action) {
    return Json.object().put("action", action);
  }
}
