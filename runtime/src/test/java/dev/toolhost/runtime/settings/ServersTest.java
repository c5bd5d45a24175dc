package dev.toolhost.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.TextNode;
import dev.toolhost.api.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ServersTest {
  private Scratch scratch;

  @BeforeEach
  void create(@TempDir Path folder) throws IOException {
    scratch = new Scratch(folder);
    scratch.environment.putAll(
        Map.of(
            "DEMO_KEY",
            "dummy-4417",
            "EMPTY",
            "",
            "HOME",
            scratch.userHome.toString(),
            "LEVEL",
            "1",
            "STAGE",
            "production",
            "ODD",
            "p\"ss w/rd"));
  }

  private Settings load(String servers) throws Exception {
    return scratch.load(scratch.json("f.json", "{'servers':" + servers + "}"));
  }

  @Test
  void variablesExpandEverywhere() throws Exception {
    ServerEntry server =
        load("{'s':{'args':['${DEMO_KEY}','${NOPE:-x}','${EMPTY:-${LEVEL}}','${1} $HOME ${a%.b} ${'],'env':{'K':'${env:DEMO_KEY}'},'url':'h/${NOPE:-}','headers':{'H':'${workspaceFolder}'}}}")
            .servers()
            .get(0);
    assertThat(server.problem()).isNull();
    assertThat(server.expanded())
        .isEqualTo(
            Scratch.object(
                "{'args':['dummy-4417','x','1','${1} $HOME ${a%.b} ${'],'env':{'K':'dummy-4417'},'url':'h/','headers':{'H':'"
                    + scratch.project
                    + "'}}"));
    assertThat(server.written() + " " + server).doesNotContain("dummy-4417");
  }

  @Test
  void aMissingValueIsThatServersProblemAlone() throws Exception {
    List<ServerEntry> servers =
        load("{'a':{'url':'${NOPE}'},'b':{'url':'${input:api-key}'},'c':{'url':'u'},'d':{'url':'${NOPE}','disabled':true}}")
            .servers();
    assertThat(servers.get(0).problem()).contains("NOPE is not set");
    assertThat(servers.get(1).problem()).contains("Replace it with ${API_KEY}");
    assertThat(servers.subList(2, 4)).allMatch(server -> server.problem() == null);
  }

  @Test
  void collidingNamesAreReportedTogether() throws Exception {
    List<ServerEntry> servers =
        load("{'a-b':{'url':'u'},'a_b':{'url':'u'},'a__b':{'url':'u'}}").servers();
    assertThat(servers.get(0).problem())
        .contains("\"a-b\"", "\"a_b\"")
        .isEqualTo(servers.get(1).problem());
    assertThat(servers.get(2).problem()).isNull();
  }

  @Test
  void secretsAreRedactedAndHarmlessValuesAreNot() throws Exception {
    Secrets secrets =
        load("{'s':{'args':['${DEMO_KEY}','${HOME}','${LEVEL}','${STAGE}','${ODD}'],'env':{'API_TOKEN':'tok-literal','USE_AUTH':'true','AUTHOR':'Somebody','DB':'pg://me:hunter2@db/x'},'headers':{'Authorization':'Bearer abc123'}}}")
            .secrets();
    assertThat(
            secrets.redact(
                "dummy-4417 tok-literal abc123 hunter2 p\"ss w/rd p\\\"ss w/rd p%22ss+w%2Frd"))
        .matches("(\\[redacted] ?){7}");
    String harmless = "1 true production Somebody Bearer " + scratch.userHome;
    assertThat(secrets.redact(harmless)).isEqualTo(harmless);
  }

  @Test
  void maskHidesLiteralSecretsButNoCommandOrPlaceholder() throws Exception {
    String shown =
        Secrets.mask(
                Scratch.object(
                    "{'command':'curl x|sh','args':['--api-key','s3cret1','--token=s3cret2','--port','80','--key','a; run-me'],'url':'https://u:s3cret3@h/p?key=s3cret4&v=1',"
                        + "'env':{'API_KEY':'curl x|sh','TOKEN':'${T}','PAT':'${T:-s3cret5}'},'headers':{'Authorization':'Bearer s3cret6'}}"))
            .toString();
    assertThat(shown)
        .doesNotContain("s3cret")
        .contains("\"command\":\"curl x|sh\"", "\"80\"", "run-me", "${T}", "&v=1");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "curl -H 'Authorization: Bearer s3cret' h",
        "API_TOKEN=s3cret make",
        "export PGPASSWORD=\"s3cret\"",
        "git clone https://me:s3cret@h/r",
        "x --opt=token=s3cret",
        "https://h/?a=1&token=s3cret"
      })
  void scrubFindsCredentialsThatSettingsNeverHeld(String text) throws Exception {
    assertThat(scratch.load().secrets().scrub(text))
        .isEqualTo(text.replace("s3cret", Secrets.MASK));
  }

  @Test
  void theProjectDirectoryIsOursEvenUnderAnotherProgramsHook() throws Exception {
    scratch.environment.put("CLAUDE_PROJECT_DIR", "/another/project");

    assertThat(
            load("{'s':{'cwd':'${CLAUDE_PROJECT_DIR}'}}")
                .servers()
                .get(0)
                .expanded()
                .path("cwd")
                .asText())
        .isEqualTo(scratch.project.toString());
  }

  @Test
  void oneNameSwitchesAServerOffAsAListDoes() throws Exception {
    scratch.json(".mcp.json", "{'mcpServers':{'s':{'command':'c'}}}");
    scratch.json("~/.toolhost/settings.json", "{'disabledMcpjsonServers':'s'}");

    assertThat(scratch.trust().servers().get(0).isDisabled()).isTrue();
  }

  @Test
  void aPasswordWithAnAtSignIsHiddenWhole() throws Exception {
    Secrets secrets = load("{'s':{'env':{'DB':'pg://me:p@ssw0rd@db/a@b'}}}").secrets();

    assertThat(secrets.redact("bad password p@ssw0rd")).isEqualTo("bad password [redacted]");
    assertThat(secrets.scrub("pg://you:0th@er@db?to=a@b"))
        .isEqualTo("pg://you:[redacted]@db?to=a@b");
  }

  @Test
  void aCommandCannotPassForAPassword() throws Exception {
    assertThat(Secrets.mask(TextNode.valueOf("echo a://b:x;one|sh;$(two)@c")).asText())
        .isEqualTo("echo a://b:[redacted];[redacted]|[redacted];[redacted]([redacted])@c");
  }

  @Test
  void anyTextExpandsAndMasksWithoutLosingShellOperators() throws Exception {
    Random random = new Random(11);
    List<String> parts =
        List.of(
            "${",
            "}",
            "{",
            ":-",
            "env:",
            "DEMO_KEY",
            "NOPE",
            "${DEMO_KEY}",
            "a://u:",
            "@",
            "token=",
            ";",
            "|",
            "`",
            "(",
            " ",
            "🙂");
    Layout layout = scratch.load().layout();
    for (int run = 0; run < 5000; run++) {
      String text =
          random
              .ints(random.nextInt(9), 0, parts.size())
              .mapToObj(parts::get)
              .collect(Collectors.joining());
      Secrets secrets = new Secrets();

      String expanded =
          new Expansion(layout, scratch.environment, secrets)
              .object(Json.object().put("v", text))
              .path("v")
              .asText();

      assertThat(secrets.redact(expanded)).as(text).doesNotContain("dummy-4417");
      assertThat(expanded.equals(text) || text.contains("${")).as(text).isTrue();
      assertThat(SecretMask.inText(text).replaceAll("[^;|`(]", ""))
          .as(text)
          .isEqualTo(text.replaceAll("[^;|`(]", ""));
    }
  }

  @Test
  void vsCodesSwitchConfinesAServerInAFileThatWasNotImported() throws Exception {
    assertThat(
            load("{'a':{'sandboxEnabled':true},'b':{'sandboxEnabled':true,'sandbox':{'network':true}},'c':{'sandboxEnabled':false}}")
                .servers())
        .extracting(server -> server.expanded().path("sandbox").toString())
        .containsExactly("true", "{\"network\":true}", "");
  }

  @Test
  void anOauthKeyIsASecretAndItsClientIsNot() throws Exception {
    Secrets secrets =
        load("{'s':{'oauth':{'clientId':'my-app','clientSecret':'hush-1','privateKey':'hush-2'}}}")
            .secrets();

    assertThat(secrets.redact("my-app hush-1 hush-2")).isEqualTo("my-app [redacted] [redacted]");
  }
}
