package dev.toolhost.runtime.shell;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A program's arguments, split as getopt would.
 *
 * @param understood every option is a listed one, and every argument is literal
 */
record Options(
    Set<String> flags, Map<String, List<Word>> values, List<Word> operands, boolean understood) {

  /**
   * The options that a program is known to take.
   *
   * @param plain letters that take no value
   * @param valued letters that take one
   * @param names long names, each between spaces; {@code name=} takes the next word as its value
   */
  record Syntax(String plain, String valued, String names) {
    Syntax {
      names = " " + names + " ";
    }

    /** With {@code inOrder}, the first operand ends the options. */
    Options parse(List<Word> arguments, boolean inOrder) {
      Options found = new Options(new HashSet<>(), new HashMap<>(), new ArrayList<>(), true);
      boolean understood = true;
      boolean ended = false;
      for (Iterator<Word> rest = arguments.iterator(); rest.hasNext(); ) {
        Word word = rest.next();
        String text = word.text();
        boolean isOperand = ended || !text.startsWith("-") || text.equals("-");
        understood &= word.isLiteral() || (inOrder && isOperand);
        if (isOperand) {
          found.operands.add(word);
          ended |= inOrder;
        } else if (text.equals("--")) {
          ended = true;
        } else {
          understood &=
              text.startsWith("--") ? named(word, rest, found) : letters(word, rest, found);
        }
      }
      return new Options(found.flags, found.values, found.operands, understood);
    }

    private boolean named(Word word, Iterator<Word> rest, Options found) {
      int equals = word.text().indexOf('=');
      String name = word.text().substring(2, equals < 0 ? word.text().length() : equals);
      boolean takesValue = names.contains(" " + name + "= ");
      found.flags.add(name);
      if (equals >= 0) {
        found.addValue(name, word.after(equals + 1));
      } else if (takesValue) {
        return rest.hasNext() && found.addValue(name, rest.next());
      }
      return takesValue || (!name.contains(" ") && names.contains(" " + name + " "));
    }

    private boolean letters(Word word, Iterator<Word> rest, Options found) {
      boolean known = true;
      String text = word.text();
      for (int i = 1; i < text.length(); i++) {
        String letter = text.substring(i, i + 1);
        found.flags.add(letter);
        if (valued.contains(letter)) {
          // In "head -5c FILE" the letter is a unit, and takes no value.
          if (Character.isDigit(text.charAt(i - 1))) {
            return false;
          }
          boolean attached = i + 1 < text.length();
          return (attached || rest.hasNext())
              && found.addValue(letter, attached ? word.after(i + 1) : rest.next())
              && known;
        }
        known &= plain.contains(letter);
      }
      return known;
    }
  }

  boolean has(String... names) {
    return !Collections.disjoint(flags, List.of(names));
  }

  List<Word> valuesOf(String... names) {
    List<Word> all = new ArrayList<>();
    for (String name : names) {
      all.addAll(values.getOrDefault(name, List.of()));
    }
    return all;
  }

  /** False if the value is not literal, or could be a path where operands end the options. */
  private boolean addValue(String name, Word value) {
    values.computeIfAbsent(name, unused -> new ArrayList<>()).add(value);
    return value.isLiteral()
        && (operands.isEmpty() || !value.text().startsWith("/") || value.text().length() == 1);
  }
}
