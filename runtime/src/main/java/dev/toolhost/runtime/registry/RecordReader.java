package dev.toolhost.runtime.registry;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.toolhost.api.Json;
import dev.toolhost.api.RecordSchema;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Fills an input record from valid JSON, by the names of {@link RecordSchema}. Components of the
 * usual types are filled directly, which keeps Jackson's mapper out of a cold call.
 */
@FunctionalInterface
interface RecordReader {
  /** Throws {@link IllegalArgumentException}, naming the field, for a value that does not fit. */
  Object read(JsonNode value, String field);

  static RecordReader of(Type type) {
    return of(type, Set.of());
  }

  private static RecordReader of(Type type, Set<Type> enclosing) {
    RecordReader mapped = (value, field) -> map(value, type, field);
    if (type instanceof ParameterizedType generic && generic.getRawType().equals(List.class)) {
      RecordReader items = of(generic.getActualTypeArguments()[0], enclosing);
      return (value, field) ->
          value.isArray() ? list(value, items, field) : mapped.read(value, field);
    }
    if (!(type instanceof Class<?> plain) || enclosing.contains(plain)) {
      return mapped;
    }
    if (plain.isRecord()) {
      return ofRecord(plain, enclosing);
    }
    return (value, field) -> {
      Object direct = direct(value, plain);
      return direct == null ? mapped.read(value, field) : direct;
    };
  }

  private static RecordReader ofRecord(Class<?> type, Set<Type> enclosing) {
    Set<Type> within = new HashSet<>(enclosing);
    within.add(type);
    RecordComponent[] components = type.getRecordComponents();
    Class<?>[] types = new Class<?>[components.length];
    String[] names = new String[components.length];
    RecordReader[] readers = new RecordReader[components.length];
    for (int i = 0; i < components.length; i++) {
      types[i] = components[i].getType();
      names[i] = RecordSchema.nameOf(components[i]);
      readers[i] = of(components[i].getGenericType(), within);
    }
    Constructor<?> constructor = constructor(type, types);
    return (value, field) -> {
      Object[] arguments = new Object[names.length];
      for (int i = 0; i < names.length; i++) {
        if (value.hasNonNull(names[i])) {
          arguments[i] = readers[i].read(value.get(names[i]), names[i]);
        } else if (types[i] == boolean.class) {
          arguments[i] = false;
        }
      }
      return construct(constructor, arguments, field);
    };
  }

  private static List<Object> list(JsonNode array, RecordReader items, String field) {
    List<Object> list = new ArrayList<>();
    for (JsonNode item : array) {
      list.add(items.read(item, field));
    }
    return list;
  }

  private static @Nullable Object direct(JsonNode value, Class<?> type) {
    if (type != Object.class && type.isInstance(value)) {
      return value;
    }
    if (type.isEnum()) {
      return constant(value.asText(), type);
    }
    return switch (type.getName()) {
      case "java.lang.String" -> value.isIntegralNumber() ? value.asText() : value.textValue();
      case "boolean", "java.lang.Boolean" -> value.isBoolean() ? value.booleanValue() : null;
      case "int", "java.lang.Integer" -> value.isInt() ? value.intValue() : null;
      case "long", "java.lang.Long" -> value.isInt() || value.isLong() ? value.longValue() : null;
      default -> null;
    };
  }

  private static @Nullable Object constant(String name, Class<?> type) {
    for (Object constant : type.getEnumConstants()) {
      if (RecordSchema.nameOf((Enum<?>) constant).equals(name)) {
        return constant;
      }
    }
    return null;
  }

  private static Object map(JsonNode value, Type type, String field) {
    if (value.isNumber() && Math.abs(value.decimalValue().scale()) > 1_000) {
      throw new IllegalArgumentException(field + ": the number is out of range");
    }
    try {
      // Through text: from a tree, Jackson lets a decimal such as 1e30 wrap around in a long.
      return Json.mapper()
          .readValue(
              value.canConvertToExactIntegral()
                  ? value.bigIntegerValue().toString()
                  : Json.text(value),
              Json.mapper().constructType(type));
    } catch (JsonProcessingException e) {
      throw new IllegalArgumentException(field + ": " + e.getOriginalMessage(), e);
    }
  }

  private static Constructor<?> constructor(Class<?> type, Class<?>[] parameters) {
    try {
      Constructor<?> constructor = type.getDeclaredConstructor(parameters);
      constructor.setAccessible(true);
      return constructor;
    } catch (NoSuchMethodException e) {
      throw new IllegalStateException(e);
    }
  }

  private static Object construct(Constructor<?> constructor, Object[] arguments, String field) {
    try {
      return constructor.newInstance(arguments);
    } catch (InvocationTargetException refused) {
      throw new IllegalArgumentException(
          field + ": " + refused.getTargetException().getMessage(), refused);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }
}
