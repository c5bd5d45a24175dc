package dev.toolhost.runtime.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import dev.toolhost.runtime.process.RandomJson;
import dev.toolhost.runtime.settings.Scratch;
import dev.toolhost.runtime.settings.Settings;
import java.util.List;
import java.util.Random;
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
  void onlyAPlainFalseSwitchesAServersSandboxOff() throws Exception {
    List<String> keys =
        List.of(
            "enabled",
            "autoAllowBashIfSandboxed",
            "filesystem",
            "network",
            "credentials",
            "denyRead",
            "allowWrite",
            "files",
            "envVars",
            "path",
            "name",
            "allowedDomains",
            "bwrapPath");
    List<String> texts = List.of("", "*", "~", "a/**", "雪", "a\0", "\ud800");
    Random random = new Random(5);
    Settings settings = new Scratch(scratch).load();
    Profile commands = Profile.forCommands(settings);
    for (int round = 0; round < 3000; round++) {
      JsonNode value = RandomJson.of(random, keys, texts, 4);
      Profile profile = Profile.forServer("s", value, settings, commands);
      boolean off =
          value.isNull()
              || BooleanNode.FALSE.equals(value.isObject() ? value.get("enabled") : value);
      assertThat(profile.enabled).as("%s", value).isEqualTo(!off);
      assertThat(profile.warnings().size())
          .isGreaterThanOrEqualTo(off ? 0 : profile.problems.size());
    }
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
