package dev.toolhost.runtime.permission;

import dev.toolhost.api.ErrorKind;
import dev.toolhost.api.McpOrigin;
import dev.toolhost.api.Permission;
import dev.toolhost.api.RealPath;
import dev.toolhost.api.Shortened;
import dev.toolhost.api.ToolException;
import dev.toolhost.runtime.settings.PermissionMode;
import dev.toolhost.runtime.settings.RuleText;
import dev.toolhost.runtime.settings.Scope;
import dev.toolhost.runtime.settings.ServerEntry;
import dev.toolhost.runtime.settings.Settings;
import dev.toolhost.runtime.settings.Source;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The permission rules of one {@link Settings}. Immutable, and shared by sessions and threads. */
public final class Policy {
  /** No system opens a longer path, and resolving one takes quadratic time. */
  public static final int LONGEST_PATH = 4096;

  private static final int MAX_SUGGESTIONS = 5;
  private static final String GRAMMAR_FOLDER = "tree-sitter-bash-0.23.3";

  private final PermissionMode configuredMode;
  private final boolean bypassDisabled;
  private final RuleParser parser;
  private final RuleSet rules;
  private final PathJudge paths;
  private final CallJudge judge;
  private final List<String> warnings = new ArrayList<>();
  private final Map<RuleText, RuleSet> conditions = new ConcurrentHashMap<>();

  /**
   * Parses the rules. An allow rule that does not parse is left out, with a warning.
   *
   * @throws ToolException if a deny or ask rule does not parse
   */
  public Policy(Settings settings, Path spillFolder) throws ToolException {
    Path root = RealPath.of(settings.projectRoot());
    Path start = RealPath.of(settings.request().workingDirectory());
    Workspace workspace =
        new Workspace(
            root,
            start.startsWith(root) ? start : root,
            settings.workingDirectories(),
            settings.request().userHome());
    List<String> servers = new ArrayList<>();
    for (ServerEntry server : settings.servers()) {
      servers.add(server.name());
    }
    configuredMode = settings.mode();
    bypassDisabled = settings.bypassDisabledBy().isPresent();
    parser = new RuleParser(workspace, servers);
    rules = load(settings.rules());
    // The folder's own name is not resolved: a link planted there must not open its target.
    Path spills = RealPath.of(spillFolder.resolveSibling("")).resolve(spillFolder.getFileName());
    paths = new PathJudge(workspace, new ProtectedPaths(settings, workspace), spills);
    List<Path> caches =
        List.of(
            settings.request().home().resolve("cache").resolve(GRAMMAR_FOLDER),
            spills.resolveSibling(spills.getFileName() + "-" + GRAMMAR_FOLDER));
    judge = new CallJudge(paths, new ShellJudge(paths, settings, caches));
  }

  /** Refuses, as a usage error, a rule that would not load. For use before saving one. */
  public static void validate(Permission effect, String rule) throws ToolException {
    Path anywhere = Path.of("").toAbsolutePath();
    RuleParser parser =
        new RuleParser(new Workspace(anywhere, anywhere, List.of(), anywhere), List.of());
    try {
      parser.readings(
          new RuleText(effect, rule, new Source(Scope.FLAG, null, anywhere)), "", warning -> {});
    } catch (RuleSyntaxException e) {
      throw new ToolException(
          ErrorKind.USAGE,
          "Cannot read the rule " + shortened(rule) + ": " + e.getMessage() + ".",
          e);
    }
  }

  /** Rules that were skipped, can never match, or may not mean what their author meant. */
  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  public PermissionMode mode(Grants grants) {
    PermissionMode chosen = grants.mode();
    boolean forbidden = bypassDisabled && chosen == PermissionMode.BYPASS_PERMISSIONS;
    return chosen == null || forbidden ? configuredMode : chosen;
  }

  /** Under mode {@code dontAsk} this still answers ASK; failing the call is the caller's job. */
  public Verdict decide(Subject subject, Grants grants) {
    Call call = call(subject, grants);
    List<Finding> findings = judge.judge(call);
    Finding decisive = strictest(findings);
    List<Verdict.Part> parts = new ArrayList<>();
    for (Finding finding : findings) {
      parts.add(new Verdict.Part(finding.subject(), finding.step().permission, finding.reason()));
    }
    Rule rule = decisive.rule();
    boolean curable =
        decisive.step() == Finding.Step.OUTSIDE || decisive.step() == Finding.Step.NOT_COVERED;
    return new Verdict(
        decisive.step().permission,
        decisive.reason(),
        rule == null ? null : rule.text(),
        rule == null ? null : rule.source(),
        parts,
        curable ? suggestions(call, findings) : List.of());
  }

  /** For a call that was let through: whether it may show an entry, given path and real path. */
  public BiPredicate<Path, Path> readFilter(Subject subject, Grants grants) {
    return new ReadFilter(call(subject, grants), paths);
  }

  /** Whether a bare deny rule keeps this tool out of listings. */
  public boolean hides(String tool, @Nullable McpOrigin origin) {
    for (Rule rule : rules.restricting.calls()) {
      if (rule.effect() == Permission.DENY
          && rule.isBare()
          && rule.tool().matches(tool, origin, true)) {
        return true;
      }
    }
    return false;
  }

  /** Whether this text, as a deny rule, would fire on the call or could not be ruled out. */
  public boolean matches(String rule, Source source, Subject subject) throws ToolException {
    RuleText text = new RuleText(Permission.DENY, rule, source);
    RuleSet condition = conditions.get(text);
    if (condition == null) {
      try {
        condition = new RuleSet(parser.readings(text, source.label(), warning -> {}));
      } catch (RuleSyntaxException e) {
        throw unreadable(text, e);
      }
      conditions.put(text, condition);
    }
    for (Finding finding :
        judge.judge(new Call(subject, PermissionMode.DEFAULT, condition, List.of()))) {
      if (finding.rule() != null) {
        return true;
      }
    }
    return false;
  }

  /** The protected paths that have a fixed place, whether or not they exist. */
  public List<Path> protectedPaths() {
    return paths.protectedPaths().fixed();
  }

  /** Whether writing this path always needs approval. */
  public boolean isProtected(Path path, Path realPath) {
    return paths.protectedPaths().covers(Target.of(path.normalize(), realPath));
  }

  /** Whether a {@code Read} deny rule, or the guard on the token store, covers this path. */
  public boolean deniesRead(Path path, Path realPath) {
    return denies(Rule.Family.READ, path, realPath)
        || realPath.startsWith(paths.protectedPaths().tokenStore());
  }

  /** Whether an {@code Edit} or {@code Write} deny rule covers this path. */
  public boolean deniesWrite(Path path, Path realPath) {
    return denies(Rule.Family.WRITE, path, realPath);
  }

  /** All that {@link #deniesRead} covers is at or below one of these, which may be absent. */
  public List<Path> readDenyRoots() {
    return denyRoots(Rule.Family.READ, List.of(paths.protectedPaths().tokenStore()));
  }

  /** All that {@link #deniesWrite} covers is at or below one of these, which may be absent. */
  public List<Path> writeDenyRoots() {
    return denyRoots(Rule.Family.WRITE, List.of());
  }

  private boolean denies(Rule.Family family, Path path, Path realPath) {
    Target target = Target.of(path.normalize(), realPath);
    List<Rule> all = rules.restricting.paths();
    for (int i = 0; i < all.size(); i++) {
      if (denied(family, all.get(i)) != null && rules.fires(i, target)) {
        return true;
      }
    }
    return false;
  }

  private List<Path> denyRoots(Rule.Family family, List<Path> always) {
    Set<Path> roots = new LinkedHashSet<>(always);
    for (Rule rule : rules.restricting.paths()) {
      PathPattern pattern = denied(family, rule);
      if (pattern != null) {
        pattern.globs().forEach(glob -> roots.add(glob.root()));
      }
    }
    return List.copyOf(roots);
  }

  private static @Nullable PathPattern denied(Rule.Family family, Rule rule) {
    boolean denies = rule.effect() == Permission.DENY && rule.family() == family;
    return denies && rule.specifier() instanceof PathPattern pattern && !pattern.exempts()
        ? pattern
        : null;
  }

  private Call call(Subject subject, Grants grants) {
    return new Call(subject, mode(grants), rules, List.of(grants.parsedWith(parser)));
  }

  /** The findings' remedies, if judging the call again with them shows that they work. */
  private List<String> suggestions(Call call, List<Finding> findings) {
    Set<String> remedies = new LinkedHashSet<>();
    for (Finding finding : findings) {
      remedies.addAll(finding.remedies());
    }
    if (remedies.isEmpty() || remedies.size() > MAX_SUGGESTIONS) {
      return List.of();
    }
    List<String> texts = List.copyOf(remedies);
    List<RuleSet> grants = new ArrayList<>(call.grants());
    grants.add(parser.sessionRules(texts));
    Call again = new Call(call.subject(), call.mode(), rules, grants);
    return strictest(judge.judge(again)).allows() ? texts : List.of();
  }

  private static Finding strictest(List<Finding> findings) {
    Finding strictest = findings.get(0);
    for (Finding finding : findings) {
      if (finding.isStricterThan(strictest)) {
        strictest = finding;
      }
    }
    return strictest;
  }

  private RuleSet load(List<RuleText> texts) throws ToolException {
    List<Rule> parsed = new ArrayList<>();
    for (RuleText text : texts) {
      String source = text.source().label();
      Consumer<String> warn =
          problem ->
              warnings.add(
                  "The rule " + shortened(text.text()) + Rule.in(source) + " " + problem + ".");
      try {
        parsed.addAll(parser.readings(text, source, warn));
      } catch (RuleSyntaxException e) {
        if (text.effect() != Permission.ALLOW) {
          throw unreadable(text, e);
        }
        warn.accept("is ignored: " + e.getMessage());
      }
    }
    return new RuleSet(parsed);
  }

  private static ToolException unreadable(RuleText rule, RuleSyntaxException cause) {
    return new ToolException(
        ErrorKind.SETTINGS,
        "Cannot read the rule "
            + shortened(rule.text())
            + Rule.in(rule.location())
            + ": "
            + cause.getMessage()
            + ".",
        cause);
  }

  private static String shortened(String rule) {
    return Shortened.to(rule, 200, "...");
  }
}
