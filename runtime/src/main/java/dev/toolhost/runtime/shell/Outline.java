package dev.toolhost.runtime.shell;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.treesitter.TSNode;
import org.treesitter.TSTree;
import org.treesitter.TSTreeCursor;

/**
 * A script's structure as the grammar sees it: keywords, operators and commands, in order. The
 * grammar misreads some words, so these are only claims, which {@link ScriptWalk} checks.
 *
 * @param substitutionEnds for the offset of each {@code $(}, {@code <(} or {@code >(}, its end
 */
record Outline(List<Mark> marks, Map<Integer, Integer> substitutionEnds, boolean valid) {
  static final Outline FAILED = new Outline(List.of(), Map.of(), false);

  private static final int MAX_NODES = 150_000;

  enum Kind {
    COMMAND,
    REDIRECT,
    TOKEN,
    HERE_DOCUMENT,
    WORD
  }

  record Mark(Kind kind, int start, int end) {}

  static Outline oneCommand(int length) {
    return new Outline(List.of(new Mark(Kind.COMMAND, 0, length)), Map.of(), true);
  }

  static Outline of(TSTree tree) {
    TSNode root = tree.getRootNode();
    TSTreeCursor cursor = new TSTreeCursor(root);
    try {
      Outline outline = new Outline(new ArrayList<>(), new HashMap<>(), !root.hasError());
      return outline.collect(cursor) ? outline : FAILED;
    } finally {
      // Their native memory is freed once they are unreachable.
      Reference.reachabilityFence(tree);
      Reference.reachabilityFence(cursor);
    }
  }

  /** Without recursion, since a long list of commands is a deep tree. */
  private boolean collect(TSTreeCursor cursor) {
    int nodes = 0;
    int markedUntil = 0;
    do {
      TSNode node = cursor.currentNode();
      String type = node.getType();
      int start = node.getStartByte();
      int end = node.getEndByte();
      Kind kind = start < markedUntil || start == end ? null : kindOf(type, node.isNamed());
      if (kind != null) {
        marks.add(new Mark(kind, start, end));
        markedUntil = end;
      }
      if (type.equals("command_substitution") || type.equals("process_substitution")) {
        // Inside quotes, the opening token takes in the space before it.
        substitutionEnds.put(node.getChild(0).getEndByte() - 2, end);
      }
    } while (++nodes < MAX_NODES && advance(cursor));
    return nodes < MAX_NODES;
  }

  private static boolean advance(TSTreeCursor cursor) {
    if (cursor.gotoFirstChild()) {
      return true;
    }
    while (!cursor.gotoNextSibling()) {
      if (!cursor.gotoParent()) {
        return false;
      }
    }
    return true;
  }

  /** Null for a node that only groups others. */
  private static @Nullable Kind kindOf(String type, boolean named) {
    return switch (type) {
      case "program",
          "list",
          "pipeline",
          "redirected_statement",
          "subshell",
          "compound_statement",
          "if_statement",
          "elif_clause",
          "else_clause",
          "while_statement",
          "for_statement",
          "c_style_for_statement",
          "do_group",
          "case_statement",
          "case_item",
          "negated_command",
          "function_definition",
          "heredoc_redirect",
          "comment",
          "ERROR" ->
          null;
      case "command",
          "declaration_command",
          "unset_command",
          "variable_assignment",
          "variable_assignments",
          "test_command" ->
          Kind.COMMAND;
      case "file_redirect", "herestring_redirect", "file_descriptor", "<<", "<<-" -> Kind.REDIRECT;
      case "heredoc_body", "heredoc_end" -> Kind.HERE_DOCUMENT;
      default -> named ? Kind.WORD : Kind.TOKEN;
    };
  }
}
