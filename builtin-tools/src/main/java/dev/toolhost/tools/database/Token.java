package dev.toolhost.tools.database;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** A piece of SQL as SQLite divides it. Comments and white space give none. */
record Token(Kind kind, String text, int start, int end) {
  /** A word's text is in upper case; a quoted name's or a string's is too, without its quotes. */
  enum Kind {
    WORD,
    QUOTED,
    PARAMETER,
    SYMBOL
  }

  boolean is(String wordOrSymbol) {
    return kind != Kind.QUOTED && text.equals(wordOrSymbol);
  }

  static List<Token> scan(String sql) {
    List<Token> tokens = new ArrayList<>();
    int at = 0;
    while (at < sql.length()) {
      char first = sql.charAt(at);
      if (isSpace(first) || first == '\uFEFF') {
        at++;
      } else if (sql.startsWith("--", at)) {
        at = after(sql, "\n", at + 2);
      } else if (sql.startsWith("/*", at)) {
        at = after(sql, "*/", at + 2);
      } else {
        Token token = next(sql, at);
        tokens.add(token);
        at = token.end();
      }
    }
    return tokens;
  }

  private static Token next(String sql, int start) {
    char first = sql.charAt(start);
    if ("'\"`[".indexOf(first) >= 0) {
      // A doubled quote reads as two tokens side by side, which cover the same text.
      int end = after(sql, first == '[' ? "]" : String.valueOf(first), start + 1);
      return new Token(
          Kind.QUOTED, upper(sql, start + 1, Math.max(start + 1, end - 1)), start, end);
    }
    if (first == '?') {
      int end = start + 1;
      while (end < sql.length() && sql.charAt(end) >= '0' && sql.charAt(end) <= '9') {
        end++;
      }
      return new Token(Kind.PARAMETER, sql.substring(start, end), start, end);
    }
    if (":@$#".indexOf(first) >= 0) {
      int end = nameEnd(sql, start + 1);
      return new Token(Kind.PARAMETER, sql.substring(start, end), start, end);
    }
    int end = wordEnd(sql, start);
    return end == start
        ? new Token(Kind.SYMBOL, String.valueOf(first), start, start + 1)
        : new Token(Kind.WORD, upper(sql, start, end), start, end);
  }

  /** As in Tcl, a placeholder's name may hold {@code ::} and end in {@code (anything)}. */
  private static int nameEnd(String sql, int from) {
    int end = wordEnd(sql, from);
    while (sql.startsWith("::", end)) {
      end = wordEnd(sql, end + 2);
    }
    boolean open = sql.startsWith("(", end);
    while (open && end < sql.length() && !isSpace(sql.charAt(end))) {
      open = sql.charAt(end++) != ')';
    }
    return end;
  }

  private static int wordEnd(String sql, int from) {
    int end = from;
    while (end < sql.length() && isWordPart(sql.charAt(end))) {
      end++;
    }
    return end;
  }

  private static int after(String sql, String closer, int from) {
    int found = sql.indexOf(closer, from);
    return found < 0 ? sql.length() : found + closer.length();
  }

  private static boolean isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
  }

  private static boolean isWordPart(char c) {
    return c > 127 || c == '_' || c == '$' || Character.isLetterOrDigit(c);
  }

  private static String upper(String sql, int from, int to) {
    return sql.substring(from, to).toUpperCase(Locale.ROOT);
  }
}
