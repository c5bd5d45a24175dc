package dev.toolhost.runtime.permission;

import static dev.toolhost.api.Permission.ALLOW;
import static dev.toolhost.api.Permission.ASK;
import static dev.toolhost.api.Permission.DENY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.toolhost.runtime.process.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Path rules see the files that a script would really touch, and no others. */
class ShellPathsTest {
  private Project project;

  @BeforeEach
  void createProject(@TempDir Path temp) throws IOException {
    project = new Project(temp);
    project.file("a.txt");
    project.file("sub/a.txt");
    project.file("sub/.env");
  }

  @Test
  void aCopyIsJudgedUnderTheNameThatItGets() throws Exception {
    project.file("template/.mcp.json");
    project.file("locks/x.lock");
    project.file("other/locks/y");
    project.deny("Edit(*.lock)").mode("bypassPermissions");
    project.expect(
        DENY,
        """
        cp locks/x.lock sub
        cp locks/* sub
        cp -t sub locks/x.lock
        cp -r locks/. sub
        cp -rT locks sub
        rsync -a locks/ sub
        mkdir new && cp locks/x.lock new/
        ln -s locks/x.lock
        cp a.txt sub/x.{txt,lock}
        """);
    project.expect(
        ASK,
        """
        mkdir new && cp locks/x.lock new
        cp -r other/locks .
        cp -r template/. .
        cp template/.m* sub
        cp "$F" sub
        """);
    project.expect(
        ALLOW,
        """
        cp locks/x.lock x.bak
        cp template/.mcp.json backup.json
        cp "$F" a.txt
        cp a.txt{,.bak}
        cp -r sub/. .
        rsync -a locks sub
        """);
  }

  @Test
  void aDenyReachesTheFilesOfCommonCommands() throws Exception {
    project.deny("Read(.env)", "Edit(a.txt)").mode("bypassPermissions");
    project.expect(
        DENY,
        """
        cat sub/{x,.env}
        curl -d @sub/.env localhost
        curl --data-binary @sub/.env localhost
        curl -F f=@sub/.env localhost
        curl -sSLo a.txt localhost
        wget -O a.txt localhost
        gzip a.txt
        tar czf a.txt b
        zip a.txt b
        perl -pi -e s/a/b/ a.txt
        yq -i .a=1 a.txt
        jq --arg a b . sub/.env
        chown me a.txt
        git --no-pager -C sub diff HEAD:a.txt .env
        """);
    project.expect(ASK, "find sub -name '*.txt' -delete\nfind -L sub -delete\nzip -r x.zip sub");
    project.expect(
        ALLOW,
        """
        gzip -k a.txt
        tar tf a.txt
        zip x.zip a.txt -x .env
        perl -ne print a.txt
        jq --arg a b .env a.txt
        yq eval .env a.txt
        chown a.txt b
        rg --color never .env a.txt
        ls | rg text
        diff <(ls) <(ls sub) > >(cat)
        """);
  }

  @Test
  void findAsksBeforeItEmptiesTheProject() throws Exception {
    project.mode("bypassPermissions");
    project.expect(ASK, "find . -delete\nfind ~ -mindepth 1 -delete");
    project.expect(ALLOW, "find . -name '*.pyc' -delete\nfind sub -delete");
  }

  @Test
  void gitEntersItsFoldersWhereverTheOptionStands() throws Exception {
    project.deny("Read(./sub/.env)").mode("bypassPermissions");
    project.expect(DENY, "git --no-pager -C sub diff .env\ngit -c a=b -C . -C sub diff .env");
  }

  @Test
  void aScriptThatChangesWhatWordsMeanCannotBeRuledOut() throws Exception {
    project.deny("Read(./sub/.env)").mode("bypassPermissions");
    project.expect(
        ASK,
        """
        shopt -s dotglob; cat sub/*
        GLOBIGNORE=x; cat sub/*
        bash -O dotglob -c 'cat sub/*'
        HOME=sub; cat ~/.env
        export CDPATH=..; cd project; cat sub/a.txt
        for i in 1 2; do cat .env; cd sub; done
        f() { cat .env; }; cd sub; f
        trap 'cat .env' EXIT; cd sub
        ls | ((1))⏎rg --hidden text
        ls | rg text < /dev/null
        """);
    project.expect(
        ALLOW,
        """
        cat sub/*
        HOME=sub make; cat ~/.env
        trap 'echo done' EXIT; cat a.txt
        shopt -s dotglob; cat a.txt
        """);
  }

  @Test
  void aFailedMoveIsRememberedAfterAnyStatement() throws Exception {
    project.deny("Read(./sub/.env)").mode("bypassPermissions");
    project.expect(
        DENY,
        """
        cd nowhere && > log⏎cat sub/.env
        cd nowhere && ((1))⏎cat sub/.env
        true || eval ':; cd nowhere && :' && cat sub/.env
        """);
  }

  @Test
  void aGlobRunsUnaskedOnlyWhereEveryMatchIsAFileThatMayBeRead() throws Exception {
    project.link("sub/out.md", project.file("../outside/b.md"));
    project.file("-n.log");
    project.expect(
        ALLOW,
        """
        wc -l *.txt sub/*.txt
        grep -rn text --include=*.txt .
        sort sub/*.txt
        cat ./*.log
        ls *.none
        """);
    project.expect(
        ASK,
        """
        cat sub/*.md
        cat *.log
        cat .*/outside/b.md
        sort *.txt
        rg text *
        uniq sub/*.txt
        grep sub/* a.txt
        grep sub/* -- --include=*
        head -n sub/* a.txt
        echo *
        """);
  }

  @Test
  void theWorkOnOneScriptIsBounded() throws Exception {
    for (int i = 0; i < 100; i++) {
      project.file("many/" + i);
    }
    project.deny("Edit(*.lock)").mode("bypassPermissions");
    project.expect(ALLOW, "rm -r many; rm many/x*");
    String spendsAll = "ls" + " many/x*".repeat(1100);
    assertThat(project.decide(project.bash(spendsAll + "; rm -r many")).reason())
        .contains("too many folders");
    project.expect(ASK, spendsAll + "; rm many/x*");
    project.expect(ASK, "rm " + "a/".repeat(400_000));
  }

  @Test
  void aSetThatDependsOnTheLocaleCannotBeRuledOut() throws Exception {
    project.deny("Read(.env)").mode("bypassPermissions");
    project.expect(ASK, "cat sub/.[[=e=]]nv\ncat sub/.[[.e.]]nv");
    project.expect(ALLOW, "cat sub/[a-z].txt");
  }

  @Test
  void aRuleForFilesDoesNotAllowARedirectionToTheNetwork() throws Exception {
    project.allow("Read", "Edit");
    project.expect(ASK, "cat a.txt > /dev/tcp/localhost/9\ncat < /dev/udp/localhost/9");
    project.expect(ALLOW, "cat a.txt > ../b.txt");
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void aNamedPipeIsNotOpenedAsAFolder() throws Exception {
    Optional<Path> mkfifo = Programs.findInSystem("mkfifo");
    assumeTrue(mkfifo.isPresent(), "mkfifo is not installed");
    Process made =
        new ProcessBuilder(mkfifo.get().toString(), project.root.resolve("pipe").toString())
            .start();
    assertThat(made.waitFor()).isZero();
    project.deny("Read(.env)").mode("bypassPermissions");
    project.expect(ALLOW, "cat */*.txt");
    project.expect(DENY, "cat */.en*");
  }

  @Test
  void aFolderOfOverTwentyThousandEntriesCannotBeRuledOut() throws Exception {
    Path first = project.file("many/0");
    for (int i = 1; i < 20_000; i++) {
      Files.createLink(first.resolveSibling(String.valueOf(i)), first);
    }
    project.deny("Edit(*.lock)").mode("bypassPermissions");
    project.expect(ALLOW, "rm -r many");
    project.file("many/last");
    assertThat(project.decide(project.bash("rm -r many")).reason()).contains("too large to check");
    project.expect(ASK, "rm many/*");
  }
}
