package dev.toolhost.runtime.permission;

import static dev.toolhost.api.Permission.ALLOW;
import static dev.toolhost.api.Permission.ASK;
import static dev.toolhost.api.Permission.DENY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.api.Access;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.text.Normalizer;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PathRulesTest {
  private Project project;

  @BeforeEach
  void createProject(@TempDir Path temp) throws IOException {
    project = new Project(temp);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      lib/**/*.txt | lib/a.txt | true | true
      lib/**/*.txt | lib/x/y/b.txt | true | true
      lib/**/*.txt | lib/a.md | false | false
      src/** | src/a/b | true | true
      src/** | vendor/src/a | false | true
      ./src/** | vendor/src/a | false | false
      src/* | src/a/b | false | true
      src | srcs/a | false | false
      build/ | a/build/b | true | true
      .env | a/b/.env | true | true
      ./a.txt | sub/a.txt | false | false
      *.{pem,key} | a/b.key | true | true
      {a,{b,c}}.txt | a.txt | true | true
      {a,{b,c}}.txt | c.txt | true | true
      {a,{b,c}}.txt | d.txt | false | false
      {a,b}/{c,d} | b/c | true | true
      {a,{b}}.txt | {b}.txt | true | true
      {{name}}/{a | {{name}}/{a | true | true
      log[0-9]? | log1🙂 | true | true
      log[!0-9] | log1 | false | false
      /docs/** | docs/a | true | true
      ~/notes/** | ../user/notes/a | true | true
      ../shared/** | ../shared/a | true | true
      $HOME/notes/** | ../user/notes/a | false | true
      **/a/**/b | x/a/a/y/b | true | true
      """)
  void patterns(String pattern, String path, boolean allows, boolean denies) throws Exception {
    String rule = "Edit(" + pattern + ")";
    assertThat(project.allow(rule).permission(project.write(path))).isEqualTo(allows ? ALLOW : ASK);
    assertThat(project.deny(rule).permission(project.write(path)) == DENY).isEqualTo(denies);
  }

  @ParameterizedTest
  @CsvSource({"./project/keys/a", "project/keys/**", "project", "/project/keys", "keys/*"})
  void anEnclosingProjectsPathsStartFromItsOwnRoot(String pattern) throws Exception {
    Files.writeString(
        project.file("../.toolhost/settings.json"),
        "{\"permissions\": {\"deny\": [\"Read(" + pattern + ")\"]}}");

    assertThat(project.permission(project.read("keys/a"))).isEqualTo(DENY);
    assertThat(project.permission(project.read("../other/a"))).isEqualTo(ASK);
  }

  @Test
  void aDenyCoversEverySpellingOfAFile() throws Exception {
    Path secret = project.file("private.txt");
    project.file("sub/other.txt");
    project.link("alias", secret);
    project.link("../door", project.root);
    project.deny("Read(./private.txt)");
    for (String path :
        List.of(secret.toString(), "sub/../private.txt", "alias", "../door/private.txt")) {
      assertThat(project.permission(project.read(path))).as(path).isEqualTo(DENY);
      assertThat(project.permission(project.write(path))).as(path).isEqualTo(DENY);
    }
    assertThat(project.permission(project.read("../door/sub/other.txt"))).isEqualTo(ALLOW);
  }

  @Test
  void aDenyOnALinkCoversItsTargetButAnAllowDoesNot() throws Exception {
    project.link(".env", project.file("config/real"));
    project.link("docs", project.file("../elsewhere/a").getParent());
    project.deny("Read(./.env)").allow("Edit(docs/**)");
    assertThat(project.permission(project.read("config/real"))).isEqualTo(DENY);
    assertThat(project.permission(project.write("docs/a"))).isEqualTo(ASK);
  }

  @Test
  void oneLeadingSlashIsExplainedAndADenyTakesBothReadings() throws Exception {
    String file = project.file("../data/a").toString();
    String rule = "Read(" + project.base + "/data/**)";
    assertThat(project.allow(rule).policy().warnings()).singleElement().asString().contains("//");
    assertThat(project.permission(project.read(file))).isEqualTo(ASK);
    assertThat(project.deny(rule).permission(project.read(file))).isEqualTo(DENY);
    assertThat(project.permission(project.read(file.substring(1)))).isEqualTo(DENY);
  }

  @Test
  void aSystemFolderIsRecognisedEvenWhereItIsAbsent() throws Exception {
    project.allow("Read(/nix/store/**)", "Edit(/docs/**)");
    assertThat(project.policy().warnings()).singleElement().asString().contains("//nix/store/**");
  }

  @Test
  void aHomeVariableIsExplainedAndThePromptShowsLinkAndTarget() throws Exception {
    Path target = project.file("../user/shared/a");
    Path link = project.link("alias", target);
    project.allow("Read($HOME/shared/**)");
    assertThat(project.policy().warnings()).singleElement().asString().contains("~/shared/**");
    assertThat(project.decide(project.read("alias")).reason())
        .contains(link.toString(), target.toString());
    assertThat(project.allow("Read(~/shared/**)").permission(project.read("alias")))
        .isEqualTo(ALLOW);
  }

  @Test
  void anExemptionLiftsEarlierRulesButNotABlockedFolder() throws Exception {
    project.deny(
        "Read(*.env)",
        "Read(!sample.env)",
        "Read(keys/**)",
        "Read(!keys/public)",
        "Read(vault/)",
        "Read(!vault/a)");
    assertThat(project.permission(project.read("sample.env"))).isEqualTo(ALLOW);
    assertThat(project.permission(project.read("prod.env"))).isEqualTo(DENY);
    assertThat(project.permission(project.read("keys/public"))).isEqualTo(ALLOW);
    assertThat(project.permission(project.read("keys/private"))).isEqualTo(DENY);
    assertThat(project.permission(project.read("vault/a"))).isEqualTo(DENY);
  }

  @Test
  void rulesOnWriteGrepAndGlobWork() throws Exception {
    project.allow("Write(out/**)").deny("Grep(logs/**)", "Write(out/keep)");
    assertThat(project.permission(project.write("out/a"))).isEqualTo(ALLOW);
    assertThat(project.permission(project.write("out/keep"))).isEqualTo(DENY);
    assertThat(
            project.permission(
                Project.call("Grep", ALLOW, Access.read(project.root.resolve("logs")))))
        .isEqualTo(DENY);
    assertThat(project.permission(project.read("logs/a"))).isEqualTo(ALLOW);
  }

  @Test
  void aWalkHidesWhatItCouldNotReadUnasked() throws Exception {
    project.deny("Read(**/diary.txt)").ask("Read(drafts/**)");
    BiPredicate<Path, Path> filter = project.policy().readFilter(project.read("."), project.grants);
    Predicate<String> shows =
        path -> filter.test(project.root.resolve(path), project.root.resolve(path));
    assertThat(shows).accepts("notes.txt", "sub").rejects("diary.txt", "sub/diary.txt", "drafts/a");
    assertThat(filter.test(project.root.resolve("alias"), project.base.resolve("outside")))
        .isFalse();
    Path draft = project.root.resolve("drafts/a");
    assertThat(
            project.policy().readFilter(project.read("drafts"), project.grants).test(draft, draft))
        .isTrue();
  }

  @Test
  void tellsTheSandboxWhatIsDenied() throws Exception {
    Policy policy = project.deny("Read(~/.ssh/**)", "Edit(a)").policy();
    Path key = project.userHome.resolve(".ssh/key");
    assertThat(policy.readDenyRoots())
        .containsExactly(project.userHome.resolve(".toolhost/tokens"), key.getParent());
    assertThat(policy.deniesRead(key, key)).isTrue();
    assertThat(policy.deniesRead(project.root.resolve("a"), project.root.resolve("a"))).isFalse();
    assertThat(policy.protectedPaths()).contains(project.root.resolve(".git"));
  }

  @Test
  void aFileThatWouldMakeASubfolderAProjectIsProtected() throws Exception {
    project.mode("acceptEdits");
    assertThat(project.permission(project.write("sub/settings.json"))).isEqualTo(ASK);
    assertThat(project.permission(project.write("sub/app-settings.json"))).isEqualTo(ALLOW);
  }

  @Test
  void aDenyCoversBothEncodingsOfAnAccentedName() throws Exception {
    assumeTrue("UTF-8".equals(System.getProperty("sun.jnu.encoding")), "file names are not UTF-8");
    String composed = "grö.txt";
    String decomposed = Normalizer.normalize(composed, Normalizer.Form.NFD);
    project.deny("Read(./a/" + composed + ")", "Read(./b/" + decomposed + ")");
    assertThat(project.permission(project.read("a/" + decomposed))).isEqualTo(DENY);
    assertThat(project.permission(project.read("b/" + composed))).isEqualTo(DENY);
  }
}
