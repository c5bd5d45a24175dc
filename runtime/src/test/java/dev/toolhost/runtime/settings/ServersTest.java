package dev.toolhost.runtime.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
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
}
