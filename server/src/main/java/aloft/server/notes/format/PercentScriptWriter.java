package aloft.server.notes.format;

import aloft.server.notes.model.Note;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.text.ParagraphAttributes;
import aloft.server.notes.text.TextDocument;
import aloft.server.notes.text.TextReader;
import aloft.server.notes.text.TextWriter;
import aloft.server.notes.text.Yaml;
import aloft.server.platform.Json;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.node.ObjectNode;

/** Writes a note as one of jupytext's percent scripts, by way of the Jupyter notebook for it. */
public record PercentScriptWriter(ScriptLanguage language) {
  /** The cell magics whose cells jupytext reads from comments. */
  private static final Pattern OTHER_LANGUAGE =
      Pattern.compile("%%(sql|bash|sh|scala|python|R|html|markdown)(?: ([^\\n]*+))?(?:\\n|\\z)");

  private static final Pattern SIMPLE_TITLE =
      Pattern.compile("(?U)\\w[\\w,:()'-]*+( [\\w,:()'-]++)*+");

  public String write(Note note) throws IOException {
    // A script holds what a text note holds.
    Note code = TextReader.read(new TextDocument(TextWriter.export(note)), note.id(), note.path());
    ObjectNode file = NoteJson.write(code);
    ObjectNode kept = note.stored().get(Ipynb.KEPT) instanceof ObjectNode own ? own : Json.object();
    boolean sameKernel =
        Json.text(kept.path("kernelspec"), "language").equalsIgnoreCase(language.inJupyter);
    file.putObject(Ipynb.KEPT)
        .set("kernelspec", sameKernel ? kept.get("kernelspec") : language.kernelSpec());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Ipynb.toFile(NoteJson.read(note.id(), note.path(), file)).writeTo(bytes);
    ObjectNode notebook = Json.parseFile(bytes.toByteArray(), "The notebook");
    List<String> lines = new ArrayList<>(header(Json.child(notebook, Ipynb.METADATA)));
    for (int index = 0; index < code.paragraphs().size(); index++) {
      addCell((ObjectNode) notebook.path("cells").get(index), code.paragraphs().get(index), lines);
    }
    return String.join("\n", lines) + "\n";
  }

  private List<String> header(ObjectNode metadata) {
    prune(metadata);
    ObjectNode jupytext = metadata.putObject("jupytext").put("notebook_metadata_filter", "aloft");
    jupytext
        .putObject("text_representation")
        .put("extension", "." + language.extension)
        .put("format_name", "percent")
        .put("format_version", "1.3");
    List<String> yaml = new ArrayList<>(Yaml.write(Json.object().set("jupyter", metadata)));
    yaml.add(0, "---");
    yaml.add("---");
    return commented(yaml);
  }

  /** Removes the objects that are empty, or hold only such objects. */
  private static void prune(ObjectNode object) {
    object.removeIf(
        value -> {
          if (value instanceof ObjectNode inner) {
            prune(inner);
          }
          return value.isObject() && value.isEmpty();
        });
  }

  private void addCell(ObjectNode cell, Paragraph paragraph, List<String> lines) {
    String type = Json.text(cell, "cell_type");
    String source = Ipynb.text(cell.path("source"));
    ObjectNode metadata = Json.child(cell, Ipynb.METADATA);
    ObjectNode own = Json.child(metadata, NoteJson.EXTENSION).retain("start");
    StringBuilder marker = new StringBuilder(language.comment + " %%");
    String attributes = ParagraphAttributes.of(paragraph);
    String title = paragraph.display().title();
    if (paragraph.display().titleShown() && SIMPLE_TITLE.matcher(title).matches()) {
      marker.append(' ').append(title);
      attributes = attributes.replaceFirst("title=(\"[^\"]*\"|\\S*) ?", "");
    }
    if (!attributes.isEmpty()) {
      own.put(PercentScriptReader.ATTRIBUTES, attributes);
    }
    Matcher other = OTHER_LANGUAGE.matcher(source);
    boolean isComment = !type.equals("code") || other.lookingAt();
    if (!type.equals("code")) {
      marker.append(" [").append(type).append(']');
    } else if (isComment) {
      if (other.group(2) != null) {
        metadata.put("magic_args", other.group(2));
      }
      metadata.put("language", other.group(1));
      source = source.substring(other.end());
    }
    if (!isComment && !paragraph.display().enabled()) {
      // Jupytext writes a cell as a comment if it is active only in other formats.
      metadata.put("active", "ipynb");
      isComment = true;
    }
    prune(metadata);
    metadata.forEachEntry((key, value) -> marker.append(' ').append(key).append('=').append(value));
    List<String> body = source.isEmpty() ? List.of() : List.of(source.split("\n", -1));
    lines.addAll(List.of("", marker.toString()));
    lines.addAll(isComment ? commented(body) : language.magics(true).commentOut(body));
  }

  private List<String> commented(List<String> lines) {
    return lines.stream()
        .map(line -> language.comment + (line.isEmpty() ? "" : " " + line))
        .toList();
  }
}
