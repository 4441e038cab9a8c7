package aloft.spark.catalog;

import aloft.spark.catalog.Definitions.Definition;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.module.scala.DefaultScalaModule;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.catalyst.catalog.FunctionResourceType;
import org.jspecify.annotations.Nullable;

/**
 * A definition as JSON. Fields go by the names in Spark's own classes, so a Spark that has more or
 * fewer of them still reads the file.
 */
final class DefinitionJson {
  private static final int FORMAT_VERSION = 1;

  /** Where a file holds the objects to which newer Sparks add fields. */
  private static final List<String> SPARK_OBJECTS =
      List.of(
          "/definition/database",
          "/definition/function",
          "/definition/table",
          "/definition/table/storage");

  private record Stored(int formatVersion, Definition definition) {}

  private final ObjectMapper mapper;

  DefinitionJson(Path warehouse) {
    SimpleModule asText = new SimpleModule();
    addText(asText, CatalogTableType.class, CatalogTableType::name, CatalogTableType::new);
    addText(
        asText,
        FunctionResourceType.class,
        FunctionResourceType::resourceType,
        FunctionResourceType::fromString);
    String root = warehouse.toAbsolutePath().toString();
    addText(asText, URI.class, place -> shorten(place, root), text -> expand(text, root));
    mapper =
        new ObjectMapper()
            .registerModules(new DefaultScalaModule(), asText)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            // The type inside an Option[Long] is erased, and would come back as an Integer.
            .enable(DeserializationFeature.USE_LONG_FOR_INTS);
  }

  /** A place in the warehouse is relative to it, so that the data folder can be moved or copied. */
  private static String shorten(URI place, String root) {
    return "file".equals(place.getScheme()) && (place.getPath() + "/").startsWith(root + "/")
        ? "." + place.getPath().substring(root.length())
        : place.toString();
  }

  private static URI expand(String text, String root) {
    return text.startsWith(".")
        ? CatalogUtils.stringToURI("file:" + root + text.substring(1))
        : URI.create(text);
  }

  private static <T> void addText(
      SimpleModule module, Class<T> type, Function<T, String> format, Function<String, T> parse) {
    module.addSerializer(
        type,
        new JsonSerializer<>() {
          @Override
          public void serialize(T value, JsonGenerator json, SerializerProvider provider)
              throws IOException {
            json.writeString(format.apply(value));
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<>() {
          @Override
          public T deserialize(JsonParser json, DeserializationContext context) throws IOException {
            return parse.apply(json.getText());
          }
        });
  }

  /**
   * Returns the new content of a definition's file. Fields of the earlier content that this Spark
   * does not know, because a newer one wrote them, are kept.
   */
  byte[] write(Definition definition, byte @Nullable [] earlier) throws IOException {
    JsonNode stored =
        mapper.readTree(mapper.writeValueAsBytes(new Stored(FORMAT_VERSION, definition)));
    if (earlier != null) {
      JsonNode before = mapper.readTree(earlier);
      for (String object : SPARK_OBJECTS) {
        if (stored.at(object) instanceof ObjectNode fields) {
          JsonNode old = before.at(object);
          old.fieldNames().forEachRemaining(name -> fields.putIfAbsent(name, old.get(name)));
        }
      }
    }
    return mapper.writerWithDefaultPrettyPrinter().writeValueAsBytes(stored);
  }

  Definition read(byte[] content) throws IOException {
    JsonNode stored = mapper.readTree(content);
    if (stored.path("formatVersion").asInt() != FORMAT_VERSION) {
      throw new IOException("It is not in format " + FORMAT_VERSION + ", which this Aloft reads.");
    }
    return mapper.treeToValue(stored, Stored.class).definition();
  }
}
