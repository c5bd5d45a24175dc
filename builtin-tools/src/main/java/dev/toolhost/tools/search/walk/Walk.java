package dev.toolhost.tools.search.walk;

import dev.toolhost.api.RealPath;
import dev.toolhost.api.ToolContext;
import dev.toolhost.api.ToolException;
import dev.toolhost.tools.search.walk.Finding.Reason;
import dev.toolhost.tools.search.walk.OrderedWork.Job;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One walk of a scope. It leaves out {@code .git}, what git ignores and what the call may not read,
 * and it follows a link only where the user named it.
 */
public final class Walk {
  /** A folder's listing is held and sorted in memory, and this many fit in a small heap. */
  public static final int MAX_PER_FOLDER = 300_000;

  private static final int FILES_PER_JOB = 32;

  /**
   * @param real the same as {@code path} where no link leads here
   * @param rules what it inherits; for a start, its own rules too
   */
  private record Folder(
      Path path, Path real, String label, Selection selection, IgnoreRules rules, boolean isStart) {
    String shown() {
      return label.isEmpty() ? "./" : label;
    }
  }

  private final ToolContext context;
  private final IgnoreFiles ignoreFiles;
  private final Listings listings;
  private final Scope scope;
  private final boolean overlaps;
  private final boolean includeIgnored;
  private final Set<Path> seen = ConcurrentHashMap.newKeySet();
  private boolean wanted = true;

  public Walk(ToolContext context, FolderMemory memory, Scope scope, boolean includeIgnored) {
    this.listings = memory.forWalk();
    this.context = context;
    this.ignoreFiles = new IgnoreFiles(context.session());
    this.scope = scope;
    this.overlaps = scope.overlaps();
    this.includeIgnored = includeIgnored;
  }

  /** Gives each thread a visitor, and the sink their findings in order until it returns false. */
  public void run(Supplier<Visitor> visitors, Predicate<Finding> sink)
      throws ToolException, InterruptedException {
    try {
      Files.readAttributes(scope.base(), BasicFileAttributes.class);
    } catch (IOException e) {
      throw ToolException.cannot("search " + scope.base(), e);
    }
    for (Map.Entry<Path, Selection> start : scope.starts().entrySet()) {
      if (wanted && exists(start.getKey())) {
        new OrderedWork(visitors, finding -> offer(finding, sink))
            .run(begin(start.getKey(), start.getValue()));
      }
    }
  }

  /** What lies in a locked folder must not pass for absent. */
  private static boolean exists(Path start) throws ToolException {
    try {
      Files.readAttributes(start, BasicFileAttributes.class);
      return true;
    } catch (AccessDeniedException e) {
      throw ToolException.cannot("search " + start, e);
    } catch (IOException absent) {
      return false;
    }
  }

  private boolean offer(Finding finding, Predicate<Finding> sink) {
    wanted = sink.test(finding);
    return wanted;
  }

  private Job begin(Path start, Selection selection) throws ToolException {
    try {
      Path real = start.toRealPath();
      String label = label(start);
      Entry.Kind kind = Child.kind(Files.readAttributes(real, BasicFileAttributes.class));
      if (kind != Entry.Kind.FOLDER && !(scope.takesFile(start, selection) && isNew(start))) {
        return (visitor, findings) -> List.of();
      }
      if (!Files.isReadable(real)) {
        throw new AccessDeniedException(start.toString());
      }
      if (kind != Entry.Kind.FOLDER) {
        return visiting(List.of(new Entry(real, "", label, kind, true, -1)));
      }
      IgnoreRules rules = includeIgnored ? IgnoreRules.NONE : ignoreFiles.atStart(real);
      String prefix = label.isEmpty() || label.endsWith("/") ? label : label + "/";
      return listing(new Folder(start, real, prefix, selection, rules, true));
    } catch (IOException e) {
      throw ToolException.cannot("search " + start, e);
    }
  }

  private String label(Path start) {
    Path here = context.session().workingDirectory();
    return (start.startsWith(here) ? here.relativize(start) : start).toString();
  }

  private boolean isNew(Path file) {
    return !overlaps || seen.add(file);
  }

  private Job listing(Folder folder) {
    return (visitor, findings) -> {
      try {
        return plan(folder, listings.list(folder.path(), MAX_PER_FOLDER), findings);
      } catch (Child.TooMany e) {
        findings.add(new Finding.Skipped(Reason.CROWDED, folder.shown()));
        return List.of();
      } catch (IOException e) {
        findings.add(new Finding.Skipped(Reason.UNREADABLE, folder.shown()));
        return List.of();
      }
    };
  }

  private List<Job> plan(Folder folder, List<Child> children, Findings findings) {
    IgnoreRules rules = rulesIn(folder, children);
    boolean direct = folder.path().equals(folder.real());
    List<Job> jobs = new ArrayList<>();
    List<Entry> files = new ArrayList<>();
    for (Child child : children) {
      if (child.name().equals(IgnoreFiles.GIT)) {
        continue;
      }
      Path real = direct ? child.path() : folder.real().resolve(child.path().getFileName());
      Job below = null;
      // Asked before the globs are, so that no count tells whether a denied name matches one.
      if (!context.mayRead(child.path(), real)) {
        findings.add(new Finding.Skipped(Reason.DENIED, ""));
      } else if (child.kind() == Entry.Kind.FOLDER) {
        below = descend(folder, child, real, rules, findings);
      } else if (selects(folder, child, rules, findings)) {
        files.add(
            new Entry(
                child.path(), folder.label(), child.name(), child.kind(), false, child.size()));
      }
      if (!files.isEmpty() && (below != null || files.size() == FILES_PER_JOB)) {
        jobs.add(visiting(files));
        files = new ArrayList<>();
      }
      if (below != null) {
        jobs.add(below);
      }
    }
    if (!files.isEmpty()) {
      jobs.add(visiting(files));
    }
    return jobs;
  }

  private IgnoreRules rulesIn(Folder folder, List<Child> children) {
    if (includeIgnored || folder.isStart()) {
      return folder.rules();
    }
    boolean isRepository = false;
    boolean hasFile = false;
    for (Child child : children) {
      isRepository |= child.name().equals(IgnoreFiles.GIT);
      hasFile |= child.name().equals(IgnoreFiles.GITIGNORE);
    }
    return ignoreFiles.within(folder.path(), folder.rules(), isRepository, hasFile);
  }

  private @Nullable Job descend(
      Folder parent, Child child, Path real, IgnoreRules rules, Findings findings) {
    Selection inside = parent.selection().enter(child.name());
    if (inside == null || isIgnored(child, rules, findings)) {
      return null;
    }
    String label = parent.label() + child.name() + "/";
    return listing(new Folder(child.path(), real, label, inside, rules.enter(child.name()), false));
  }

  private boolean selects(Folder folder, Child child, IgnoreRules rules, Findings findings) {
    boolean taken = folder.selection().takesFile(child.name());
    boolean mayHoldMore =
        (child.kind() == Entry.Kind.LINK || child.kind() == Entry.Kind.UNREADABLE)
            && folder.selection().enter(child.name()) != null;
    if (!(taken || mayHoldMore) || isIgnored(child, rules, findings)) {
      return false;
    }
    Reason obstacle = obstacle(child);
    if (obstacle != null) {
      findings.add(new Finding.Skipped(obstacle, folder.label() + child.name()));
    }
    return obstacle == null && taken && isNew(child.path());
  }

  private @Nullable Reason obstacle(Child child) {
    if (child.kind() != Entry.Kind.LINK) {
      return child.kind() == Entry.Kind.UNREADABLE ? Reason.UNREADABLE : null;
    }
    Path target = RealPath.of(child.path());
    if (!context.mayRead(child.path(), target)) {
      return Reason.DENIED;
    }
    return Files.isDirectory(target) ? Reason.LINK : null;
  }

  private static boolean isIgnored(Child child, IgnoreRules rules, Findings findings) {
    boolean ignored = rules.ignores(child.name(), child.kind() == Entry.Kind.FOLDER);
    if (ignored) {
      findings.add(new Finding.Skipped(Reason.IGNORED, ""));
    }
    return ignored;
  }

  private static Job visiting(List<Entry> files) {
    return (visitor, findings) -> {
      for (Entry file : files) {
        try {
          visitor.visit(file, findings);
        } catch (IOException e) {
          findings.checkWanted();
          findings.add(new Finding.Skipped(Reason.UNREADABLE, file.label()));
        }
      }
      return List.of();
    };
  }
}
