package dev.toolhost.tools.search.regex;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.toolhost.api.ToolException;
import java.util.List;
import java.util.Random;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RegexTest {
  private static final List<String> ATOMS =
      List.of(
          "a", "b", "ab", "zq", "s", "K", "é", "雪", "🙂", " ", ".", "\\w", "\\W", "\\s", "\\d",
          "[ab]", "[^a]", "[a-zé]", "\\b", "\\B", "$");
  private static final List<String> PIECES =
      List.of("a", "b", "ab", "zq", "ZQ", "A", "s", "ſ", "k", "é", "É", "雪", "🙂", " ", "1", "-");

  private static boolean matches(String pattern, boolean ignoreCase, String line)
      throws ToolException {
    byte[] bytes = (line + "\n").getBytes(UTF_8);
    Finder finder = new Regex(pattern, ignoreCase, false).newFinder();
    finder.reset(bytes, bytes.length);
    return finder.findInLines(0) >= 0;
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          ^\\w+$                  ¦ größe_雪1 ¦ a-b
          \\bße                   ¦ a ße      ¦ größe
          \\d                     ¦ ٣         ¦ x
          (?-u)\\w                ¦ a         ¦ é
          (?i)σας                 ¦ ΣΑΣ       ¦ ΣΑΑ
          (?i)kelvin              ¦ \u212Aelvin ¦ elvin
          (?i)[^k]                ¦ j         ¦ K
          (?i:a)b                 ¦ Ab        ¦ AB
          (a(?i)b)c               ¦ aBc       ¦ aBC
          \\p{Greek}\\pN\\P{Lu}   ¦ α1a       ¦ α1A
          \\p{Script=Han}         ¦ 雪        ¦ a
          [[:upper:]][[:^alpha:]] ¦ A1        ¦ Ab
          [a-z&&[^aeiou]]         ¦ b         ¦ e
          [\\w--\\d]              ¦ a         ¦ 1
          [--a]                   ¦ -         ¦ 1
          [a-c~~b-d]              ¦ d         ¦ b
          []a][\\w-]              ¦ ]-        ¦ b-
          \\x41\\u00e9\\x{1F642}  ¦ Aé🙂      ¦ Aé
          (?x) a b \\  c # note   ¦ ab c      ¦ abc
          (?P<x>a)(?<y>b){2,}c    ¦ abbc      ¦ abc
          \\<is\\>                ¦ it is     ¦ this
          \\Aa\\z                 ¦ a         ¦ ab
          \\d+!x\\/\\"            ¦ 1!x/"     ¦ !x/"
          interface\\{}           ¦ interface{} ¦ interface
          """)
  void followsRipgrepSyntax(String pattern, String hit, String miss) throws ToolException {
    assertThat(matches(pattern, false, hit)).isTrue();
    assertThat(matches(pattern, false, miss)).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '¦',
      textBlock =
          """
          a(          ¦ unclosed (
          a)          ¦ unopened )
          [a          ¦ unclosed [
          *.js        ¦ nothing to repeat
          a{          ¦ write \\{
          a{3,1}      ¦ lower number
          [z-a]       ¦ range
          (?<=a)b     ¦ look-behind
          (a)\\1      ¦ backreferences
          a\\nb       ¦ multiline
          \\p{Nope}   ¦ Nope
          \\q         ¦ unknown escape
          a\\         ¦ ends too soon
          (?z)        ¦ unknown flag
          (a{999}){999} ¦ too large
          ((){9999}){9999} ¦ too large
          """)
  void explainsABadPattern(String pattern, String message) {
    assertThatThrownBy(() -> new Regex(pattern, false, false))
        .isInstanceOf(ToolException.class)
        .hasMessageContaining(message);
  }

  @ParameterizedTest
  @ValueSource(strings = {"(", "[", "a**", "[a&&a"})
  void refusesDeepNesting(String unit) {
    String pattern =
        unit.substring(0, 1) + unit.substring(unit.length() == 1 ? 0 : 1).repeat(10_000);
    assertThatThrownBy(() -> new Regex(pattern, false, false)).hasMessageContaining("nests");
  }

  @Test
  void refusesRepeatsStackedInNestedGroups() {
    String pattern = "(".repeat(100) + "a" + ("{1}".repeat(100) + ")").repeat(100);
    assertThatThrownBy(() -> new Regex(pattern, false, false)).hasMessageContaining("nests");
  }

  @Test
  void doesNotBacktrack() throws ToolException {
    assertThat(matches("^(a+)+$", false, "a".repeat(100_000) + "!")).isFalse();
  }

  @Test
  void staysRightWhenStatesAreForgotten() throws ToolException {
    StringBuilder noise = new StringBuilder();
    new Random(3).ints(30_000, 'a', 'c').forEach(noise::appendCodePoint);
    assertThat(matches("a[ab]{16}$", false, noise + "a" + "b".repeat(16))).isTrue();
    assertThat(matches("a[ab]{16}$", false, noise + "b" + "a".repeat(16))).isFalse();
  }

  @Test
  void tellsApartMoreCharactersThanItHasColumns() throws ToolException {
    StringBuilder word = new StringBuilder();
    IntStream.range(0x4E00, 0x4F00).forEach(word::appendCodePoint);
    assertThat(matches(word.toString(), false, word.toString())).isTrue();
    assertThat(matches(word.toString(), false, word.substring(0, 255) + word.charAt(254)))
        .isFalse();
  }

  @Test
  void agreesWithTheJdkOnRandomPatterns() throws ToolException {
    Random random = new Random(11);
    for (int round = 0; round < 3000; round++) {
      String pattern = (random.nextInt(8) == 0 ? "^" : "") + pattern(random, 2);
      boolean ignoreCase = random.nextBoolean();
      int flags =
          Pattern.UNICODE_CHARACTER_CLASS | Pattern.UNIX_LINES | Pattern.MULTILINE | Pattern.DOTALL;
      // The supplementary character makes the JDK step over whole characters.
      Pattern oracle =
          Pattern.compile(pattern + "|🙃", flags | (ignoreCase ? Pattern.CASE_INSENSITIVE : 0));
      String line = line(random);
      assertThat(matches(pattern, ignoreCase, line))
          .as("%s in %s", pattern, line)
          .isEqualTo(oracle.matcher(line).find());

      String text = line + "\n" + line(random);
      byte[] bytes = text.getBytes(UTF_8);
      Matcher expected = oracle.matcher(text);
      Finder finder = new Regex(pattern + "|🙃\n", ignoreCase, true).newFinder();
      finder.reset(bytes, bytes.length);
      assertThat(finder.findSpan(0))
          .as("%s in %s", pattern, text)
          .isEqualTo(
              expected.find()
                  ? new Finder.Span(offset(text, expected.start()), offset(text, expected.end()))
                  : null);
    }
  }

  private static int offset(String text, int index) {
    return text.substring(0, index).getBytes(UTF_8).length;
  }

  private static String line(Random random) {
    StringBuilder line = new StringBuilder();
    for (int i = random.nextInt(16); i >= 0; i--) {
      line.append(PIECES.get(random.nextInt(PIECES.size())));
    }
    return line.toString();
  }

  /** A repeated group never matches nothing, since engines differ on where that match ends. */
  private static String pattern(Random random, int depth) {
    StringBuilder pattern = new StringBuilder();
    for (int i = random.nextInt(3); i >= 0; i--) {
      String atom = ATOMS.get(random.nextInt(ATOMS.size()));
      boolean repeatable = !List.of("\\b", "\\B", "$").contains(atom);
      if (repeatable && depth > 0 && random.nextInt(3) == 0) {
        atom =
            "(" + atom + pattern(random, depth - 1) + "|" + pattern(random, depth - 1) + atom + ")";
      }
      pattern.append(atom);
      if (repeatable && random.nextInt(3) == 0) {
        pattern.append(List.of("*", "+", "?", "{1,2}", "*?", "+?", "{2}").get(random.nextInt(7)));
      }
    }
    return pattern.toString();
  }

  @Test
  void generatedTextIsSearchedForOrExplained() {
    String[] pieces =
        "( ) (? [ [^ ] [: :] { } , 2 \\ \\p \\x - -- && ~~ | * ? < > i x u : # a alpha 🙂"
            .split(" ");
    Random random = new Random(2);
    int searched = 0;
    for (int round = 0; round < 20_000; round++) {
      StringBuilder pattern = new StringBuilder();
      random.ints(random.nextInt(7), 0, pieces.length).forEach(i -> pattern.append(pieces[i]));
      try {
        assertThat(matches("z|" + pattern, false, "az")).as("%s", pattern).isTrue();
        searched++;
      } catch (ToolException refused) {
        assertThat(refused).as("%s", pattern).hasMessageStartingWith("Invalid regex pattern at");
      }
    }
    assertThat(searched).isGreaterThan(2000);
  }
}
