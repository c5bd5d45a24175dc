package dev.toolhost.tools.notebook;

import static dev.toolhost.api.ErrorKind.FAILED;
import static dev.toolhost.api.ErrorKind.INVALID_INPUT;
import static dev.toolhost.tools.Workbench.failure;
import static dev.toolhost.tools.Workbench.input;
import static dev.toolhost.tools.Workbench.structured;
import static dev.toolhost.tools.Workbench.text;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.tools.OnWorkbench;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class NotebookEditTest extends OnWorkbench {
  private static final String EXECUTED =
      """
      {
       "cells": [
        {
         "cell_type": "markdown",
         "id": "m0",
         "metadata": {"tolerance": 1e-05},
         "source": "gr\\u00fcn ü"
        },
        {
         "cell_type": "code",
         "execution_count": 3,
         "id": "c1",
         "metadata": {},
         "outputs": [{"output_type": "stream", "name": "stdout", "text": ["hi\\n"], "x": NaN}],
         "source": [
          "old"
         ]
        }
       ],
       "metadata": {"z": 1.10, "a": "\\/"},
       "nbformat": 4,
       "nbformat_minor": 5
      }
      """;
  private static final String CLEARED =
      EXECUTED
          .replace("count\": 3", "count\": null")
          .replaceAll("\"outputs\": .*", "\"outputs\": [],");

  private static String withoutIds(int cells) {
    return IntStream.range(0, cells)
        .mapToObj(i -> "{\"cell_type\":\"raw\",\"metadata\":{},\"source\":[\"" + i + "\"]}")
        .collect(
            Collectors.joining(
                ",", "{\"cells\":[", "],\"metadata\":{},\"nbformat\":4,\"nbformat_minor\":4}"));
  }

  private void given(String notebook) throws IOException {
    Files.writeString(bench.path("n.ipynb"), notebook);
    read();
  }

  private String read() {
    return text(bench.call("Read", "file_path", "n.ipynb"));
  }

  private String saved() throws IOException {
    return Files.readString(bench.path("n.ipynb"));
  }

  private Outcome edit(Object... fields) {
    return bench.session().call("NotebookEdit", input(fields).put("notebook_path", "n.ipynb"));
  }

  private List<String> sources() throws IOException {
    return Json.parse(saved()).findValues("source").stream()
        .map(source -> source.path(0).asText())
        .toList();
  }

  static List<UnaryOperator<String>> styles() {
    return List.of(
        text -> text,
        text -> text.replaceAll("(?m)^( +)", "$1$1").stripTrailing(),
        text -> text.replaceAll("\\G |(?m)^ ", "\t"),
        text -> "\uFEFF" + text.replace("\n", "\r\n"),
        text -> text.replaceAll("\n *", "").replace("\": ", "\":"));
  }

  @ParameterizedTest
  @MethodSource("styles")
  void changesOnlyTheCellAndInTheFilesOwnStyle(UnaryOperator<String> style) throws Exception {
    given(style.apply(EXECUTED));
    for (int after = -1; after < 2; after++) {
      text(edit("insert_after", after, "new_source", "x"));
      text(edit("cell_index", after + 1, "delete", true));
      assertThat(saved()).isEqualTo(style.apply(EXECUTED));
    }
    assertThat(text(edit("cell_id", "c1", "new_source", "a = 1\nb = 2")))
        .contains("outputs are cleared", "-old\n+a = 1\n+b = 2");
    assertThat(saved())
        .isEqualTo(style.apply(CLEARED.replace("\"old\"", "\"a = 1\\n\",\n    \"b = 2\"")));
  }

  @Test
  void appendsInOrderAndGivesEachIdAndPosition() throws Exception {
    given("{\n \"cells\": [],\n \"metadata\": {},\n \"nbformat\": 4,\n \"nbformat_minor\": 5\n}\n");
    List<String> ids = new ArrayList<>();
    for (String source : List.of("A", "B", "C")) {
      Outcome outcome = edit("edit_mode", "insert", "new_source", source);
      String id = structured(outcome).get("cell_id").asText();
      assertThat(outcome.text()).contains("cell " + ids.size() + " (id " + id + ")");
      ids.add(id);
    }
    assertThat(Json.parse(saved()).findValuesAsText("id")).isEqualTo(ids).doesNotHaveDuplicates();
    assertThat(saved())
        .startsWith(
            "{\n \"cells\": [\n  {\n   \"cell_type\": \"code\",\n   \"execution_count\": null,\n   \"id\"");
    text(edit("insert_after", -1, "new_source", "\"top\" 雪🙂\t\\"));
    assertThat(sources()).containsExactly("\"top\" 雪🙂\t\\", "A", "B", "C");
  }

  @Test
  void cellsWithoutIdsGoByPositionAndGetNone() throws Exception {
    given(withoutIds(5));
    text(edit("cell_id", "cell-3", "edit_mode", "insert", "new_source", "new"));
    String after = saved();
    assertThat(sources()).containsExactly("0", "1", "2", "3", "new", "4");
    assertThat(
            failure(
                edit("cell_id", "cell-40", "edit_mode", "insert", "new_source", "x"),
                INVALID_INPUT))
        .contains("cell-0, cell-1", "cell-5.");
    assertThat(saved()).isEqualTo(after).doesNotContain("\"id\"");
  }

  @Test
  void anIdNeverSelectsAnotherCell() throws Exception {
    given(EXECUTED.replace("m0", "cell-0").replace("c1", "cell-1"));
    text(edit("cell_id", "cell-0", "edit_mode", "delete", "new_source", "ignored"));
    failure(edit("cell_id", "cell-0", "edit_mode", "delete"), INVALID_INPUT);
    given(EXECUTED.replace("m0", "c1"));
    assertThat(failure(edit("cell_id", "c1", "delete", true), INVALID_INPUT)).contains("both have");
  }

  @Test
  void deletesTheLastCell() throws Exception {
    given(withoutIds(1));
    text(edit("cell_index", 0, "delete", true));
    assertThat(saved()).isEqualTo(withoutIds(0));
  }

  @Test
  void aChangeOfTypeKeepsOnlyThatTypesFields() throws Exception {
    given(EXECUTED);
    text(edit("cell_index", 1, "cell_type", "markdown", "new_source", "old"));
    assertThat(saved()).doesNotContain("outputs", "execution_count", "\"code\"");
    text(edit("cell_index", 1, "cell_type", "code"));
    assertThat(saved()).isEqualTo(CLEARED);

    given(EXECUTED.replace("\"id\": \"m0\"", "\"attachments\": {}, \"id\": \"m0\""));
    assertThat(text(edit("cell_index", 0, "cell_type", "code"))).contains("Removed: attachments");
    assertThat(saved()).doesNotContain("attachments");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'cell_index':0,'insert_after':0,'new_source':'x'}",
        "{'cell_index':0,'cell_id':'c1','new_source':'x'}",
        "{'cell_index':0,'delete':true,'new_source':'x'}",
        "{'cell_index':0,'delete':true,'edit_mode':'replace'}",
        "{'cell_index':0,'edit_mode':'insert','new_source':'x'}",
        "{'insert_after':0,'delete':true}",
        "{'insert_after':2,'new_source':'x'}",
        "{'insert_after':0}",
        "{'cell_index':2,'new_source':'x'}",
        "{'cell_index':-1,'delete':true}",
        "{'cell_index':0}",
        "{'new_source':'x'}"
      })
  void badParametersChangeNothing(String json) throws Exception {
    given(EXECUTED);
    ObjectNode fields = (ObjectNode) Json.parse(json.replace('\'', '"'));
    failure(
        bench.session().call("NotebookEdit", fields.put("notebook_path", "n.ipynb")),
        INVALID_INPUT);
    assertThat(saved()).isEqualTo(EXECUTED);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "``|it is empty",
        "[]|not a JSON object",
        "{'cells':[|bad JSON at line 1",
        "{'cells':[],'nbformat':4}}|bad JSON",
        "{'cells':[]}|no nbformat",
        "{'nbformat':4}|no list of cells",
        "{'cells':[1],'nbformat':4}|cell 0",
        "{'worksheets':[],'nbformat':3}|nbconvert"
      })
  void namesWhatIsWrongWithAFile(String json, String reason) throws Exception {
    given(json.replace('\'', '"'));
    assertThat(read()).contains(reason, "shown as text");
    assertThat(failure(edit("insert_after", -1, "new_source", "x"), FAILED)).contains(reason);
    assertThat(saved()).isEqualTo(json.replace('\'', '"'));
  }

  @Test
  void readShowsCellsAndSummarisesLargeOutputs() throws Exception {
    String image = "A".repeat(2_000_000);
    given(
        EXECUTED.replace(
            "\"x\": NaN}",
            "\"x\": NaN}, {\"output_type\": \"display_data\", \"data\": {\"image/png\": \""
                + image
                + "\", \"text/plain\": ["
                + "\"row\\n\",".repeat(9000)
                + "\"\"]}}"));
    assertThat(read())
        .contains(
            "cell 0 (id m0, markdown) ---\ngrün ü\n",
            "cell 1 (id c1, code, execution 3) ---\nold\n",
            "(stdout) ---\nhi\n",
            "[image/png, 2000002 bytes, not shown]\nrow\n",
            "more bytes not shown]")
        .hasSizeLessThan(10_000);
    text(edit("cell_index", 0, "new_source", "new"));
    assertThat(saved()).contains(image);
  }

  @Test
  void sharesThePreviewAndTheStaleCheck() throws Exception {
    given(EXECUTED);
    assertThat(
            bench.preview(
                "NotebookEdit", "notebook_path", "n.ipynb", "cell_index", 1, "delete", true))
        .startsWith("Delete code cell 1")
        .endsWith("-old");
    Files.writeString(bench.path("n.ipynb"), CLEARED);
    assertThat(failure(edit("cell_index", 0, "delete", true), FAILED)).contains("has changed");
  }

  @Test
  void editMayNotBreakANotebook() throws Exception {
    given(EXECUTED);
    assertThat(
            failure(
                bench.call(
                    "Edit", "file_path", "n.ipynb", "old_string", "old", "new_string", "a\nb"),
                FAILED))
        .contains("NotebookEdit");
    assertThat(saved()).isEqualTo(EXECUTED);
  }

  @Test
  void theTypeThatACellAlreadyHasChangesNothing() throws Exception {
    given(EXECUTED);
    text(edit("cell_index", 1, "cell_type", "code"));
    assertThat(saved()).isEqualTo(EXECUTED);
  }

  @Test
  void anEmptyIdSelectsNoCell() throws Exception {
    given(withoutIds(1));
    failure(edit("cell_id", "", "delete", true), INVALID_INPUT);
    assertThat(saved()).isEqualTo(withoutIds(1));
  }

  @Test
  void aLongOutputOnOneLineShowsItsStart() throws Exception {
    given(EXECUTED.replace("[\"hi\\n\"]", "\"" + "x".repeat(9000) + "\""));
    assertThat(read()).contains("---\n" + "x".repeat(7999) + "[1002 more bytes not shown]");
  }

  @Test
  void refusesTooManyCells() throws Exception {
    bench.put("n.ipynb", "{\"nbformat\":4,\"cells\":[" + "{},".repeat(500_000) + "{}]}");
    assertThat(failure(edit("cell_index", 0, "delete", true), FAILED)).contains("over 500000");
  }

  @Test
  void aNotebookPastALimitIsReadAsText() throws Exception {
    Path file =
        bench.put(
            "n.ipynb",
            "{\"nbformat\":4,\"cells\":[{\"outputs\":[" + "0,".repeat(500_000) + "0]}]}");
    assertThat(read()).contains("over 500000", "shown as text", "1\t{");
    try (var sparse = new RandomAccessFile(file.toFile(), "rw")) {
      sparse.setLength((64 << 20) + 1);
    }
    assertThat(read()).startsWith("1\t{");
  }
}
