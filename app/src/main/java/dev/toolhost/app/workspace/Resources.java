package dev.toolhost.app.workspace;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.Json;
import dev.toolhost.api.Listing;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.ResourceSource.Entry;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.Session;
import dev.toolhost.runtime.call.LiveConfiguration;
import dev.toolhost.runtime.call.ToolCall;
import dev.toolhost.runtime.permission.Verdict;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The resources of every source under the rules, for the uses that are not a tool call. */
public final class Resources {
  /** The tool as whose call a read is judged. */
  public static final String READER = "ReadMcpResource";

  private static final String LISTER = "ListMcpResources";

  private final Supplier<List<ResourceSource>> sources;
  private final LiveConfiguration configuration;

  Resources(Supplier<List<ResourceSource>> sources, LiveConfiguration configuration) {
    this.sources = sources;
    this.configuration = configuration;
  }

  /** Every resource, or every template, that no rule denies outright. Each address comes once. */
  public Listing<Entry> list(boolean templates) throws ToolException, InterruptedException {
    Map<String, Entry> entries = new LinkedHashMap<>();
    List<String> problems = new ArrayList<>();
    for (ResourceSource source : sourcesFor(LISTER)) {
      Listing<Entry> listing = templates ? source.templates() : source.resources();
      problems.addAll(listing.problems());
      for (Entry entry : listing.items()) {
        if (!isDenied(entry.server())) {
          entries.putIfAbsent(
              entry.definition().path(templates ? "uriTemplate" : "uri").asText(), entry);
        }
      }
    }
    return new Listing<>(List.copyOf(entries.values()), problems);
  }

  /** Suggests values for a template's variable, unless the rules deny reading it outright. */
  public List<String> complete(
      String template, String variable, String prefix, Map<String, String> known)
      throws ToolException, InterruptedException {
    for (ResourceSource source : sourcesFor(READER)) {
      for (Entry entry : source.templates().items()) {
        if (entry.definition().path("uriTemplate").asText().equals(template)) {
          return isDenied(entry.server())
              ? List.of()
              : source.completeResource(template, variable, prefix, known);
        }
      }
    }
    return List.of();
  }

  /**
   * Calls the listener whenever the resource changes. Needs the right to read it unasked, now and
   * at each change.
   *
   * @return what ends the subscription; empty if nothing reports changes to the resource
   */
  public Optional<Runnable> watch(String uri, Session session, Runnable listener)
      throws ToolException, InterruptedException {
    requireRightToRead(uri, session);
    for (ResourceSource source : sources.get()) {
      Optional<Runnable> unsubscribe =
          source.subscribe(uri, () -> tellIfAllowed(uri, session, listener));
      // The verdict was on the first source that has the URI, so no later one may stand in.
      if (unsubscribe.isPresent() || source.findResource(null, uri).isPresent()) {
        return unsubscribe;
      }
    }
    return Optional.empty();
  }

  private static void tellIfAllowed(String uri, Session session, Runnable listener) {
    try {
      requireRightToRead(uri, session);
      listener.run();
    } catch (ToolException noLongerAllowed) {
      // That it changed is something that the rules now keep from this caller.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void requireRightToRead(String uri, Session session)
      throws ToolException, InterruptedException {
    Verdict verdict = session.explain(ToolCall.of(READER, Json.object().put("uri", uri)));
    if (verdict.permission() != Permission.ALLOW) {
      throw new ToolException(
          ErrorKind.DENIED, "Watching " + uri + " is not allowed. " + verdict.reason());
    }
  }

  /** Whether a rule denies this whole server, by the settings as they were last loaded. */
  boolean isDenied(@Nullable String server) {
    McpOrigin anyTool = server == null ? null : new McpOrigin(server, "");
    return anyTool != null && configuration.last().policy().hides(anyTool.fullName(), anyTool);
  }

  private List<ResourceSource> sourcesFor(String tool) throws ToolException {
    return configuration.current().policy().hides(tool, null) ? List.of() : sources.get();
  }
}
