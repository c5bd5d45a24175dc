package dev.toolhost.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Derives a tool's JSON Schema from its input record.
 *
 * <p>A component is required unless it is {@link Nullable} or a {@code boolean}. {@link
 * JsonProperty} renames it, {@link JsonPropertyDescription} describes it and {@link Bounds} limits
 * it. Unknown keys are rejected. This runs on every cold call, which is why it is not a general
 * schema generator.
 */
public final class RecordSchema {
  private RecordSchema() {}

  public static ObjectNode of(Class<?> inputType) {
    return inputType.isRecord() ? describe(inputType, new HashSet<>()) : typed("object");
  }

  /** The key under which a component is given. */
  public static String nameOf(RecordComponent component) {
    return renamed(component.getAccessor(), component.getName());
  }

  /** The text that stands for a constant. */
  public static String nameOf(Enum<?> constant) {
    try {
      return renamed(constant.getDeclaringClass().getField(constant.name()), constant.name());
    } catch (NoSuchFieldException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String renamed(AnnotatedElement element, String declared) {
    JsonProperty property = element.getAnnotation(JsonProperty.class);
    return property == null || property.value().isEmpty() ? declared : property.value();
  }

  private static ObjectNode describe(Type type, Set<Class<?>> enclosing) {
    if (type instanceof ParameterizedType generic) {
      return describeGeneric(generic, enclosing);
    }
    if (!(type instanceof Class<?> plain)) {
      return Json.object();
    }
    if (plain.isRecord()) {
      return describeRecord(plain, enclosing);
    }
    if (plain.isEnum()) {
      ObjectNode schema = typed("string");
      for (Object constant : plain.getEnumConstants()) {
        schema.withArrayProperty("enum").add(nameOf((Enum<?>) constant));
      }
      return schema;
    }
    return switch (plain.getSimpleName()) {
      case "String", "Path", "URI", "UUID" -> typed("string");
      case "boolean", "Boolean" -> typed("boolean");
      case "int", "Integer", "long", "Long", "BigInteger" -> typed("integer");
      case "double", "Double", "float", "Float", "BigDecimal" -> typed("number");
      case "ObjectNode" -> typed("object");
      case "ArrayNode" -> typed("array");
      default -> Json.object();
    };
  }

  private static ObjectNode describeGeneric(ParameterizedType type, Set<Class<?>> enclosing) {
    Class<?> raw = (Class<?>) type.getRawType();
    Type[] arguments = type.getActualTypeArguments();
    if (Collection.class.isAssignableFrom(raw)) {
      return typed("array").set("items", describe(arguments[0], enclosing));
    }
    if (Map.class.isAssignableFrom(raw)) {
      return typed("object").set("additionalProperties", describe(arguments[1], enclosing));
    }
    return Json.object();
  }

  private static ObjectNode describeRecord(Class<?> type, Set<Class<?>> enclosing) {
    ObjectNode schema = typed("object");
    if (!enclosing.add(type)) {
      return schema;
    }
    ObjectNode properties = schema.putObject("properties");
    for (RecordComponent component : type.getRecordComponents()) {
      Method accessor = component.getAccessor();
      String name = nameOf(component);
      properties.set(name, annotate(describe(component.getGenericType(), enclosing), accessor));
      if (component.getType() != boolean.class
          && !component.getAnnotatedType().isAnnotationPresent(Nullable.class)) {
        schema.withArrayProperty("required").add(name);
      }
    }
    enclosing.remove(type);
    return schema.put("additionalProperties", false);
  }

  private static ObjectNode annotate(ObjectNode schema, Method accessor) {
    JsonPropertyDescription description = accessor.getAnnotation(JsonPropertyDescription.class);
    if (description != null) {
      schema.put("description", description.value());
    }
    Bounds bounds = accessor.getAnnotation(Bounds.class);
    if (bounds != null) {
      String suffix =
          switch (schema.path("type").asText()) {
            case "string" -> "Length";
            case "array" -> "Items";
            default -> "imum";
          };
      if (bounds.min() != Long.MIN_VALUE) {
        schema.put("min" + suffix, bounds.min());
      }
      if (bounds.max() != Long.MAX_VALUE) {
        schema.put("max" + suffix, bounds.max());
      }
    }
    return schema;
  }

  private static ObjectNode typed(String type) {
    return Json.object().put("type", type);
  }
}
