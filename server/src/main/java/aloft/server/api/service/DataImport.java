package aloft.server.api.service;

import aloft.server.access.uploads.StagedFile;
import aloft.server.access.uploads.UploadPath;
import aloft.server.access.uploads.Uploads;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.Json;
import aloft.server.results.datafile.DataFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Imports a data file: it is uploaded, and a new note gets a paragraph that reads it. */
record DataImport(Services services, String user) {
  /** Imports a file as notes. */
  interface NoteReader {
    Importer.Report read(InputStream content) throws IOException;
  }

  /** The keys under which the formats of notebooks have their paragraphs. */
  private static final Set<String> NOTE_KEYS =
      Set.of("paragraphs", "cells", "worksheets", "commands");

  /** Imports the file as data if it is that, and otherwise hands it to the reader of notes. */
  Importer.Report importAny(String fileName, InputStream content, NoteReader notes)
      throws IOException {
    String extension = fileName.substring(fileName.lastIndexOf('.') + 1).toLowerCase(Locale.ROOT);
    if (!DataFiles.EXTENSIONS.contains(extension) || !fileName.matches("[^/\\\\]+\\.\\w+")) {
      return notes.read(content);
    }
    UploadPath path;
    try (StagedFile staged = services.uploads().stage()) {
      staged.receive(content, -1);
      if (extension.equals("json") && mayBeNote(staged.file)) {
        try (InputStream again = Files.newInputStream(staged.file)) {
          return notes.read(again);
        }
      }
      UploadPath wanted = UploadPath.parse(fileName);
      path =
          services
              .uploads()
              .install(user, wanted, staged, Uploads.IfExists.RENAME, Optional.empty())
              .path();
    }
    Interpreters interpreters = Interpreters.of(services.notebook().defaultSetting());
    NotePath place = NotePath.tidied(path.name().replaceFirst("\\.[^.]*$", "")).outOfTrash();
    Note blank = Note.of(NoteId.random(), place, interpreters, List.of());
    String text = new DataParagraphs(services, user).textFor(blank, path);
    List<Paragraph> paragraphs = List.of(Paragraph.of(ParagraphId.random(), text, Display.DEFAULT));
    NoteId id =
        services
            .notebook()
            .atFreePath(
                place,
                free ->
                    services.createNote(Note.of(blank.id(), free, interpreters, paragraphs), user));
    NotePath given = services.notebook().owner(id).summary().path();
    return new Importer.Report(List.of(new Importer.Added(id, given, List.of())), List.of());
  }

  /** Broken JSON may be a note too, and the reader of notes says where it is broken. */
  private static boolean mayBeNote(Path file) throws IOException {
    try (JsonParser parser = Json.scanner(Files.newInputStream(file))) {
      JsonToken first = parser.nextToken();
      if (first != JsonToken.START_OBJECT) {
        return first != JsonToken.START_ARRAY;
      }
      return hasParagraphs(parser) && parser.nextToken() == null;
    } catch (JacksonException broken) {
      return true;
    }
  }

  /** Reads to the end of the object. Synapse has its cells inside "properties". */
  private static boolean hasParagraphs(JsonParser parser) {
    boolean found = false;
    while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
      String key = parser.currentName();
      JsonToken value = parser.nextToken();
      if (key.equals("properties") && value == JsonToken.START_OBJECT) {
        found |= hasParagraphs(parser);
      } else {
        found |= NOTE_KEYS.contains(key) && value == JsonToken.START_ARRAY;
        parser.skipChildren();
      }
    }
    return found;
  }
}
