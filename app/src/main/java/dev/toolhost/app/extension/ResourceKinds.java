package dev.toolhost.app.extension;

import dev.toolhost.runtime.extension.ResourceKind;
import java.util.List;

/** The kinds of resource that the runtime cannot supply by itself. */
public final class ResourceKinds {
  private ResourceKinds() {}

  public static List<ResourceKind> all() {
    return List.of(new DirectoryKind(), new SqliteKind());
  }
}
