package aloft.server.notes.format;

import static aloft.server.notes.format.NoteJson.EXTENSION;
import static aloft.server.notes.format.NoteJson.PARAGRAPHS;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;

import aloft.server.notes.blob.Blob;
import aloft.server.notes.model.DeclaredForms;
import aloft.server.notes.model.Note;
import aloft.server.platform.ByteWriter;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.Json;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Jupyter's notebooks, to and from note files. Each side carries what only the other can express,
 * under the keys {@code jupyter} and {@code aloft}, so a file that goes there and back is the same.
 */
public final class Ipynb {
  static final String KEPT = "jupyter";
  static final String METADATA = "metadata";

  private static final String CELLS = "cells";
  private static final String OUTPUTS = "A paragraph's output";

  /** The first that gives cells ids. */
  private static final int MINOR_VERSION = 5;

  private Ipynb() {}

  /** Returns the notebook in a file from Synapse's git folder, or else the file itself. */
  static ObjectNode unwrapped(ObjectNode file) {
    if (file.get("properties") instanceof ObjectNode notebook && notebook.has(CELLS)) {
      Json.child(Json.child(notebook, METADATA), "kernel_info").put("name", "synapse");
      String folder = Json.text(notebook.path("folder"), "name");
      return notebook.put("name", folder + "/" + Json.text(file, "name"));
    }
    return file;
  }

  /** Whether the note was imported from Databricks, so that its own forms are widgets. */
  public static boolean isFromDatabricks(Note note) {
    return note.stored().path(KEPT).has(Platform.DATABRICKS_NOTEBOOK)
        || !DeclaredForms.of(note).isEmpty();
  }

  static boolean isOne(JsonNode file) {
    return !file.has(PARAGRAPHS) && (file.has(CELLS) || file.has("nbformat"));
  }

  /**
   * A notebook as a note's file.
   *
   * @param guessedSql whether its SQL went to {@code %jdbc} only because nothing named its engine
   */
  record Converted(ObjectNode file, boolean guessedSql) {}

  /** The engine is the user's choice for SQL whose engine the notebook leaves uncertain. */
  static Converted toNoteFile(ObjectNode notebook, Optional<Engine> engine, Warnings warnings) {
    int version = notebook.path("nbformat").asInt(4);
    JsonNode cells = version == 3 ? IpynbVersion3.cells(notebook) : notebook.path(CELLS);
    if (version != 3 && version != 4) {
      throw BAD_REQUEST.because(
          "This notebook is in nbformat %d. Aloft reads 3 and 4: save it again with Jupyter."
              .formatted(version));
    } else if (!cells.isArray()) {
      throw BAD_REQUEST.because("This is not a Jupyter notebook: it has no list of \"cells\".");
    }
    ObjectNode metadata = Json.child(notebook, METADATA).deepCopy();
    Kernel kernel = Kernel.of(metadata, cells, engine);
    boolean ours = metadata.has(EXTENSION);
    ObjectNode file = Json.object().put("defaultInterpreterGroup", kernel.setting());
    if (metadata.remove(EXTENSION) instanceof ObjectNode header) {
      file.setAll(header.without(EngineChoice.KEY));
    }
    file.set(KEPT, metadata);
    ArrayNode paragraphs = file.putArray(PARAGRAPHS);
    for (JsonNode cell : cells) {
      if (!Json.text(cell, "cell_type").matches("code|markdown|raw")) {
        throw BAD_REQUEST.because(
            "Cell %d has no \"cell_type\" of code, markdown or raw."
                .formatted(paragraphs.size() + 1));
      }
      IpynbWidgets.copyToOutputs(metadata, cell);
      if (!ours && Json.text(cell, "cell_type").equals("code")) {
        CellTranslation.of(IpynbCells.source(cell), kernel)
            .warnings()
            .forEach(sentence -> warnings.add(paragraphs.size(), sentence));
      }
      paragraphs.add(IpynbCells.read((ObjectNode) cell, kernel));
    }
    if (!ours) {
      LocalCopies.fetchWhereUsed(paragraphs, cells);
      if (kernel.platform() == Platform.DATABRICKS) {
        DatabricksWidgets.addTo(file, cells, warnings);
      }
      UnsupportedCode.report(metadata, paragraphs, kernel, warnings);
    }
    return new Converted(file, kernel.engines().guessed());
  }

  /** Returns the note as Jupyter's file. One paragraph's outputs are in memory at a time. */
  public static ByteWriter toFile(Note note) {
    ObjectNode header = NoteJson.write(note);
    List<ObjectNode> entries = new ArrayList<>();
    header.remove(PARAGRAPHS).forEach(entry -> entries.add((ObjectNode) entry));
    for (int index = 0; index < entries.size(); index++) {
      if (Blob.bytesIn(entries.get(index)) > HeapGuard.LARGEST) {
        throw HeapGuard.tooLarge("The output of paragraph " + (index + 1));
      }
    }
    ObjectNode metadata =
        header.remove(KEPT) instanceof ObjectNode kept ? kept : Kernel.metadataFor(note);
    ArrayNode bare = Json.MAPPER.createArrayNode();
    Kernel named = Kernel.of(metadata, bare, Optional.empty());
    String setting = note.interpreters().defaultSetting();
    for (ObjectNode entry : entries) {
      bare.add(IpynbCells.write(Json.object().setAll(entry).without("results"), named, setting));
    }
    // What the cells hold may change how each is read. The engines are recorded, so that neither
    // an edit in Jupyter nor a later rule moves the other cells to another dialect.
    Kernel inferred = Kernel.of(metadata, bare, Optional.empty());
    header.set(EngineChoice.KEY, inferred.engines().toJson());
    metadata.set(EXTENSION, header.without(List.of("id", "name")));
    return out -> {
      Set<String> ids = new HashSet<>();
      Stream<ObjectNode> cells =
          entries.stream()
              .map(entry -> (ObjectNode) Blob.inline(entry, OUTPUTS))
              .map(
                  entry -> {
                    ObjectNode cell = IpynbCells.write(entry, named, setting);
                    IpynbCells.addWhatWouldBeLost(
                        cell.put("id", cellId(entry, ids)), entry, inferred);
                    // The metadata is written after the cells.
                    IpynbWidgets.moveToMetadata(cell, metadata);
                    return cell;
                  });
      ObjectNode notebook = Json.object().putPOJO(CELLS, cells.iterator());
      notebook.set(METADATA, metadata).put("nbformat", 4).put("nbformat_minor", MINOR_VERSION);
      NoteJson.toFile(notebook).writeTo(out);
    };
  }

  private static String cellId(ObjectNode entry, Set<String> taken) {
    String id = Json.text(entry, "id");
    while (!id.matches("[\\w-]{1,64}") || !taken.add(id)) {
      id = "cell-" + Integer.toHexString(id.hashCode());
    }
    return id;
  }

  /** Jupyter writes a text either whole or as a list of its lines. */
  static String text(JsonNode lines) {
    return lines.isArray()
        ? String.join("", lines.valueStream().map(line -> line.asString("")).toList())
        : lines.asString("");
  }

  static ArrayNode lines(String text) {
    ArrayNode lines = Json.MAPPER.createArrayNode();
    for (int start = 0, end; start < text.length(); start = end) {
      end = text.indexOf('\n', start) < 0 ? text.length() : text.indexOf('\n', start) + 1;
      lines.add(text.substring(start, end));
    }
    return lines;
  }
}
