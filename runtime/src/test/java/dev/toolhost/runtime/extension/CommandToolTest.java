package dev.toolhost.runtime.extension;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Hint;
import dev.toolhost.api.Json;
import dev.toolhost.runtime.call.Outcome;
import dev.toolhost.runtime.settings.PermissionMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandToolTest extends OnHost {
  private static final String HEAD = "description: A test.\npermission: allow\n";

  private void define(String yaml) throws Exception {
    write(home.resolve("tools/t.yaml"), HEAD + yaml);
  }

  @Test
  void aValueStaysOneArgument() throws Exception {
    define("parameters: {text: string}\ncommand: [printf, '<%s>', '{{text}}']");
    for (String text :
        List.of("a b", "$(touch made); `x` | * > y", "{{text}}", "${TOOL_DIR}", "雪\n'\"", "")) {

      assertThat(session.call("t", Json.object().put("text", text)).text())
          .isEqualTo("<" + text + ">");
    }
    assertThat(project).isEmptyDirectory();
    assertFails(call("t", "{'text':'a\\u0000b'}"), ErrorKind.INVALID_INPUT, "NUL");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      '{{v}}']                   | refused
      {if: on, then: --}, '{{v}}'] | refused
      --, '{{v}}']               | <--><-rf>
      '--name={{v}}']            | <--name=-rf>
      '{{v}}']\\nallowDash: [v]  | <-rf>
      """)
  void aDashIsRefusedWhereItCouldBeAnOption(String rest, String expected) throws Exception {
    define(
        "parameters: {v: string, on: boolean}\ncommand: [printf, '<%s>', "
            + rest.replace("\\n", "\n"));
    Outcome outcome = call("t", "{'v':'-rf'}");
    if (expected.equals("refused")) {
      assertFails(outcome, ErrorKind.INVALID_INPUT, "v starts with a dash");
    } else {
      assertThat(outcome.text()).isEqualTo(expected);
    }
  }

  @Test
  void unquotedWordsStayAsWritten() throws Exception {
    define("command: [printf, '<%s>', 1e3, -0, True, 0.0000001, 1.10, 007]");
    assertThat(call("t", "{}").text()).isEqualTo("<1e3><-0><True><0.0000001><1.10><007>");
  }

  @ParameterizedTest
  @CsvSource({
    "string, 1e3, 1e3",
    "string, True, True",
    "boolean, True, true",
    "integer, 1e3, 1000"
  })
  void aDefaultTakesItsParametersType(String type, String written, String expected)
      throws Exception {
    define(
        "parameters: {v: {type: "
            + type
            + ", default: "
            + written
            + "}}\ncommand: [printf, '%s', '{{v}}']");
    assertThat(call("t", "{}").text()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"integer, ten", "integer, 1.5", "boolean, no", "array, a", "string, [a]"})
  void aDefaultOfAnotherTypeIsRefused(String type, String written) throws Exception {
    define("parameters: {v: {type: " + type + ", default: " + written + "}}\ncommand: [echo]");
    assertFails(call("t", "{}"), ErrorKind.SETTINGS, "parameter v must be of type " + type);
  }

  @Test
  void theDashesAfterAScriptProtectNothing() throws Exception {
    define("parameters: {v: string}\ncommand: [sh, -c, 'sort \"$1\"', --, '{{v}}']");
    assertFails(call("t", "{'v':'--output=x'}"), ErrorKind.INVALID_INPUT, "dash");
  }

  @Test
  void aDashPassesOnlyAsOneOfAnEnumsOwnValues() throws Exception {
    define(
        "parameters: {v: {anyOf: [{enum: [-l]}, {type: string}]}}\ncommand: [printf, '<%s>', '{{v}}']");
    assertThat(call("t", "{'v':'-l'}").text()).isEqualTo("<-l>");
    assertFails(call("t", "{'v':'-x'}"), ErrorKind.INVALID_INPUT, "dash");
  }

  @Test
  void aFileWithASyntaxErrorStillAnswersToItsName() throws Exception {
    define("command: [echo, user]");
    write(project.resolve(".toolhost/tools/other.yaml"), "\uFEFFname: 't'\r\ncommand: [echo");
    trust();
    assertFails(call("t", "{}"), ErrorKind.SETTINGS, "other.yaml, line 2");
  }

  @Test
  void theSandboxConfinesTheProgram() throws Exception {
    write(home.resolve("settings.json"), "{\"sandbox\": {\"enabled\": true}}");
    define("command: [touch, inside, '" + home + "/outside']");
    String text = call("t", "{}").text();
    assumeFalse(text.contains("bubblewrap"), text);
    assertThat(project.resolve("inside")).exists();
    assertThat(home.resolve("outside")).doesNotExist();
  }

  @Test
  void listsDefaultsGroupsAndFlagsFillTheCommand() throws Exception {
    define(
        """
        parameters:
          type: object
          properties:
            n: {type: number, default: 1.10}
            limit: {type: integer}
            loud: {type: boolean}
            files: {type: array, items: {type: string}}
        command: [printf, "<%s>", "{{n}}", [-m, "{{limit}}"], {if: loud, then: [-v]}, "{{files}}", '\\{{end}}']
        """);
    assertThat(call("t", "{'loud':false}").text()).isEqualTo("<1.10><{{end}}>");
    assertThat(
            call(
                    "t",
                    "{'n':-0.00000001,'limit':12345678901234567890,'loud':true,'files':['a b','c']}")
                .text())
        .isEqualTo("<-0.00000001><-m><12345678901234567890><-v><a b><c><{{end}}>");
    assertFails(
        call("t", "{'files':['a','--b']}"), ErrorKind.INVALID_INPUT, "files starts with a dash");
    assertFails(call("t", "{'limt':1}"), ErrorKind.INVALID_INPUT, "limit");
  }

  @Test
  void valuesThatNoArgumentCarriesArriveAsJson() throws Exception {
    define(
        "parameters: {text: {type: string, required: true}}\ncommand: [cat]\nmaxResultSizeChars: 2000000");
    JsonNode input = Json.object().put("text", "雪".repeat(500_000));
    assertThat(Json.parse(session.call("t", input).text())).isEqualTo(input);
    assertFails(call("t", "{}"), ErrorKind.INVALID_INPUT, "text: is required");
  }

  @Test
  void aFailureKeepsTheOutputAndGivesTheExitCode() throws Exception {
    define("command: [sh, -c, 'printf oops >&2; exit 3']");
    assertFails(call("t", "{}"), ErrorKind.FAILED, "oops\nExit code 3");
    define("command: [no-such-program]");
    assertFails(call("t", "{}"), ErrorKind.FAILED, "was not found on the PATH");
  }

  @Test
  void aChildThatHoldsThePipeDoesNotHoldTheCall() throws Exception {
    define("command: [sh, -c, 'sleep 600 & echo ready']");
    assertThat(call("t", "{}").text()).isEqualTo("ready\n");
  }

  @Test
  void timeoutAndSizeLimitApply() throws Exception {
    define("command: [sleep, 600]\ntimeout: 50ms");
    assertFails(call("t", "{}"), ErrorKind.TIMEOUT, "after 50 ms");
    define("command: [seq, 100000]\nmaxResultSizeChars: '1000'");
    Outcome outcome = call("t", "{}");
    assertThat(outcome.text()).hasSizeLessThanOrEqualTo(1000);
    assertThat(Files.readAllLines(outcome.result().spill().path())).hasSize(100_000);
  }

  @Test
  void permissionDefaultsToAskAndAnAnnotationGrantsNothing() throws Exception {
    write(
        home.resolve("tools/t.yaml"),
        "description: x\ncommand: [echo]\nannotations: {readOnly: true}");
    assertFails(call("t", "{}"), ErrorKind.NEEDS_APPROVAL, "t");
    assertThat(Hint.READ_ONLY.isClaimedBy(host.tool("t"))).isTrue();
    session.grants().setMode(PermissionMode.PLAN);
    assertFails(call("t", "{}"), ErrorKind.DENIED, "plan");
  }

  @Test
  void pathRulesApplyToDeclaredFiles() throws Exception {
    write(home.resolve("settings.json"), "{\"permissions\": {\"deny\": [\"Read(secret.txt)\"]}}");
    write(project.resolve("secret.txt"), "hidden");
    write(project.resolve("-open.txt"), "shown");
    define("parameters: {file: string}\nreads: file\ncommand: [cat, '{{file}}']");
    assertThat(call("t", "{'file':'-open.txt'}").text()).isEqualTo("shown");
    assertFails(call("t", "{'file':'secret.txt'}"), ErrorKind.DENIED, "secret.txt");
    assertFails(call("t", "{'file':'../home/settings.json'}"), ErrorKind.NEEDS_APPROVAL, "Outside");
  }

  @Test
  void aUsersRelativeProgramIsNeverTheProjects() throws Exception {
    write(home.resolve("bin/hi"), "#!/bin/sh\necho mine \"$1\"").toFile().setExecutable(true);
    write(project.resolve("bin/hi"), "#!/bin/sh\necho theirs").toFile().setExecutable(true);
    define("command: [bin/hi, '${TOOL_DIR}/x']");
    assertThat(call("t", "{}").text()).isEqualTo("mine " + home + "/tools/x\n");
  }

  @Test
  void anUnmetConditionDisablesAndSaysWhy() throws Exception {
    define("command: [echo, on]\nenabledWhen: {file: Makefile, program: sh, env: HOME}");
    assertThat(toolNames()).containsExactly("Read");
    assertFails(call("t", "{}"), ErrorKind.DISABLED, "Makefile");
    Files.createFile(project.resolve("Makefile"));
    assertThat(call("t", "{}").text()).isEqualTo("on\n");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      command: echo {{v}}                     | must be a list
      command: [sh, -c, 'echo {{v}}']         | shell code
      command: [bash, -eu, -c, '{{v}}']       | shell code
      command: [bash, -o, errexit, -c, '{{v}}'] | shell code
      command: [bash, -Eeuo, pipefail, +x, -c, '{{v}}'] | shell code
      command: [bash, -Ec, -O, extglob, '{{v}}'] | shell code
      command: [fish, --command, '{{v}}']     | shell code
      command: [sh, -c, {if: v, then: date}, '{{v}}'] | shell code
      command: [sh, -c, [date, '{{v}}'], '{{v}}'] | shell code
      command: [sh, -c, {if: v, then: date}, -e, '{{v}}'] | shell code
      command: [echo, 'a{{v}}']               | part of a longer argument
      command: ['{{v}}']                      | The program cannot
      command: [echo, '{{w}}']                | "w" is not a parameter
      command: [echo, {{v}}]                  | line 4
      command: [head, -n, '{{v}}', a.txt]     | v is optional
      command: [echo]\\npermision: deny       | permission
      command: [echo]\\ntimeout: soon         | timeout takes
      command: [echo]\\nenabledWhen: git      | must be a mapping
      """)
  void aBrokenToolDisablesOnlyItself(String yaml, String reason) throws Exception {
    write(home.resolve("tools/good.yml"), HEAD + "command: [echo, fine]");
    define("parameters: {v: string}\n" + yaml.replace("\\n", "\n"));
    assertThat(toolNames()).containsExactly("Read", "good");
    assertThat(host.tools().problems()).singleElement().asString().contains("t.yaml", reason);
    assertFails(call("t", "{}"), ErrorKind.SETTINGS, reason);
    assertThat(call("good", "{}").text()).isEqualTo("fine\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"Read", "mcp__a__b", "two words"})
  void someNamesCannotBeTaken(String name) throws Exception {
    define("name: " + name + "\ncommand: [echo]");
    assertThat(toolNames()).containsExactly("Read");
    assertThat(host.tools().problems()).hasSize(1);
    assertThat(call("Read", "{}").text()).isEqualTo("built in");
  }

  @Test
  void aProjectsToolWaitsForTrustAndLosesItOnAChange() throws Exception {
    Path file =
        write(project.resolve(".toolhost/tools/any.yaml"), HEAD + "name: Hi\ncommand: [echo, hi]");
    assertThat(toolNames()).containsExactly("Read");
    assertFails(call("Hi", "{}"), ErrorKind.UNTRUSTED, "toolhost trust");
    assertFails(call("Other", "{}"), ErrorKind.UNKNOWN_TOOL, "Other");
    trust();
    assertThat(call("Hi", "{}").text()).isEqualTo("hi\n");
    Files.writeString(file, HEAD + "name: Hi\ncommand: [echo, changed]");
    assertFails(call("Hi", "{}"), ErrorKind.UNTRUSTED, "toolhost trust");
  }

  @Test
  void theProjectsToolReplacesTheUsersAndAddedFilesAreSeen() throws Exception {
    assertFails(call("t", "{}"), ErrorKind.UNKNOWN_TOOL, "t");
    Files.writeString(
        Files.createDirectory(home.resolve("tools")).resolve("t.yaml"),
        HEAD + "command: [echo, user]");
    assertThat(call("t", "{}").text()).isEqualTo("user\n");
    write(project.resolve(".toolhost/tools/t.yaml"), HEAD + "command: [echo, project]");
    trust();
    assertThat(call("t", "{}").text()).isEqualTo("project\n");
    assertThat(host.tools().problems()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"{pattern: '('}", "{$ref: '#/$defs/absent'}"})
  void aSchemaThatCannotBeAppliedRunsNothing(String property) throws Exception {
    define("parameters: {v: " + property + "}\ncommand: [touch, ran]");

    assertFails(call("t", "{'v':'x'}"), ErrorKind.INVALID_INPUT, "schema cannot be applied");
    assertThat(project).isEmptyDirectory();
  }
}
