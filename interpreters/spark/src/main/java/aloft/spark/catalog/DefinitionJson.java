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
import com.fasterxml.jackson.module.scala.DefaultScalaModule;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.catalyst.catalog.CatalogUtils;
import org.apache.spark.sql.catalyst.catalog.FunctionResourceType;

/**
 * A definition as JSON. Fields go by the names in Spark's own classes, so a Spark that has more or
 * fewer of them still reads the file.
 */
final class DefinitionJson {
  private static final int FORMAT_VERSION = 1;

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

  byte[] write(Definition definition) throws IOException {
    return mapper
        .writerWithDefaultPrettyPrinter()
        .writeValueAsBytes(new Stored(FORMAT_VERSION, definition));
  }

  Definition read(byte[] content) throws IOException {
    JsonNode stored = mapper.readTree(content);
    if (stored.path("formatVersion").asInt() != FORMAT_VERSION) {
      throw new IOException("It is not in format " + FORMAT_VERSION + ", which this Aloft reads.");
    }
    return mapper.treeToValue(stored, Stored.class).definition();
  }
}
