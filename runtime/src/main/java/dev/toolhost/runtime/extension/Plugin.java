package dev.toolhost.runtime.extension;

import dev.toolhost.api.PromptSource;
import dev.toolhost.api.ResourceSource;
import dev.toolhost.api.Tool;
import dev.toolhost.api.ToolException;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.ServiceLoader;
import java.util.jar.JarFile;

/** One jar's tools, resources and prompts, in a class loader of its own. */
final class Plugin {
  private static final String SERVICES = "META-INF/services/" + Tool.class.getName();

  /** Ends the search in a jar whose every attempt fails. */
  private static final int MAX_PROBLEMS = 20;

  private final URLClassLoader loader;
  private final List<PluginTool<?, ?>> tools = new ArrayList<>();
  private final List<ResourceSource> resources = new ArrayList<>();
  private final List<PromptSource> prompts = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  Plugin(Path jar, Names names) throws IOException {
    if (!Files.isRegularFile(jar)) {
      throw new IOException("it is not a regular file");
    }
    // A class loader would pass over a damaged jar in silence.
    new JarFile(jar.toFile()).close();
    loader = new URLClassLoader(new URL[] {jar.toUri().toURL()}, new ApiOnly());
    load(jar, Tool.class, tool -> tools.add(new PluginTool<>((Tool<?, ?>) tool, names)));
    load(jar, ResourceSource.class, source -> resources.add((ResourceSource) source));
    load(jar, PromptSource.class, source -> prompts.add((PromptSource) source));
    if (tools.isEmpty() && resources.isEmpty() && prompts.isEmpty() && problems.isEmpty()) {
      problems.add(jar + " supplies nothing. List its classes in " + SERVICES + ".");
    }
  }

  @FunctionalInterface
  private interface Adoption {
    void adopt(Object provider) throws ToolException;
  }

  private void load(Path jar, Class<?> service, Adoption adoption) {
    Iterator<?> providers = ServiceLoader.load(service, loader).iterator();
    while (problems.size() < MAX_PROBLEMS) {
      try {
        if (!providers.hasNext()) {
          break;
        }
        adoption.adopt(providers.next());
      } catch (ToolException e) {
        problems.add(jar + ": a class is not used. " + e.getMessage());
      } catch (Throwable e) {
        problems.add(
            jar
                + ": a class is not used. "
                + e
                + (e.getCause() == null ? "" : ", because of " + e.getCause()));
      }
    }
  }

  static String failure(Object provider, Throwable thrown) {
    return "The plugin class " + provider.getClass().getName() + " failed: " + thrown;
  }

  List<PluginTool<?, ?>> tools() {
    return tools;
  }

  <S> List<S> sources(Class<S> type) {
    List<?> sources = type.equals(ResourceSource.class) ? resources : prompts;
    return sources.stream().map(type::cast).toList();
  }

  List<String> problems() {
    return problems;
  }

  void close() {
    try {
      loader.close();
    } catch (IOException ignored) {
      // The jar was only read, so nothing is lost.
    }
  }

  /**
   * Shows the JDK and tool-api, and hides the host's libraries so that a plugin can bring its own.
   */
  private static final class ApiOnly extends ClassLoader {
    private static final List<String> SHARED =
        List.of(
            "dev.toolhost.api.",
            "com.fasterxml.jackson.annotation.",
            "com.fasterxml.jackson.core.",
            "com.fasterxml.jackson.databind.",
            "org.jspecify.");

    ApiOnly() {
      super(getPlatformClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      for (String prefix : SHARED) {
        if (name.startsWith(prefix)) {
          return Class.forName(name, false, Tool.class.getClassLoader());
        }
      }
      throw new ClassNotFoundException(name);
    }
  }
}
