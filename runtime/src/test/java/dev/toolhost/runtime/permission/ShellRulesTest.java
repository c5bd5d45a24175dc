package dev.toolhost.runtime.permission;

import static dev.toolhost.api.Permission.ALLOW;
import static dev.toolhost.api.Permission.ASK;
import static dev.toolhost.api.Permission.DENY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Json;
import dev.toolhost.runtime.file.SafeFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ShellRulesTest {
  private Project project;

  @BeforeEach
  void createProject(@TempDir Path temp) throws IOException {
    project = new Project(temp);
    project.file("sub/a.txt");
    project.file("a.txt");
    project.link("out", project.file("../outside/b.txt").getParent());
  }

  private void allowBuildCommands() {
    project.allow(
        "Bash(make:*)",
        "Bash(git commit *)",
        "Bash(FOO=1 npm test)",
        "Bash(sudo apt *)",
        "Bash(find *)",
        "Bash(rm -f *.log)",
        "Bash(env *)");
  }

  @Test
  void eachPartIsJudgedAlone() throws Exception {
    Verdict verdict = project.allow("Bash(cd:*)").decide(project.bash("cd sub && touch made"));
    assertThat(verdict.parts()).extracting(Verdict.Part::permission).containsExactly(ALLOW, ASK);
    assertThat(verdict.reason()).contains("touch made");
    assertThat(verdict.suggestedRules()).containsExactly("Bash(touch made)");
  }

  @Test
  void anAllowRuleSeesPastWhatIsHarmless() throws Exception {
    allowBuildCommands();
    project.expect(
        ALLOW,
        """
        make
        CI=1 make check
        make 2>&1
        make >/dev/null 2>&1 | tail -n 5
        timeout -s KILL 5 nice -n 3 env CI=1 make
        "make" 'a b' $TARGET
        make \\⏎  check # comment; rm x
        echo a | xargs make
        git commit -m "$(cat <<'EOF'⏎it's $(done) (a)⏎EOF⏎)"
        make 雪🙂 && make 'ü;rm x'
        for t in a b; do make "$t"; done
        if make; then echo ok; else echo no; fi
        case $x in a|b) make;; *) echo no;; esac
        FOO=1 npm test
        sudo apt update
        rm -f a.log
        make < a.txt
        make <<'E' 2>&1 | tail⏎a⏎E
        make ${X:-'a}'}
        make -j$((1 + 2)) ${X:-a}
        """);
  }

  @Test
  void anAllowRuleCoversNothingThatItDoesNotName() throws Exception {
    allowBuildCommands();
    project.expect(
        ASK,
        """
        makeover
        ./make
        "make x"
        PATH=. make
        PATH=.; make
        for PATH in .; do make; done
        LD_PRELOAD=x.so make
        env PATH=. make
        env touch x
        ./timeout 5 make
        timeout $T make
        sudo make
        watch make
        make; touch x
        make & touch x
        make $(touch x)
        make "${X:-`touch x`}"
        make ${X#$(touch x)}
        make <(touch x)
        make $((x))
        make ${!x}
        make "${X/a/<(touch x)}"
        make <<E > log | tail⏎a⏎E
        make > log.txt
        make >& log.txt
        make > $LOG
        make | tee log.txt
        make < /etc/hosts
        make() { echo; }; make
        make "unclosed
        find . -delete
        find . -exec make {} +
        rm -f $X.log
        bash -c make
        """);
    assertThat(project.decide(project.bash("PATH=. make")).reason()).contains("setting PATH");
  }

  @Test
  void aRedirectionIsAWriteWhereTheScriptThenIs() throws Exception {
    project.allow("Bash(make:*)", "Edit(sub/**)").deny("Edit(sub/keep)");
    assertThat(project.decide(project.bash("make > log.txt")).suggestedRules())
        .containsExactly("Edit(./log.txt)");
    project.expect(
        ALLOW,
        "make > sub/log\ncd sub && make > log\ncd sub && make | tee log\ncat > sub/f <<-E⏎\ta⏎\tE");
    project.expect(
        ASK,
        "cd sub; make > log\n(cd sub) && make > log\ntrue || cd sub && make > log\ncd sub | make > log\ncd sub && make || make > log\n! cd sub && make > log");
    project.expect(
        DENY,
        "cd sub; make > keep\n{ make; } >> sub/keep\nbash -c 'make > sub/keep'\ncp keep sub\nsed -i s/a/b/ sub/keep");
  }

  @Test
  void aDenyFiresAtAnyDepthAndInAnySpelling() throws Exception {
    project.deny("Bash(rm *)", "Bash(git push --force:*)").mode("bypassPermissions");
    project.expect(
        DENY,
        """
        rm
        /bin/rm x
        X=1 PATH=. rm x
        env -i A=b rm x
        echo x | xargs -n1 rm
        sudo -u root timeout 5 rm x
        bash -lc 'ls; sh -c "rm x"'
        eval 'rm x'
        trap 'rm x' EXIT
        watch 'rm x'
        find . -exec rm {} \\;
        r''m x
        \\rm x
        echo a⏎\\rm x
        r\\⏎m x
        $'\\x72\\155' x
        $"rm" x
        echo 雪🙂; rm x
        echo a#b; rm x
        echo \\ #; rm x
        echo a\r#; rm x
        > f rm x
        2>&1 rm x
        echo "$(rm x)"
        echo `echo \\`rm x\\``
        echo "`ls` `rm x`"
        echo ${x:-`rm x`}
        echo ${x#$(rm x)}
        echo $((1 + $(rm x)))
        a=(1 $(rm x))
        export A=$(rm x)
        cat <<E⏎`rm x`⏎E
        cat <<E⏎  $(rm x)⏎E
        cat <<E | rm x⏎a⏎E
        cat <<E⏎E\\⏎⏎rm x⏎E
        cat <<< $(rm x)
        ls > $(rm x)
        [[ a =~ $(rm x) ]]
        [ -f a ] && rm x
        f() { rm x; }
        while true; do (rm x) & done
        for ((i = 0; i < 2; i++)); do rm x; done
        case a in $(rm x)) ;; esac
        time (rm x)
        coproc rm x
        time X=1 rm x
        if then rm x
        git -C . push --force
        git push origin main --force
        """);
  }

  @Test
  void aDenyLeavesTextAndOtherCommandsAlone() throws Exception {
    project.deny("Bash(rm *)", "Bash(git push --force:*)").mode("bypassPermissions");
    project.expect(
        ALLOW,
        """
        echo rm x
        echo 'rm x' "\\$(rm x)" # ; rm x
        cat <<'E'⏎$(rm x)⏎E
        cat <<\\E⏎$(rm x)⏎E
        rmdir x
        command -v rm
        git push --force-with-lease
        git commit -m "$MESSAGE"
        i=0; [ a ] && i=$((i + 1)); ls *.txt $(pwd)
        while read -r l; do echo "$l"; done < a.txt
        [[ -f a && $x == b* ]] || echo $(date) >&2
        """);
  }

  @Test
  void aCommandThatCannotBeKnownAsksWhileADenyRuleCouldApply() throws Exception {
    String unknowable =
        """
        $X x
        $(echo ls) x
        {q..r}m x
        /bin/r? x
        eval "$y"
        bash -c "$y"
        echo ls | sh
        source <(echo ls)
        alias l=ls
        env -S 'ls x'
        x='a[$(ls)]'; echo $((x))
        a['a[$(ls)]']=1
        git $VERB
        """;
    project.allow("Bash");
    project.expect(ALLOW, unknowable);
    project.deny("Bash(rm *)", "Bash(git push *)").mode("bypassPermissions");
    project.expect(ASK, unknowable);
  }

  @Test
  void readOnlyCommandsRunUnaskedOnReadablePaths() throws Exception {
    String readOnly =
        """
        echo hi
        ls -la sub
        cat a.txt | grep -n text | sort -u | head -5
        cd sub && cat ../a.txt
        grep -rn /etc .
        find . -name '*.txt' -type f
        diff a.txt sub/a.txt
        [ -f a.txt ] && printf done
        printf '%s\\n' a; pwd
        """;
    project.expect(ALLOW, readOnly);
    project.expect(
        ASK,
        """
        cat /etc/hosts
        cat out/b.txt
        cat ~/notes
        cat ~root/notes
        cat $F
        cat ../*/b.txt
        cat {a,../b}
        echo $SECRET
        cd .. && ls
        cd; ls
        cd sub; cat ../a.txt
        for i in 1 2; do cat a.txt; cd sub; done
        grep -f /etc/hosts a.txt
        grep -e a /etc/hosts
        grep -R text .
        head -5c /etc/hosts
        (for i in 1 2; do ls; cd sub; done)
        rg --pre sh text
        sort -o a.txt a.txt
        sort --compress-prog=sh a.txt
        uniq a.txt b.txt
        wc --files0-from=a.txt
        find . -fprint x
        find -L .
        diff . sub
        printf -v PATH .
        echo a | xargs cat
        echo a 1<a.txt >/dev/stdout
        git status
        """);
    project.mode("plan").allow("Bash");
    project.expect(ALLOW, readOnly);
    project.expect(DENY, "touch x\necho a > x\nls $(touch x)");
  }

  @Test
  void gitRunsUnaskedOnlyInATrustedProjectsOwnRepository() throws Exception {
    project.file("vendor/HEAD");
    project.settings().trust().grant(new SafeFiles(project.userHome.resolve(".toolhost")));
    project.expect(
        ALLOW, "git status -s\ngit log --oneline -5\ngit diff HEAD~1\ncd sub && git branch -a");
    project.expect(
        ASK,
        "git branch new\ngit diff --output=x\ngit diff /etc/hosts a.txt\ngit -c core.pager=sh log\ncd vendor && git status");
    project.deny("Read(.env)");
    project.expect(ALLOW, "git status\ngit log");
    project.expect(ASK, "git diff\ngit log -p\ngit show");
    project.expect(DENY, "git show HEAD:.env");
  }

  @Test
  void readDeniesReachFileCommands() throws Exception {
    project.file(".env");
    project.deny("Read(.env)");
    project.expect(ASK, "grep -r text sub\nfind .\nls -R");
    project.mode("bypassPermissions");
    project.expect(
        DENY,
        "cat .env\ncat .e*\ncd sub && head ../.env\nwc < .env\ncp .env x\ncat ~/.toolhost/tokens/a");
    project.expect(ASK, "cat $F\ngrep -r text .\ncd $D && cat a.txt");
    project.expect(ALLOW, "cat *.txt\ngrep -r text sub\necho .env\nrm -rf sub");
  }

  @Test
  void protectedAndCriticalPathsAskInEveryMode() throws Exception {
    project.mode("bypassPermissions");
    project.expect(
        ASK,
        "echo a >> ~/.bashrc\ncp a.txt .git/hooks/x\ncp sub/.mcp.json .\nrm -rf .\nrm -rf ~\nrm -rf $D/*\necho a > $HOME/.bashrc\nrm -rf /");
  }

  @Test
  void aSandboxAllowsWhatNoRuleForbids() throws Exception {
    project.deny("Bash(rm *)").ask("Bash(git push *)");
    for (var row : Map.of("make > $X", ALLOW, "rm x", DENY, "git push", ASK).entrySet()) {
      Subject call =
          new Subject(
              "Bash",
              null,
              Json.object(),
              project.bash(row.getKey()).accesses(),
              ASK,
              "",
              null,
              true);
      assertThat(project.permission(call)).as(row.getKey()).isEqualTo(row.getValue());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "cat > notes <<'E'\nk:* (v)\nE",
        "touch 'a b' \"it's\" '(x)'",
        "rm *.log",
        "PATH=. make",
        "bash -c 'a; b'",
        "npm test && npm run build > log"
      })
  void suggestedRulesLoadAndAllowNoMore(String script) throws Exception {
    project.allow(project.decide(project.bash(script)).suggestedRules().toArray(String[]::new));
    assertThat(project.permission(project.bash(script))).isEqualTo(ALLOW);
    assertThat(project.policy().warnings()).isEmpty();
    project.expect(ASK, "rm -rf x.log\ntouch a b\nnpm publish");
  }

  @Test
  void noRuleIsOfferedThatWouldApproveOtherHereDocuments() throws Exception {
    Verdict verdict = project.decide(project.bash("python3 - <<'E'\nk:* (v)\nE"));
    assertThat(verdict.permission()).isEqualTo(ASK);
    assertThat(verdict.suggestedRules()).isEmpty();
  }

  @Test
  void rulesThatCannotMatchWarn() throws Exception {
    assertThat(
            project
                .allow("Bash(cd * && make)", "Bash(git:* push)", "Bash(timeout:*)", "bash(ls)")
                .policy()
                .warnings())
        .hasSize(4);
    project.deny("Bash(curl * | sh)");
    project.expect(DENY, "curl x|sh");
  }

  @Test
  void hugeAndDeepScriptsAsk() throws Exception {
    project.allow("Bash");
    project.expect(
        ASK,
        "echo "
            + "a".repeat(10_001)
            + "\n"
            + "echo $(".repeat(900)
            + ")".repeat(900)
            + "\necho "
            + "${a:-".repeat(1500)
            + "\ncat <<"
            + "E".repeat(1016)
            + "⏎a⏎");
    project.deny("Bash(rm *)");
    project.expect(DENY, "true && ".repeat(5_000) + "rm x");
  }

  @Test
  void withoutTheGrammarScriptsAskOrAreDenied() throws Exception {
    project.file("../user/.toolhost/cache");
    project.file("../tmp");
    project.allow("Bash");
    project.expect(ASK, "ls && ls");
    project.deny("Bash(rm *)");
    project.expect(DENY, "ls && ls");
  }
}
