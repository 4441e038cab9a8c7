package aloft.server.app.headless;

import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static java.nio.charset.StandardCharsets.UTF_8;

import aloft.server.notes.format.Engine;
import aloft.server.notes.format.Ipynb;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.format.PercentScriptWriter;
import aloft.server.notes.format.ScriptLanguage;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.text.TextWriter;
import aloft.server.platform.ByteWriter;
import aloft.server.platform.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Converts a note's file to the format that another file's extension names. */
public record NoteConverter(Path input, Path output, Optional<Engine> engine) {
  private static final List<String> FORMATS =
      List.of("md", "zpln", "json", "ipynb", "py", "scala", "r");

  /** Returns sentences that say what was not carried over. */
  public List<String> convert() {
    NoteFiles files = new NoteFiles(input, Optional.of(output), engine);
    if (!FORMATS.contains(NoteFiles.format(output)) || Files.isDirectory(output)) {
      throw BAD_REQUEST.because(
          "The file to write has to end in .md, .zpln or .ipynb, or in .py, .scala or .R for a percent script.");
    }
    return files.withNote(
        imported -> {
          NoteFiles.checkWritable(output, input);
          Note note = NoteFiles.withOwnId(imported);
          try {
            NoteFiles.replace(output, contentFor(note, Json.text(imported.file(), "id").isEmpty()));
          } catch (IOException failure) {
            throw BAD_REQUEST.because("Cannot write " + output + ": " + failure);
          }
          List<String> remarks = new ArrayList<>(imported.warnings());
          lossesOf(note).forEach(loss -> remarks.add(output + " does not hold " + loss + "."));
          return remarks;
        });
  }

  private ByteWriter contentFor(Note note, boolean withoutId) throws IOException {
    String format = NoteFiles.format(output);
    if (format.equals("ipynb")) {
      return Ipynb.toFile(note);
    } else if (format.equals("zpln") || format.equals("json")) {
      return NoteJson.toFile(note);
    }
    Optional<ScriptLanguage> script = ScriptLanguage.ofExtension(format);
    String text =
        script.isPresent()
            ? new PercentScriptWriter(script.get()).write(note)
            : TextWriter.export(withoutId ? note.at(NoteId.madeUp(0), note.path()) : note);
    return out -> out.write(text.getBytes(UTF_8));
  }

  private List<String> lossesOf(Note note) {
    if (note.paragraphs().isEmpty() || NoteFiles.format(output).matches("zpln|json")) {
      return List.of();
    }
    return new NoteFiles(output, Optional.empty(), engine)
        .withNote(again -> ConversionLosses.between(note, again.toNote(note.path())));
  }
}
