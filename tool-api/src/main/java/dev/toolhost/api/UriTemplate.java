package dev.toolhost.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Matches URIs against an RFC 6570 template, in time linear in the URI's length. */
public final class UriTemplate {
  /**
   * A literal, or text that begins with {@code lead} and stops before any of {@code stops}.
   *
   * @param separator for named values such as a query, what divides them; otherwise empty
   */
  private record Part(
      String lead, List<String> names, String stops, String separator, boolean optional) {
    boolean isLiteral() {
      return names.isEmpty();
    }
  }

  private final List<Part> parts = new ArrayList<>();

  /** Any text is a template: a brace that is never closed is a literal. */
  public UriTemplate(String template) {
    int position = 0;
    while (position < template.length()) {
      int open = template.indexOf('{', position);
      int close = open < 0 ? -1 : template.indexOf('}', open);
      int literalEnd = close < 0 ? template.length() : open;
      parts.add(new Part(template.substring(position, literalEnd), List.of(), "", "", false));
      if (close < 0) {
        break;
      }
      addExpression(template.substring(open + 1, close), template.indexOf("{?", close) >= 0);
      position = close + 1;
    }
  }

  private void addExpression(String expression, boolean queryFollows) {
    boolean hasOperator = !expression.isEmpty() && "+#./;?&".indexOf(expression.charAt(0)) >= 0;
    String operator = hasOperator ? expression.substring(0, 1) : "";
    List<String> specs = List.of(expression.substring(operator.length()).split(",", -1));
    List<String> names = specs.stream().map(spec -> spec.replaceFirst("[*:].*", "")).toList();
    switch (operator) {
      case "?", "&" -> parts.add(new Part(operator, names, "#", "&", true));
      case ";" -> parts.add(new Part(operator, names, "/?#", ";", true));
      default -> {
        for (int i = 0; i < names.size(); i++) {
          boolean anything =
              operator.equals("+") || operator.equals("#") || specs.get(i).endsWith("*");
          String stops = anything ? (queryFollows ? "?" : "") : "/?#";
          String lead = lead(operator, i);
          String next = i + 1 < names.size() ? lead(operator, i + 1) : "";
          parts.add(new Part(lead, List.of(names.get(i)), stops + next, "", !lead.isEmpty()));
        }
      }
    }
  }

  private static String lead(String operator, int index) {
    if (operator.equals(".") || operator.equals("/")) {
      return operator;
    }
    return index > 0 ? "," : operator.replace("+", "");
  }

  public List<String> variables() {
    return parts.stream().flatMap(part -> part.names().stream()).distinct().toList();
  }

  /** The decoded value of each variable that the URI sets; empty if the URI does not fit. */
  public Optional<Map<String, String>> match(String uri) {
    // fits[i] holds the positions from which parts i onward can match the rest of the URI.
    BitSet[] fits = new BitSet[parts.size() + 1];
    fits[parts.size()] = new BitSet();
    fits[parts.size()].set(uri.length());
    for (int i = parts.size() - 1; i >= 0; i--) {
      fits[i] = starts(parts.get(i), uri, fits[i + 1]);
    }
    if (!fits[0].get(0)) {
      return Optional.empty();
    }
    Map<String, String> values = new LinkedHashMap<>();
    int position = 0;
    for (int i = 0; i < parts.size(); i++) {
      position = consume(parts.get(i), uri, position, fits[i + 1], values);
    }
    values.keySet().retainAll(variables());
    return Optional.of(values);
  }

  private static BitSet starts(Part part, String uri, BitSet rest) {
    BitSet starts = new BitSet();
    boolean valueFits = false;
    for (int at = uri.length(); at >= 0; at--) {
      valueFits =
          at < uri.length()
              && part.stops().indexOf(uri.charAt(at)) < 0
              && (valueFits || rest.get(at + 1));
      int start = at - part.lead().length();
      if ((part.isLiteral() ? rest.get(at) : valueFits) && uri.startsWith(part.lead(), start)) {
        starts.set(start);
      }
    }
    if (part.optional()) {
      starts.or(rest);
    }
    return starts;
  }

  private static int consume(
      Part part, String uri, int position, BitSet rest, Map<String, String> values) {
    int start = position + part.lead().length();
    if (part.isLiteral()) {
      return start;
    }
    int limit = start;
    while (limit < uri.length() && part.stops().indexOf(uri.charAt(limit)) < 0) {
      limit++;
    }
    int end = rest.previousSetBit(limit);
    if (end <= start || !uri.startsWith(part.lead(), position)) {
      return position;
    }
    String text = uri.substring(start, end);
    if (part.separator().isEmpty()) {
      values.put(part.names().get(0), decode(text));
      return end;
    }
    for (String pair : text.split(part.separator(), -1)) {
      String[] halves = pair.split("=", 2);
      values.put(halves[0], halves.length == 2 ? decode(halves[1]) : "");
    }
    return end;
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException strayPercent) {
      return text;
    }
  }
}
