package dev.toolhost.runtime.process;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Random;

/** Makes JSON of any shape from the words that a reader knows. */
public final class RandomJson {
  private RandomJson() {}

  public static JsonNode of(Random random, List<String> keys, List<String> texts, int depth) {
    JsonNodeFactory nodes = JsonNodeFactory.instance;
    return switch (random.nextInt(depth == 0 ? 4 : 9)) {
      case 0 -> nodes.nullNode();
      case 1 -> nodes.booleanNode(random.nextBoolean());
      case 2 -> nodes.numberNode(random.nextInt(5) - 2);
      case 3 -> nodes.textNode(texts.get(random.nextInt(texts.size())));
      case 4, 5 -> {
        ArrayNode array = nodes.arrayNode();
        for (int left = random.nextInt(4); left > 0; left--) {
          array.add(of(random, keys, texts, depth - 1));
        }
        yield array;
      }
      default -> {
        ObjectNode object = nodes.objectNode();
        for (int left = random.nextInt(6); left > 0; left--) {
          object.set(keys.get(random.nextInt(keys.size())), of(random, keys, texts, depth - 1));
        }
        yield object;
      }
    };
  }
}
