package dev.toolhost.runtime.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@EnabledOnOs(value = OS.LINUX, disabledReason = "the sandbox is for Linux")
class SandboxSettingsTest extends SandboxFixture {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "null",
        "false",
        "{}",
        "{'autoAllowBashIfSandboxed': true}",
        "{'enabled': false, 'unknown': 1}"
      })
  void offLeavesCommandsAloneAndAllowsNothing(String value) throws Exception {
    Sandbox sandbox = load(scratch, value);
    assertThat(sandbox.forCommands(processes)).isSameAs(processes);
    assertThat(sandbox.forServer("plain", null, processes)).isSameAs(processes);
    assertThat(sandbox.autoAllowsBash()).isFalse();
  }

  @Test
  void commandsRunUnaskedOnlyWhenThatIsSet() throws Exception {
    assertThat(load(scratch, "true").autoAllowsBash()).isFalse();
    assertThat(
            load(scratch, "{'enabled': true, 'autoAllowBashIfSandboxed': true}").autoAllowsBash())
        .isTrue();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "'on'| must be an object",
        "{'enabled': 'yes'}| sandbox.enabled",
        "{'enable': true}| sandbox.enable ",
        "{'enabled': true, 'filesystem': {'denyread': ['a']}}| sandbox.filesystem.denyread",
        "{'enabled': true, 'filesystem': {'denyRead': 'a'}}| list of strings",
        "{'enabled': true, 'filesystem': {'denyRead': ['*.pem']}}| plain paths",
        "{'enabled': true, 'bwrapPath': 'absent'}| was not found",
        "{'enabled': true, 'bwrapPath': '/bin/false'}| does not work here"
      })
  void sandboxThatCannotBeHadRefusesTheCommand(String value, String reason) throws Exception {
    Sandbox sandbox = load(scratch, value);
    assertThatThrownBy(() -> run(sandbox.forCommands(processes), "touch made"))
        .hasMessageContainingAll("refused", reason);
    assertThat(sandbox.check(processes)).get().asString().contains(reason);
    assertThat(project).isEmptyDirectory();
  }

  @Test
  void whatIsEnforcedMoreTightlyIsNamed() throws Exception {
    Sandbox sandbox =
        load(
            scratch,
            "{'enabled': true, 'excludedCommands': ['docker'], 'allowUnsandboxedCommands': false, 'network': {'allowedDomains': ['example.com']}}");
    assertThat(sandbox.warnings())
        .satisfiesExactly(
            first -> assertThat(first).contains("excludedCommands", "tighter"),
            second -> assertThat(second).contains("allowedDomains", "It has none"));
    assertThat(
            load(scratch, "{'enabled': true, 'network': true}", "WebFetch(domain:example.com)")
                .warnings())
        .singleElement()
        .asString()
        .contains("WebFetch");
  }
}
