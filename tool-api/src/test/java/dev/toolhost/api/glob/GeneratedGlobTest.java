package dev.toolhost.api.glob;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Each piece of a generated glob comes with the regex that says what it means. */
class GeneratedGlobTest {
  private record Piece(String glob, String regex) {}

  private static final List<Piece> PIECES =
      List.of(
          new Piece("a", "a"),
          new Piece("a", "a"),
          new Piece("b", "b"),
          new Piece("🙂", "🙂"),
          new Piece("]", "\\]"),
          new Piece("*", "[^/]*"),
          new Piece("*", "[^/]*"),
          new Piece("?", "[^/]"),
          new Piece("\\*", "\\*"),
          new Piece("\\a", "a"),
          new Piece("\\[", "\\["),
          new Piece("[ab]", "[ab]"),
          new Piece("[!a]", "[^a/]"),
          new Piece("[^/]", "[^/]"),
          new Piece("[]a]", "[\\]a]"),
          new Piece("[a\\]]", "[a\\]]"),
          new Piece("[a-]", "[a\\-]"),
          new Piece("[0-a]", "[0-a]"),
          new Piece("[🙁-🙃]", "[🙁-🙃]"),
          new Piece("[!🙂]", "[^🙂/]"),
          new Piece("[[:digit:]b]", "[0-9b]"),
          new Piece("[![:alpha:]]", "[^A-Za-z/]"));
  private static final List<String> LETTERS =
      List.of("a", "a", "a", "b", "1", "-", "*", "[", "]", "🙂");

  private final Random random = new Random(7);

  @Test
  void pathsMatchAsTheRegexDoes() {
    int matched = 0;
    for (int round = 0; round < 3000; round++) {
      Piece pattern = path();
      assertThat(Wildcard.isWellFormed(pattern.glob())).isTrue();
      PathGlob glob = PathGlob.of(PathGlob.split(pattern.glob()), false);
      Pattern reference = Pattern.compile(pattern.regex());
      for (int i = 0; i < 30; i++) {
        List<String> names = Stream.generate(this::name).limit(1 + random.nextInt(3)).toList();
        String path = String.join("/", names);
        boolean expected = reference.matcher(path + "/").matches();
        assertThat(matches(glob, names)).as("%s on %s", pattern.glob(), path).isEqualTo(expected);
        if (expected) {
          matched++;
          assertThat(path).contains(glob.needle()).endsWith(glob.suffix());
        }
      }
    }
    assertThat(matched).isGreaterThan(3000);
  }

  @Test
  void anyTextIsAGlobAndAnEscapedOneMatchesItself() {
    for (int round = 0; round < 20_000; round++) {
      String text = text("a*?[]!^-\\:{");
      String name = random.nextBoolean() ? text : name();
      assertThat(Segment.of(text).matches(name))
          .as("%s on %s", text, name)
          .isEqualTo(Wildcard.matchesName(text, name));
      assertThat(Wildcard.matchesName(Wildcard.escape(text), name)).isEqualTo(text.equals(name));
      assertThat(Wildcard.unescape(Wildcard.escape(text))).isEqualTo(text);
      String starsOnly = "\\Q" + text.replace("*", "\\E.*\\Q") + "\\E";
      assertThat(Wildcard.matches(text, name)).isEqualTo(name.matches(starsOnly));
    }
  }

  @Test
  void bracesGiveTheChoicesThatTheyWereBuiltFrom() {
    for (int round = 0; round < 2000; round++) {
      StringBuilder glob = new StringBuilder();
      List<String> expected = sequence(glob, 2);
      assertThat(Braces.expand(glob.toString(), expected.size()))
          .as("%s", glob)
          .isEqualTo(expected);
      assertThat(Braces.expand(glob.toString(), expected.size() - 1)).isNull();
    }
  }

  @Test
  void unclosedBracketsAndBracesAreCharacters() {
    assertThat(Wildcard.matchesName("[a*", "[ab")).isTrue();
    assertThat(Wildcard.isWellFormed("[a")).isFalse();
    assertThat(Wildcard.isWellFormed("a\\")).isFalse();
    assertThat(PathGlob.split("[a/b\\/c")).containsExactly("[a", "b", "c");
    assertThat(Braces.expand("{x{a,b}", 9)).containsExactly("{xa", "{xb");
  }

  @Test
  @Timeout(20)
  void hugePatternsTakeLinearTime() {
    for (String unit : List.of("[", "[[:", "*a", "[/")) {
      String glob = unit.repeat(500_000);
      assertThat(PathGlob.split(glob)).isNotEmpty();
      assertThat(Segment.of(glob).matches("a".repeat(200) + "b")).isFalse();
    }
    assertThat(Braces.expand("{".repeat(200_000) + "}".repeat(200_000), 1)).hasSize(1);
    assertThat(PathGlob.of(PathGlob.split("a/".repeat(59) + "**"), false)).isNotNull();
    assertThat(PathGlob.of(PathGlob.split("a/".repeat(60) + "**"), false)).isNull();
  }

  private static boolean matches(PathGlob start, List<String> names) {
    PathGlob glob = start;
    for (int i = 0; glob != null && i < names.size() - 1; i++) {
      glob = glob.enter(names.get(i));
    }
    return glob != null && glob.matches(names.get(names.size() - 1));
  }

  /** The regex is for a path that ends in a slash. */
  private Piece path() {
    List<String> globs = new ArrayList<>();
    StringBuilder regex = new StringBuilder();
    for (int left = random.nextInt(3); left >= 0; left--) {
      List<Piece> pieces =
          Stream.generate(() -> pick(PIECES)).limit(1 + random.nextInt(3)).toList();
      String glob =
          random.nextInt(4) == 0
              ? "**"
              : String.join("", pieces.stream().map(Piece::glob).toList());
      globs.add(glob);
      if (glob.matches("\\*\\*+")) {
        regex.append(left == 0 ? "([^/]+/)+" : "([^/]+/)*");
      } else {
        pieces.forEach(piece -> regex.append(piece.regex()));
        regex.append('/');
      }
    }
    return new Piece(String.join("/", globs), regex.toString());
  }

  /** Appends some text and groups, and returns what they stand for. */
  private List<String> sequence(StringBuilder glob, int depth) {
    List<String> all = List.of("");
    for (int left = random.nextInt(3); left > 0; left--) {
      List<String> choices = new ArrayList<>();
      if (depth > 0 && random.nextBoolean()) {
        for (String opener : List.of("{", ",", ",").subList(0, 2 + random.nextInt(2))) {
          choices.addAll(sequence(glob.append(opener), depth - 1));
        }
        glob.append('}');
      } else {
        choices.add(pick(List.of("a", "b", "{x}", "\\,", "\\{")));
        glob.append(choices.get(0));
      }
      all = all.stream().flatMap(head -> choices.stream().map(head::concat)).toList();
    }
    return all;
  }

  private String name() {
    return String.join(
        "", Stream.generate(() -> pick(LETTERS)).limit(1 + random.nextInt(3)).toList());
  }

  private String text(String alphabet) {
    StringBuilder text = new StringBuilder();
    for (int left = random.nextInt(7); left >= 0; left--) {
      text.append(alphabet.charAt(random.nextInt(alphabet.length())));
    }
    return text.toString();
  }

  private <T> T pick(List<T> items) {
    return items.get(random.nextInt(items.size()));
  }
}
