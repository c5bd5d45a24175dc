package dev.toolhost.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.toolhost.api.Bom;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Each kind of file that users write, saved in each way that editors save it. */
class OrdinaryFilesTest {
  private static final String TEXT = "안녕 🙂 café";

  /** Where a kind does not take a saving, {@code cause} must be in its refusal. */
  enum Saving {
    BOM(text -> Bom.MARK + text, UTF_8, null),
    CRLF(text -> text.replace("\n", "\r\n"), UTF_8, null),
    BOM_AND_CRLF(text -> Bom.MARK + text.replace("\n", "\r\n"), UTF_8, null),
    NO_LAST_NEWLINE(String::strip, UTF_8, null),
    UTF_16_LITTLE(text -> Bom.MARK + text.replace("\n", "\r\n"), StandardCharsets.UTF_16LE, "UTF-"),
    UTF_16_BIG(text -> Bom.MARK + text, StandardCharsets.UTF_16BE, "UTF-");

    private final UnaryOperator<String> change;
    private final Charset charset;
    private final String cause;

    Saving(UnaryOperator<String> change, Charset charset, String cause) {
      this.change = change;
      this.charset = charset;
      this.cause = cause;
    }

    byte[] save(String text) {
      return change.apply(text).getBytes(charset);
    }
  }

  /** The file is standard input too. The command prints {@link #TEXT}, perhaps as JSON. */
  enum Kind {
    JSON_SETTINGS(
        "설정 파일.json",
        "{\n  // A comment.\n  \"env\": {\"A\": \"%s\",},\n}\n",
        "--settings|설정 파일.json|run|--yes|--tool|Bash|command=echo \"[$A]\""),
    YAML_SETTINGS(
        "설정 파일.yaml",
        "# A comment.\nenv:\n  A: %s\n",
        "--settings|설정 파일.yaml|run|--yes|--tool|Bash|command=echo \"[$A]\""),
    YAML_TOOL(
        "../home/.toolhost/tools/Greet.yaml",
        "description: Greets.\ncommand:\n  - echo\n  - %s\n",
        "run|--yes|--tool|Greet"),
    NOTEBOOK(
        "공책 🙂.ipynb",
        """
        {
         "cells": [{"cell_type": "raw", "id": "a", "metadata": {}, "source": ["%s"]}],
         "metadata": {}, "nbformat": 4, "nbformat_minor": 5
        }
        """,
        "run|--tool|Read|file_path=공책 🙂.ipynb"),
    BATCH(
        "calls.jsonl",
        """
        {"tool": "Bash", "input": {"command": "true"}}

        {"tool": "Bash", "input": {"command": "echo %s"}}
        """,
        "batch|--yes"),
    READ("새 글 🙂.txt", "one\n%s\n", "run|--tool|Read|file_path=새 글 🙂.txt"),
    GREP("새 글 🙂.txt", "%s\ntwo\n", "run|--tool|Grep|pattern=^안녕.*é$|output_mode=content"),
    EDIT(
        "새 글 🙂.txt",
        "one\n%s\n3\n4\n5\n",
        "run|--yes|--tool|Edit|file_path=새 글 🙂.txt|old_string=one\n안녕|new_string=two\n안녕");

    private final String name;
    private final String content;
    private final String command;

    Kind(String name, String content, String command) {
      this.name = name;
      this.content = content.formatted(TEXT);
      this.command = command;
    }
  }

  @TempDir Path temp;

  static Stream<Arguments> cases() {
    return Stream.of(Kind.values())
        .flatMap(kind -> Stream.of(Saving.values()).map(saving -> Arguments.of(kind, saving)));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void givesTheCleanFilesResultOrNamesTheCause(Kind kind, Saving saving) throws IOException {
    Scratch.Ran clean = run(kind, kind.content.getBytes(UTF_8));
    assertThat(clean.exitCode()).as(clean.err()).isZero();
    assertThat(clean.out()).contains("안녕", "café");

    Path file = temp.resolve("project").resolve(kind.name);
    String cleanAfter = Files.readString(file);

    Scratch.Ran saved = run(kind, saving.save(kind.content));
    if (saved.exitCode() != 0 && saving.cause != null) {
      assertThat(saved.out() + saved.err()).contains(saving.cause);
    } else {
      assertThat(saved).isEqualTo(clean);
      assertThat(file).hasBinaryContent(saving.save(cleanAfter));
    }
  }

  private Scratch.Ran run(Kind kind, byte[] content) throws IOException {
    Scratch scratch = new Scratch(temp);
    Files.write(scratch.write(kind.name, ""), content);
    Scratch.Ran ran = scratch.pipe(content, kind.command.split("\\|"));
    // An edit's diff shows the file's own mark and line ends.
    String varying = kind == Kind.EDIT ? "[\r" + Bom.MARK + "]" : "\"durationMs\":\\d+";
    return new Scratch.Ran(ran.exitCode(), ran.out().replaceAll(varying, ""), ran.err());
  }
}
