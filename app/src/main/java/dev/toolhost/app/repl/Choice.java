package dev.toolhost.app.repl;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * Something that Tab offers.
 *
 * @param word what replaces the word being typed, before any escaping
 * @param label how the list shows it
 * @param finished false where more is to be typed, as after a folder or {@code key=}
 */
record Choice(String word, String label, String about, boolean finished) {
  static Choice of(String word, String about) {
    return new Choice(word, word, about, true);
  }

  static List<Choice> startingWith(String typed, Stream<Choice> choices) {
    return choices
        .filter(choice -> choice.word().regionMatches(true, 0, typed, 0, typed.length()))
        .toList();
  }

  static List<Choice> among(String typed, Collection<String> words) {
    return startingWith(typed, words.stream().map(word -> of(word, "")));
  }

  /** The same choices as the value of a key. */
  static List<Choice> after(String key, List<Choice> choices) {
    return choices.stream()
        .map(
            choice ->
                new Choice(key + choice.word(), choice.label(), choice.about(), choice.finished()))
        .toList();
  }
}
