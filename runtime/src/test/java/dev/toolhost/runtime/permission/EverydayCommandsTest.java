package dev.toolhost.runtime.permission;

import static dev.toolhost.api.Permission.ALLOW;
import static dev.toolhost.api.Permission.ASK;
import static dev.toolhost.api.Permission.DENY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.runtime.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What coding agents send all day should not ask, and its near neighbours should. */
class EverydayCommandsTest {
  private Project project;

  @BeforeEach
  void createProject(@TempDir Path temp) throws IOException {
    project = new Project(temp);
    project.file("sub/a.txt");
    project.file("a.txt");
  }

  @Test
  void theGlueOfAScriptNeedsNoRule() throws Exception {
    project.allow("Bash(make *)");
    project.expect(
        ALLOW,
        """
        set -euo pipefail⏎make || exit 1
        make; echo "exit: $?"; exit $?
        export CI=1 && make
        cat a.txt | while read -r l; do make "$l" || break; done
        make & wait
        [ ! -f a.txt ] && printf '%s lines in\\n' 3
        nl -ba a.txt | sed -n '10,20p'
        sed -n '5,$p' a.txt; date +%s; type make; realpath a.txt
        """);
    project.expect(
        ASK,
        """
        set
        set -a
        set -k; make PATH=.
        set -o allexport
        export
        export PATH=.
        export CI=1 LD_PRELOAD=x
        read PATH
        read -r 'a[1]'
        wait -p PATH
        echo "$? $HOME"
        echo $? *
        printf '%-5ln' PATH
        date 010100002020
        date -s now
        date -f /etc/hosts
        sed -n '1w x' a.txt
        sed -n '1p;1e id' a.txt
        sed -n 1p -e 'w x' a.txt
        sed -ni 1p a.txt
        sed -n 1p /etc/hosts
        nl /etc/hosts
        """);
    assertThat(project.decide(project.bash("cat ?.txt")).reason()).contains("a glob");
  }

  @Test
  void commonWaysToLookAtFilesNeedNoRule() throws Exception {
    project.expect(
        ALLOW,
        """
        diff <(sort a.txt) <(sort sub/a.txt)
        cat {.,sub}/a.txt
        echo "in $(pwd)"
        sed 's/a/b/g' a.txt | tac | paste -sd, | sha256sum
        readlink -f a.txt; cmp a.txt sub/a.txt; id -u; nproc
        while IFS= read -r l; do echo a; done < a.txt
        cat <<'E'⏎$SECRET⏎E
        """);
    project.expect(
        ASK,
        """
        diff <(touch x) a.txt
        echo $(cat a.txt)
        sed 's/a/b/w x' a.txt
        sed 's/a/b/e' a.txt
        sha256sum -c a.txt
        IFS=/ cat a.txt
        """);
  }

  @Test
  void noReadOnlyCommandShowsAVariableUnasked() throws Exception {
    String scripts =
        "cat <<< $SECRET\ncat <<E⏎$SECRET⏎E\nx=${y?$SECRET}\nTZ=$SECRET date\nenv CI=1\nnice env -- CI=1 TZ=x";
    project.expect(ASK, scripts);
    project.allow("Bash").expect(ALLOW, scripts);
  }

  @Test
  void expansionsThatRunNothingAreNoObstacle() throws Exception {
    project.allow("Bash(make *)");
    project.expect(ALLOW, "make ${PIPESTATUS[1]} ${x:0:7} ${x: -1}");
    project.expect(ASK, "make ${a[i]}\nmake ${x:i}\nmake ${x:1:i}");
    project.deny("Bash(rm *)").mode("bypassPermissions");
    project.expect(
        ALLOW,
        "source \"$VENV/bin/activate\"\nenv A=\"$b\" make\nmapfile -t CASES < a.txt\njobs -p");
    project.expect(DENY, "{r,}m x\n{rm,x}\nenv A=\"$b\" rm x");
    project.expect(
        ASK,
        """
        source "$F"
        env A=$b make
        mapfile -C f a
        echo ${ make; }
        PS4='$(make)'; set -x; make
        echo make | su
        jobs -x rm x
        BASH_CMDS[ls]=/bin/rm; ls x
        """);
  }

  @Test
  void gitListsAndSearchesUnasked() throws Exception {
    project.file("vendor/HEAD");
    project.settings().trust().grant(new SafeFiles(project.userHome.resolve(".toolhost")));
    project.expect(
        ALLOW,
        """
        git -C sub status -uno
        git -C . --no-pager diff -U0
        git blame -L 1,5 a.txt
        git tag -l 'v*'; git stash list; git merge-base HEAD main; git rev-list --count HEAD
        git grep -n text
        git --no-pager -C sub shortlog -sn HEAD; git ls-tree -r HEAD; git worktree list
        git remote get-url origin; git branch --contains HEAD
        """);
    project.expect(
        ASK,
        """
        git -C .. status
        git -C vendor status
        git -C $D status
        git -C sub -c core.pager=sh log
        git --git-dir=x status
        git tag v1
        git worktree add x
        git remote add a b
        git branch --contains HEAD new
        git branch --list -D x
        git stash
        git stash list -p
        git grep -Osh text
        git grep --no-index text
        git blame --contents /etc/hosts a.txt
        """);
    project.deny("Read(./sub/.env)");
    project.expect(ASK, "git grep x\ngit log -S x\ngit log -U1\ngit cat-file -p 1234");
    project.allow("Bash(git *)");
    project.expect(
        DENY,
        "git -C sub diff .env\ngit -c a=b show HEAD:sub/.env\ngit grep x sub/.env\ngit cat-file -p HEAD:sub/.env");
  }

  @Test
  void aHereDocumentMayHoldAnyTextAndStandAnywhere() throws Exception {
    project.allow("Bash(make *)").deny("Bash(rm *)");
    project.expect(
        ALLOW,
        """
        make <<'E'; make⏎a⏎E
        make <<'E' &⏎a⏎E
        make <<A <<B⏎a⏎A⏎b⏎B⏎make
        make <<A⏎<<B⏎A⏎make <<B⏎$(make)⏎B
        make <<'E'⏎  E⏎EX⏎rm x⏎E⏎make
        make "$(cat <<-E⏎\t) a⏎\tE⏎)"
        while read l; do make; done <<E⏎a⏎E
        """
            + "make <<'E'⏎"
            + "cout << value << endl;⏎".repeat(200)
            + "E");
    project.expect(
        DENY,
        """
        make <<'E'; rm x⏎a⏎E
        make '<<E '⏎rm x⏎E
        make # <<E⏎rm x⏎E
        make \\<<E⏎rm x⏎E
        make $((1<<E))⏎rm x⏎E
        make <<'E' "⏎"; rm x⏎E
        make "$(make '<<E ')⏎$(rm x)⏎E⏎"
        make <<A <<'B'⏎`rm x`⏎A⏎B
        """);
  }

  @Test
  void aScriptPastTheLimitIsNotParsedButALargeFileMayBeWritten() throws Exception {
    project.deny("Bash(rm *)").mode("bypassPermissions");
    for (String piece : new String[] {"a;", ")", "$(a)", "a "}) {
      Verdict verdict = project.decide(project.bash(piece.repeat(200_000)));
      assertThat(verdict.permission()).isEqualTo(ASK);
      assertThat(verdict.reason()).contains("more than 20,000 words");
    }
    project.expect(ALLOW, "cat > f <<E⏎" + "let x = f(a[1], $b);⏎".repeat(20_000) + "E");
  }

  @Test
  void aScriptPastALimitIsToldWhichOne() throws Exception {
    project.allow("Bash");
    assertThat(project.decide(project.bash("a".repeat(10_001))).reason())
        .contains("10,000 characters");
    project.deny("Bash(rm *)");
    assertThat(project.decide(project.bash("a".repeat(1_000_001))).reason())
        .contains("a million characters");
    assertThat(project.decide(project.bash("eval ".repeat(16) + "ls")).reason())
        .contains("16 levels");
    assertThat(project.decide(project.bash("ls\0")).reason()).contains("NUL");
    project.expect(ALLOW, "eval ".repeat(15) + "ls");
  }

  @Test
  void aDenyOnAnOptionKnowsItsSpellingsAndIgnoresMessages() throws Exception {
    project
        .deny("Bash(rm -rf *)", "Bash(git commit -n *)", "Bash(git push --force *)")
        .mode("bypassPermissions");
    project.expect(
        DENY, "rm -Rf x\nrm --recursive --force x\ngit push origin -f\ngit commit -anm x");
    project.expect(ALLOW, "git commit -m '- new thing'\nrm -r x\nhash -r");
    assertThat(project.decide(project.bash("rm -rf x")).reason()).contains("on the command line");
  }

  @Test
  void pathRulesReachScriptFilesAndWhatFindWrites() throws Exception {
    project.deny("Read(.env)", "Edit(sub/**)").mode("bypassPermissions");
    project.expect(
        DENY, "awk -f .env a.txt\nsed -f .env a.txt\nfind sub -delete\nfind . -fprint sub/x");
    project.expect(ALLOW, "tar cf x.tar --exclude .env a.txt\nawk -F : '{print}' a.txt");
  }

  @Test
  void aRuleForALauncherThatIsNeverStrippedCoversWhatItRuns() throws Exception {
    project.allow(
        "Bash(sudo:*)",
        "Bash(env *)",
        "Bash(nohup npm *)",
        "Bash(command -v *)",
        "Bash(bash *)",
        "Bash(*make)");
    assertThat(project.policy().warnings()).isEmpty();
    project.expect(ALLOW, "sudo apt update");
    project.expect(ASK, "apt update\nPATH=. sudo apt update\nsudo bash -c x");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "timeout * npm test",
        "xargs -n1 *",
        "FOO=* npm *",
        "FOO=1 *",
        "watch *",
        "sh -c *",
        "eval *",
        "find * -delete"
      })
  void anAllowRuleThatCanApproveNothingWarns(String command) throws Exception {
    assertThat(project.allow("Bash(" + command + ")").policy().warnings()).hasSize(1);
  }

  @Test
  void anEndlessChainOfMovesIsNotFollowed() throws Exception {
    project.allow("Bash(cd *)");
    project.expect(ALLOW, "cd sub && cd .. && ".repeat(3) + "cat a.txt");
    project.expect(ASK, "cd sub && cd .. && ".repeat(60) + "cat a.txt");
    project.expect(ASK, "cd a && ".repeat(100) + "cat a.txt");
  }

  @Test
  void aHugeRuleIsNotEchoedWhole() throws Exception {
    assertThat(project.allow("Bash(" + "a".repeat(30_000) + ")").policy().warnings())
        .singleElement()
        .asString()
        .contains("longer than")
        .hasSizeLessThan(400);
  }

  @Test
  void aFileWithAnOddNameCannotPassForAReadOnlyCommand() throws Exception {
    project.file("CI=/tool");
    project.file("s|a|b|w out|");
    project.file("--include=a");
    project.link("--include=b", project.file("../outside/b"));
    project.expect(
        ASK,
        """
        {,} CI=/tool
        {,} CI=/tool ls
        time 'CI=/tool' ls
        nice time CI=/tool ls
        sed s\\|*\\|*\\| s\\|*\\|*\\|
        grep -v -- --include=*
        """);
    project.expect(ALLOW, "time CI=1 ls\nCI=/tool ls\nls a.txt{,}\nwc sub/* sub/*");
  }

  @Test
  void whatAnAllowRuleQuotesMayNotBeExpanded() throws Exception {
    project.allow(
        "Bash(rm 'a?')", "Bash(rm '~/x' *)", "Bash(rm \"$x\")", "Bash(rm b?)", "Bash(rm 'c[1]'?)");
    project.expect(ASK, "rm a?\nrm ~/x y\nrm $x\nrm c[1]?");
    project.expect(ALLOW, "rm a\\?\nrm \"~/x\" y?\nrm \"$x\"\nrm b?\nrm 'b?'\nrm \"c[1]\"?");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          rm a?         | rm a?
          rm "a?"       | rm 'a?'
          rm [ab]*      | rm [ab]\\*
          rm "[id]"/*   | rm '[id]/\\*'
          rm "~/x"      | rm '~/x'
          rm ~/x        | rm ~/x
          rm ~/"my x"   | rm ~/'my x'
          """)
  void aSuggestedRuleExpandsWhatTheCommandDoes(String script, String rule) throws Exception {
    assertThat(project.decide(project.bash(script)).suggestedRules())
        .containsExactly("Bash(" + rule + ")");
  }

  @Test
  void aNoBreakSpaceInADenyRuleAlsoStandsForAPlainOne() throws Exception {
    project
        .deny("Bash(rm\u00A0*)", "Read(.env\u00A0)", "Bash(make)\u00A0", "Read(a\u00A0b)")
        .mode("bypassPermissions");
    project.expect(DENY, "rm x\ncat .env\nmake\ncat 'a b'\ncat a\u00A0b");
    project.expect(ALLOW, "cat a.txt");
  }
}
