package dev.toolhost.runtime.permission;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.Permission;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Rules take the same glob syntax as searches and ignore files. */
class PathPatternTest {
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
          key[[:digit:]].pem  | a/key1.pem      | keyx.pem
          ./keys/[^/]*        | keys/a          | other/a
          ./[a\\]]x           | ]x              | bx
          ./[🙁-🙃]           | 🙂              | 😀
          ./a/***/z           | a/b/c/z         | a/b/c/y
          ./app/[id]/key.ts   | app/[id]/key.ts | app/[x]/key.ts
          ./[unclosed         | [unclosed       | u
          ./{unclosed,a       | {unclosed,a     | a
          src/../.env         | .env            | src/a
          src/../../.env      | ../.env         | .env
          ./build/**          | build           | builder
          """)
  void denyRuleCoversWhatItsGlobSays(String glob, String denied, String other) throws Exception {
    project.deny("Read(" + glob + ")");
    assertThat(project.permission(project.read(denied))).isEqualTo(Permission.DENY);
    assertThat(project.permission(project.read(other))).isEqualTo(Permission.ALLOW);
  }

  @Test
  void allowRuleTakesBracketsOnlyAsASet() throws Exception {
    project.allow("Edit(./app/[id]/*)");
    assertThat(project.permission(project.write("app/i/a"))).isEqualTo(Permission.ALLOW);
    assertThat(project.permission(project.write("app/[id]/a"))).isEqualTo(Permission.ASK);
  }

  @Test
  void namedSetInAScriptReachesADeniedFile() throws Exception {
    project.file("key1.pem");
    project.deny("Read(./key1.pem)").expect(Permission.DENY, "cat key[[:digit:]].pem");
  }

  @Test
  void ruleIsRefusedOnlyPastItsLimits() throws Exception {
    project.deny("Read(./{a,{b,{c,d}}}{1,2,3,4}{w,x,y,z})");
    assertThat(project.permission(project.read("d4z"))).isEqualTo(Permission.DENY);
    project.deny("Read(./" + "{a,b}".repeat(7) + ")");
    assertThatThrownBy(project::policy).hasMessageContaining("more than 64 paths");
  }

  @Test
  void ruleOfTooManyPartsIsRefused() {
    project.deny("Read(./" + "*/".repeat(61) + ")");
    assertThatThrownBy(project::policy).hasMessageContaining("more than 60 parts");
  }

  @Test
  void aStrayCommaAllowsNothingMore() throws Exception {
    project.allow("Edit({src,docs,})");
    assertThat(project.permission(project.write("docs/a"))).isEqualTo(Permission.ALLOW);
    assertThat(project.permission(project.write("pom.xml"))).isEqualTo(Permission.ASK);
  }

  @ParameterizedTest
  @ValueSource(strings = {"*/../.env", "{,}"})
  void aRuleThatCanMatchNothingSaysSo(String glob) throws Exception {
    assertThat(project.deny("Read(" + glob + ")").policy().warnings())
        .singleElement()
        .asString()
        .contains("matches nothing");
  }

  @Test
  void aGeneratedPathDeniesAllThatItWouldAllow() throws Exception {
    Source source = new Source(Scope.FLAG, null, project.root);
    Workspace workspace =
        new Workspace(
            project.root, project.root, List.of(project.root), project.base.resolve("user"));
    String[] pieces = "a a b / / * ** ? . .. ~ [ ] { } , \\ é".split(" ");
    List<String> paths =
        Stream.of("a", "b", "a/b", "a/a/b", "../a", "../user/a", "é", "[a]")
            .map(path -> PathPattern.text(project.root.resolve(path).normalize()))
            .toList();
    Random random = new Random(6);
    int allowed = 0;
    for (int round = 0; round < 3000; round++) {
      StringBuilder glob = new StringBuilder();
      random.ints(1 + random.nextInt(6), 0, pieces.length).forEach(i -> glob.append(pieces[i]));
      PathPattern allow =
          new PathPatternParser(workspace, source, false, warning -> {}).parse(glob.toString());
      PathPattern deny =
          new PathPatternParser(workspace, source, true, warning -> {}).parse(glob.toString());
      for (String path : paths) {
        if (allow.matches(path)) {
          allowed++;
          assertThat(deny.matches(path)).as("%s on %s", glob, path).isTrue();
        }
      }
    }
    assertThat(allowed).isGreaterThan(500);
  }
}
