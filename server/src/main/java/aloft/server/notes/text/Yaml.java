package aloft.server.notes.text;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.Dump;
import org.snakeyaml.engine.v2.api.DumpSettings;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.api.lowlevel.Compose;
import org.snakeyaml.engine.v2.common.FlowStyle;
import org.snakeyaml.engine.v2.common.ScalarStyle;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.nodes.Tag;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Reads and writes the YAML at the top of a file, as JSON trees. */
public final class Yaml {
  /** The value of a top-level key, and the lines that the two take. */
  record Entry(String key, JsonNode value, int start, int end) {}

  private static final Pattern NEEDS_ESCAPES =
      Pattern.compile("\\\\[^\"\\\\]|[\\p{Cc}\\p{Zl}\\p{Zp}\\uFEFF]");

  private Yaml() {}

  public static ObjectNode read(List<String> lines) {
    ObjectNode tree = Json.object();
    entries(lines).forEach(entry -> tree.set(entry.key, entry.value));
    return tree;
  }

  static List<Entry> entries(List<String> lines) {
    LoadSettings settings =
        LoadSettings.builder()
            .setLabel("the front matter")
            .setMaxAliasesForCollections(0)
            .setCodePointLimit(TextDocument.MAX_BYTES)
            .build();
    try {
      Node root = new Compose(settings).composeString(String.join("\n", lines) + "\n").orElse(null);
      if (root != null && !(root instanceof MappingNode)) {
        throw BAD_REQUEST.because("Write the front matter as lines of the form key: value.");
      }
      List<Entry> entries = new ArrayList<>();
      int end = lines.size();
      List<NodeTuple> pairs = root instanceof MappingNode mapping ? mapping.getValue() : List.of();
      for (int index = pairs.size() - 1; index >= 0; index--) {
        NodeTuple pair = pairs.get(index);
        int start = Math.min(end, pair.getKeyNode().getStartMark().orElseThrow().getLine());
        while (end > start + 1 && lines.get(end - 1).matches("(#.*)?")) {
          end--;
        }
        entries.add(0, new Entry(keyOf(pair), toJson(pair.getValueNode()), start, end));
        end = start;
      }
      return entries;
    } catch (YamlEngineException | StackOverflowError invalid) {
      throw BAD_REQUEST.because(
          "The front matter is not valid YAML: "
              + Objects.requireNonNullElse(invalid.getMessage(), "it is nested too deeply.")
                  .replaceAll("\\s+", " "));
    }
  }

  private static String keyOf(NodeTuple pair) {
    return toJson(pair.getKeyNode()).asString("");
  }

  /** A value is typed only if that keeps its spelling, so 007 and 1.50 stay text. */
  private static JsonNode toJson(Node node) {
    if (node instanceof MappingNode mapping) {
      ObjectNode object = Json.object();
      mapping.getValue().forEach(pair -> object.set(keyOf(pair), toJson(pair.getValueNode())));
      return object;
    } else if (node instanceof SequenceNode sequence) {
      return Json.MAPPER
          .createArrayNode()
          .addAll(sequence.getValue().stream().map(Yaml::toJson).toList());
    }
    ScalarNode scalar = (ScalarNode) node;
    boolean mayBeTyped = scalar.isPlain() || !scalar.getTag().equals(Tag.STR);
    return mayBeTyped && scalar.getValue().matches("true|false|0|-?[1-9]\\d{0,17}")
        ? Json.MAPPER.readTree(scalar.getValue())
        : Json.object().stringNode(scalar.getValue());
  }

  public static List<String> write(ObjectNode tree) {
    List<String> lines = new ArrayList<>();
    tree.forEachEntry(
        (key, value) -> {
          // Only double quotes keep line ends and control characters as they are.
          boolean escapes = NEEDS_ESCAPES.matcher(value.toString()).find();
          DumpSettings settings =
              DumpSettings.builder()
                  .setDefaultFlowStyle(FlowStyle.BLOCK)
                  .setDefaultScalarStyle(escapes ? ScalarStyle.DOUBLE_QUOTED : ScalarStyle.PLAIN)
                  .setSplitLines(false)
                  .build();
          Object pair = Map.of(key, Json.MAPPER.treeToValue(value, Object.class));
          new Dump(settings).dumpToString(pair).lines().forEach(lines::add);
        });
    return lines;
  }
}
