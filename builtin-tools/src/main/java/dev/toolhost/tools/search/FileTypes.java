package dev.toolhost.tools.search;

import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The names that Grep's {@code type} takes. */
final class FileTypes {
  /** Each line has a type's names, then its extensions and whole file names. */
  private static final String TABLE =
      """
      asm: .asm .s .S
      bazel: .bazel .bzl BUILD WORKSPACE
      c: .c .h .H
      clojure: .clj .cljc .cljs .cljx
      cmake: .cmake CMakeLists.txt
      config: .cfg .conf .config .ini
      cpp c++: .cpp .cc .cxx .C .hpp .hh .hxx .h .H .inl
      csharp cs: .cs
      css: .css .scss
      csv: .csv
      cuda: .cu .cuh
      dart: .dart
      docker dockerfile: *Dockerfile*
      elixir: .ex .exs .eex .heex
      elm: .elm
      erlang: .erl .hrl
      fish: .fish
      fortran: .f .F .f77 .f90 .F90 .f95
      fsharp: .fs .fsi .fsx
      go golang: .go
      gradle: .gradle .gradle.kts
      graphql: .graphql .graphqls
      groovy: .groovy .gradle
      h: .h .hh .hpp
      haskell: .hs .lhs .hsc
      html: .html .htm .ejs
      java: .java .jsp .jspx .properties
      js javascript: .js .jsx .mjs .cjs .vue
      json: .json composer.lock
      jsonl: .jsonl
      julia: .jl
      jupyter: .ipynb
      kotlin: .kt .kts
      less: .less
      lisp: .el .lisp .lsp .scm
      log: .log
      lua: .lua
      make makefile: .mk .mak [Mm]akefile [Mm]akefile.am [Mm]akefile.in GNUmakefile
      markdown md: .md .markdown .mdx .mdown .mkd
      nim: .nim .nims .nimble
      nix: .nix
      objc: .m .h
      ocaml: .ml .mli .mll .mly
      perl: .pl .pm .perl .t
      php: .php .phtml
      protobuf: .proto
      ps powershell: .ps1 .psm1 .psd1
      py python: .py .pyi
      r: .R .r .Rmd
      readme: README* *README
      rst: .rst
      ruby: .rb .rake .gemspec Gemfile Rakefile config.ru
      rust: .rs
      sass: .sass .scss
      scala: .scala .sbt
      sh shell bash: .sh .bash .zsh .ksh .csh .bashrc .bash_profile .profile .zshrc
      solidity: .sol
      sql: .sql .psql
      svelte: .svelte
      svg: .svg
      swift: .swift
      tex: .tex .ltx .cls .sty .bib
      tf terraform: .tf .tfvars
      toml: .toml Cargo.lock
      ts typescript: .ts .tsx .mts .cts
      txt: .txt
      vim: .vim .vimrc
      vue: .vue
      xml: .xml .xsd .xsl .xslt .dtd .xhtml
      yaml yml: .yaml .yml
      zig: .zig
      zsh: .zsh .zshrc .zshenv .zprofile""";

  private FileTypes() {}

  /** The globs for a type's name, or for an extension that some type has. None for no type. */
  static List<String> globs(String type) throws ToolException {
    if (type.isEmpty()) {
      return List.of();
    }
    List<String> known = new ArrayList<>();
    boolean isExtension = false;
    for (String line : TABLE.split("\n", -1)) {
      int colon = line.indexOf(':');
      List<String> names = List.of(line.substring(0, colon).split(" ", -1));
      List<String> globs =
          List.of(line.substring(colon + 1).replace(" .", " *.").strip().split(" ", -1));
      if (names.contains(type.toLowerCase(Locale.ROOT))) {
        return globs;
      }
      isExtension |= globs.contains("*." + type);
      known.add(names.get(0));
    }
    if (isExtension) {
      return List.of("*." + type);
    }
    throw ToolException.invalidInput(
        "Unknown type "
            + type
            + ". Use glob instead, or one of: "
            + String.join(", ", known)
            + ".");
  }
}
