package aloft.server.api.http;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.platform.Json;
import aloft.server.platform.Tagged;
import aloft.server.platform.Texts;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/**
 * The fields that a request's body may have. Any other is refused, so that a misspelled or
 * unsupported field is never silently ignored.
 *
 * @param types by the field's name. The fields of a record are checked too, at any depth
 * @param replyFields those of a reply that a program may send back whole
 */
public record BodyFields(Map<String, Type> types, List<String> replyFields) {
  public static final BodyFields NONE = named();

  private static final int MAX_NAME_SHOWN = 100;

  public static BodyFields named(String... names) {
    Map<String, Type> types = new LinkedHashMap<>();
    Arrays.stream(names).forEach(name -> types.put(name, Object.class));
    return new BodyFields(types, List.of());
  }

  /** The components of a record. */
  public static BodyFields of(Class<?> type) {
    Map<String, Type> types = new LinkedHashMap<>();
    if (Tagged.class.isAssignableFrom(type)) {
      types.put("kind", String.class);
    }
    for (RecordComponent component : type.getRecordComponents()) {
      types.put(component.getName(), component.getGenericType());
    }
    return new BodyFields(types, List.of());
  }

  /** Also accepts a body that has every component of this record, as its {@code GET} gave it. */
  public BodyFields orReply(Class<? extends Record> reply) {
    return new BodyFields(types, List.copyOf(of(reply).types.keySet()));
  }

  void check(JsonNode body) {
    check(body, "");
  }

  private void check(JsonNode object, String prefix) {
    boolean isReply = replyFields.stream().allMatch(object::has);
    for (String name : object.propertyNames()) {
      Type type = types.get(name);
      if (type != null) {
        checkValue(object.path(name), type, prefix + name);
      } else if (!isReply || !replyFields.contains(name)) {
        throw BAD_REQUEST.because(
            "The request has the unknown field \"%s%s\". %s"
                .formatted(
                    prefix,
                    Texts.shortened(name, MAX_NAME_SHOWN),
                    types.isEmpty()
                        ? "This call takes no fields."
                        : "The known fields are: " + String.join(", ", types.keySet()) + "."));
      }
    }
  }

  /** A value of the wrong type is left to the code that reads it. */
  private static void checkValue(JsonNode value, Type type, String path) {
    if (type instanceof ParameterizedType list && list.getRawType().equals(List.class)) {
      for (int index = 0; index < value.size(); index++) {
        checkValue(value.path(index), list.getActualTypeArguments()[0], path + "[" + index + "]");
      }
    } else if (type instanceof Class<?> record && record.isRecord() && value.isObject()) {
      of(record).check(value, path + ".");
    } else if (type instanceof Class<?> family && family.isSealed()) {
      Arrays.stream(family.getPermittedSubclasses())
          .filter(member -> member.getSimpleName().equals(Json.text(value, "kind")))
          .forEach(member -> checkValue(value, member, path));
    }
  }
}
