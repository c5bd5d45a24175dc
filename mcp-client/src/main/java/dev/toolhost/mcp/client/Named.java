package dev.toolhost.mcp.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Listing;
import dev.toolhost.api.ToolException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One server's tools, or its prompts: the catalog's list, turned into a table when it changes. */
final class Named<T> {
  private final Member member;
  private final ListKind kind;
  private final NameTable.Maker<T> maker;
  private volatile @Nullable NameTable<T> table;

  Named(Member member, ListKind kind, NameTable.Maker<T> maker) {
    this.member = member;
    this.kind = kind;
    this.maker = maker;
  }

  Listing<T> list() throws ToolException, InterruptedException {
    return tableOf(member.list(kind)).listing();
  }

  /** Looks in the running server's list, and asks again before giving up. */
  @Nullable T find(String name) throws ToolException, InterruptedException {
    long began = System.nanoTime();
    Catalog catalog = member.server().catalog(kind);
    T item = tableOf(catalog.forCall()).find(name);
    return item != null ? item : tableOf(catalog.afterMiss(began)).find(name);
  }

  /** Starts nothing. */
  @Nullable T findKnown(String name) {
    JsonNode known = member.server().catalog(kind).known();
    return known == null ? null : tableOf(known).find(name);
  }

  /** Starts nothing. */
  Set<String> knownNames() {
    JsonNode seen = member.server().catalog(kind).lastSeen();
    return seen == null ? Set.of() : tableOf(seen).names();
  }

  private NameTable<T> tableOf(JsonNode definitions) {
    NameTable<T> current = table;
    if (current == null || !current.isOf(definitions)) {
      current =
          new NameTable<>(
              definitions, member.namespace(), kind == ListKind.TOOLS ? "tool" : "prompt", maker);
      table = current;
    }
    return current;
  }
}
