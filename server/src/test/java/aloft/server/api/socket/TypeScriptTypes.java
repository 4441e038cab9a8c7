package aloft.server.api.socket;

import static java.util.stream.Collectors.joining;

import aloft.api.Table;
import aloft.server.platform.Tagged;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonValue;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Declares records, enums and sealed families in TypeScript, as Jackson writes them. */
final class TypeScriptTypes {
  private final Map<String, Class<?>> named = new HashMap<>();
  private final Deque<Class<?>> undeclared = new ArrayDeque<>();

  static String declare(Class<?>... roots) {
    TypeScriptTypes types = new TypeScriptTypes();
    Arrays.stream(roots).forEach(types::reference);
    StringBuilder source =
        new StringBuilder("// Generated from the server's records by MessageTypesTest.\n");
    while (!types.undeclared.isEmpty()) {
      Class<?> type = types.undeclared.remove();
      source.append("\nexport type %s = %s;\n".formatted(name(type), types.body(type)));
    }
    return source.toString();
  }

  private String body(Class<?> type) {
    if (type.isEnum()) {
      return Arrays.stream(type.getEnumConstants())
          .map(constant -> "\"" + constant + "\"")
          .collect(joining(" | "));
    }
    if (type.isSealed()) {
      return Arrays.stream(type.getPermittedSubclasses())
          .sorted(Comparator.comparing(Class::getSimpleName))
          .map(this::reference)
          .collect(joining(" | "));
    }
    RecordComponent[] components = type.getRecordComponents();
    if (components.length == 1
        && components[0].getAccessor().isAnnotationPresent(JsonValue.class)) {
      return reference(components[0].getGenericType());
    }
    Stream<String> tag =
        Tagged.class.isAssignableFrom(type)
            ? Stream.of("kind: \"" + type.getSimpleName() + "\"")
            : Stream.empty();
    Stream<String> fields =
        Arrays.stream(components)
            .filter(component -> !component.getAccessor().isAnnotationPresent(JsonIgnore.class))
            .map(this::field);
    return Stream.concat(tag, fields)
        .map(field -> "  readonly " + field + ";\n")
        .collect(joining("", "{\n", "}"));
  }

  private String field(RecordComponent component) {
    // The API has no annotations to say that a table's cells may be null.
    if (component.getDeclaringRecord() == Table.class && component.getName().equals("rows")) {
      return "rows: ReadonlyArray<ReadonlyArray<string | null>>";
    } else if (component.getName().equals("categories")) {
      return "categories?: ReadonlyArray<string>";
    }
    boolean nullable = component.getAnnotatedType().isAnnotationPresent(Nullable.class);
    return component.getName()
        + ": "
        + reference(component.getGenericType())
        + (nullable ? " | null" : "");
  }

  private String reference(Type type) {
    if (type instanceof ParameterizedType generic) {
      Type[] arguments = generic.getActualTypeArguments();
      return List.class.isAssignableFrom((Class<?>) generic.getRawType())
          ? "ReadonlyArray<" + reference(arguments[0]) + ">"
          : "{ readonly [key: %s]: %s }"
              .formatted(reference(arguments[0]), reference(arguments[1]));
    }
    Class<?> plain = (Class<?>) type;
    if (List.class.isAssignableFrom(plain)) {
      return reference(plain.getGenericSuperclass());
    }
    if (plain == String.class) {
      return "string";
    }
    if (plain == JsonNode.class) {
      return "unknown";
    }
    if (plain == boolean.class) {
      return "boolean";
    }
    if (plain.isPrimitive() || Number.class.isAssignableFrom(plain)) {
      return "number";
    }
    Class<?> earlier = named.putIfAbsent(name(plain), plain);
    if (earlier == null) {
      undeclared.add(plain);
    } else if (earlier != plain) {
      throw new IllegalStateException(plain + " and " + earlier + " need different names");
    }
    return name(plain);
  }

  /** What is nested in a record of the API has a short name, which only its owner makes clear. */
  private static String name(Class<?> type) {
    Class<?> owner = type.getEnclosingClass();
    boolean qualified =
        owner != null
            && owner.getPackageName().equals("aloft.api")
            && owner.isRecord()
            && owner != Table.class;
    return (qualified ? name(owner) : "") + type.getSimpleName();
  }
}
