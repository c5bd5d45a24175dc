package dev.toolhost.tools.database;

import dev.toolhost.api.ToolException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A caller's SQL, judged by its tokens. The connection is read-only as well, should this err. */
final class Query {
  /** Pragmas whose argument, if any, only says what to report on. */
  private static final Set<String> REPORTS =
      Set.of(
          "TABLE_INFO",
          "TABLE_XINFO",
          "TABLE_LIST",
          "INDEX_LIST",
          "INDEX_INFO",
          "INDEX_XINFO",
          "FOREIGN_KEY_LIST",
          "FOREIGN_KEY_CHECK",
          "INTEGRITY_CHECK",
          "QUICK_CHECK");

  /** Pragmas that read when they are given no value. */
  private static final Set<String> VALUES =
      Set.of(
          "APPLICATION_ID",
          "AUTO_VACUUM",
          "BUSY_TIMEOUT",
          "CACHE_SIZE",
          "COLLATION_LIST",
          "COMPILE_OPTIONS",
          "DATA_VERSION",
          "DATABASE_LIST",
          "ENCODING",
          "FOREIGN_KEYS",
          "FREELIST_COUNT",
          "FUNCTION_LIST",
          "JOURNAL_MODE",
          "LOCKING_MODE",
          "MAX_PAGE_COUNT",
          "MODULE_LIST",
          "PAGE_COUNT",
          "PAGE_SIZE",
          "PRAGMA_LIST",
          "QUERY_ONLY",
          "SCHEMA_VERSION",
          "SYNCHRONOUS",
          "TEMP_STORE",
          "USER_VERSION");

  /** Functions that make SQLite run native code of the caller's choosing. */
  private static final Set<String> UNSAFE_FUNCTIONS = Set.of("LOAD_EXTENSION", "FTS3_TOKENIZER");

  private static final Token END = new Token(Token.Kind.SYMBOL, ";", 0, 0);

  private final String sql;
  private final List<List<Token>> statements = new ArrayList<>();

  Query(String sql) {
    this.sql = sql;
    List<Token> tokens = Token.scan(sql);
    int start = 0;
    for (int i = 0; i <= tokens.size(); i++) {
      if (at(tokens, i).is(";")) {
        if (i > start) {
          statements.add(tokens.subList(start, i));
        }
        start = i + 1;
      }
    }
  }

  /** The first thing here that is not known to only read, or null. */
  @Nullable String forbiddenPart() {
    for (List<Token> statement : statements) {
      String part = forbiddenPart(statement);
      if (part != null) {
        return part;
      }
    }
    return null;
  }

  /** The one statement, without what surrounds it. The driver would silently skip any others. */
  String statement() throws ToolException {
    if (statements.isEmpty()) {
      throw ToolException.invalidInput(
          "query holds no statement. Give one, such as SELECT name FROM sqlite_schema.");
    }
    if (statements.size() > 1) {
      throw ToolException.invalidInput(
          "query holds " + statements.size() + " statements. Send one statement per call.");
    }
    if (sql.indexOf('\0') >= 0) {
      throw ToolException.invalidInput(
          "query holds a NUL character. Use char(0), or bind it in params.");
    }
    List<Token> tokens = statements.get(0);
    return sql.substring(tokens.get(0).start(), tokens.get(tokens.size() - 1).end());
  }

  /** Each distinct placeholder in order of first use, which is how SQLite numbers named ones. */
  List<String> placeholders() {
    Set<String> names = new LinkedHashSet<>();
    for (Token token : statements.get(0)) {
      if (token.kind() == Token.Kind.PARAMETER) {
        names.add(token.text());
      }
    }
    return List.copyOf(names);
  }

  private static @Nullable String forbiddenPart(List<Token> tokens) {
    for (int i = 0; i < tokens.size(); i++) {
      if (UNSAFE_FUNCTIONS.contains(tokens.get(i).text()) && at(tokens, i + 1).is("(")) {
        return tokens.get(i).text().toLowerCase(Locale.ROOT) + "()";
      }
    }
    int verb = 0;
    if (at(tokens, 0).is("EXPLAIN")) {
      verb = at(tokens, 1).is("QUERY") ? 3 : 1;
    }
    // Some pragmas act as soon as they are compiled, even under EXPLAIN. Nothing else does.
    if (at(tokens, verb).is("PRAGMA")) {
      return forbiddenPragma(tokens, at(tokens, verb + 2).is(".") ? verb + 3 : verb + 1);
    }
    if (verb > 0) {
      return null;
    }
    if (at(tokens, 0).is(".")) {
      return "commands of the sqlite3 shell, such as .tables (for that: SELECT name FROM sqlite_schema)";
    }
    Token main = at(tokens, 0).is("WITH") ? afterTableExpressions(tokens) : tokens.get(0);
    return main.is("SELECT") || main.is("VALUES") ? null : main.text();
  }

  private static @Nullable String forbiddenPragma(List<Token> tokens, int nameAt) {
    String name = at(tokens, nameAt).text();
    boolean bare = tokens.size() <= nameAt + 1;
    if (REPORTS.contains(name) || (bare && VALUES.contains(name))) {
      return null;
    }
    return "PRAGMA " + name.toLowerCase(Locale.ROOT) + (bare ? "" : " with a value");
  }

  /** In a WITH clause, a closed bracket is followed by AS, a comma, or the statement's verb. */
  private static Token afterTableExpressions(List<Token> tokens) {
    int depth = 0;
    for (int i = 0; i < tokens.size() - 1; i++) {
      Token next = tokens.get(i + 1);
      if (tokens.get(i).is("(")) {
        depth++;
      } else if (tokens.get(i).is(")") && --depth == 0 && !next.is("AS") && !next.is(",")) {
        return next;
      }
    }
    return new Token(Token.Kind.WORD, "a WITH clause that no SELECT follows", 0, 0);
  }

  private static Token at(List<Token> tokens, int index) {
    return index < tokens.size() ? tokens.get(index) : END;
  }
}
