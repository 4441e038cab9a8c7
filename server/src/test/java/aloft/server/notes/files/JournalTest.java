package aloft.server.notes.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteFormat;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunId;
import aloft.server.notes.model.RunState;
import aloft.server.notes.model.RunUpdates;
import aloft.server.platform.store.Database;
import aloft.server.testing.TestNotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class JournalTest {
  @TempDir Path temporary;
  private Database database;
  private Journal journal;
  private NoteFolder folder;
  private NoteFile file;
  private Note note;
  private FileStamp stamp;

  enum Crash {
    BEFORE_SAVING,
    BEFORE_THE_RENAME,
    AFTER_THE_RENAME,
    AFTER_SAVING
  }

  @BeforeEach
  void createNote() throws IOException {
    database = new Database(temporary.resolve("test.db"));
    journal = new Journal(database);
    folder = TestNotes.folder(temporary.resolve("notes"));
    List<Paragraph> one = List.of(Paragraph.of(new ParagraphId("p"), "saved", Display.DEFAULT));
    note = Note.of(NoteId.random(), new NotePath("/a/b"), Interpreters.DEFAULT, one);
    store(NoteFormat.ZPLN);
  }

  private void store(NoteFormat format) throws IOException {
    file = folder.fileFor(note.id(), note.path(), format);
    stamp = folder.storage(file).write(note);
  }

  @AfterEach
  void close() throws IOException {
    database.close();
  }

  private void apply(Operation operation) throws IOException {
    Note next = operation.applyTo(note).next();
    journal.record(note, next, stamp);
    note = next;
  }

  private void editAtRandom(Random random) throws IOException {
    for (int count = random.nextInt(8); count > 0; count--) {
      int size = note.paragraphs().size();
      int index = random.nextInt(size);
      ParagraphId id = note.paragraphs().get(index).id();
      String word = "w" + random.nextLong();
      switch (random.nextInt(size > 1 ? 8 : 7)) {
        case 0 ->
            apply(new Edit.InsertParagraph(new ParagraphId(word), index, "", Display.DEFAULT));
        case 1 -> apply(new Edit.SetText(id, word));
        case 2 -> apply(new Edit.MoveParagraph(id, random.nextInt(size)));
        case 3 -> apply(new Edit.SetDisplay(id, Display.DEFAULT, Display.DEFAULT.withTitle(word)));
        case 4 -> apply(new Edit.ClearOutputs(id));
        case 5 ->
            apply(
                new Edit.SetInterpreters(
                    note.interpreters(), new Interpreters(word, Map.of("spark", word))));
        case 6 -> {
          RunUpdates run = new RunUpdates(id, new RunId(word));
          apply(run.started(1000));
          apply(run.produced(0, List.of(new Output.Text(word))));
          apply(run.ended(RunState.Status.FINISHED, 2000));
        }
        default -> apply(new Edit.RemoveParagraph(id));
      }
    }
  }

  private Collection<NoteFile> recover() throws IOException {
    journal = new Journal(database);
    journal.recover(folder);
    return folder.scan().values();
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInterruptedConversionLeavesOneWholeNote(boolean oldFileDeleted) throws IOException {
    RunUpdates run = new RunUpdates(new ParagraphId("p"), new RunId("r"));
    apply(run.started(1000));
    apply(run.produced(0, List.of(new Output.Text("output"))));
    folder.storage(file).write(note);
    NoteFile text = folder.fileFor(file, NoteFormat.TEXT);
    new ConversionLog(database, folder).begin(file, text);
    folder.storage(text).write(note);
    if (oldFileDeleted) {
      folder.delete(file);
    }

    new ConversionLog(database, folder).recover();

    NoteFile kept = oldFileDeleted ? text : file;
    assertThat(folder.scan().values()).containsExactly(kept);
    assertThat(folder.read(kept).paragraphs().get(0).outputs())
        .containsExactly(new Output.Text("output"));
  }

  @ParameterizedTest
  @EnumSource
  void everyChangeOfATextNoteOutlivesACrash(Crash crash) throws IOException {
    folder.delete(file);
    store(NoteFormat.TEXT);
    everyChangeOutlivesACrash(crash);
  }

  @ParameterizedTest
  @EnumSource
  void everyChangeOutlivesACrash(Crash crash) throws IOException {
    Random random = new Random(crash.name().hashCode());
    for (int round = 0; round < 40; round++) {
      editAtRandom(random);
      if (crash != Crash.BEFORE_SAVING) {
        long mark = journal.mark();
        PendingSave save = new PendingSave();
        folder.storage(file).stage(note, save);
        FileStamp next = save.stamp();
        editAtRandom(random);
        journal.expect(note, next);
        if (crash != Crash.BEFORE_THE_RENAME) {
          stamp = next;
          save.commit();
        }
        if (crash == Crash.AFTER_SAVING) {
          journal.saved(note.id(), mark, next);
        }
        editAtRandom(random);
      }

      assertThat(recover()).containsExactly(file);

      assertThat(NoteJson.write(folder.read(file))).isEqualTo(NoteJson.write(note));
      note = folder.read(file);
      stamp = FileStamp.of(file.location());
    }
  }

  @Test
  void aFileThatChangedWhileTheServerWasDownIsNotOverwritten() throws IOException {
    apply(new Edit.SetText(new ParagraphId("p"), "mine"));
    String theirs = "{\"paragraphs\": [{\"id\": \"other\", \"text\": \"theirs\"}]}";
    Files.writeString(file.location(), theirs);

    assertThat(recover())
        .extracting(each -> folder.read(each).paragraphs().stream().map(Paragraph::text).toList())
        .containsExactlyInAnyOrder(List.of("theirs"), List.of("theirs", "mine"));
    assertThat(file.location()).hasContent(theirs);
    assertThat(recover()).as("a second start").hasSize(2);
  }

  @Test
  void aNewerDatabaseIsRefused() throws IOException {
    database.update(List.of(Database.Sql.of("PRAGMA user_version = 99")));
    assertThatThrownBy(() -> new Database(temporary.resolve("test.db")))
        .hasMessageContaining("A newer Aloft");
  }

  @Test
  void aFileThatCannotBeReadIsNotReplacedByTheJournalsPartOfIt() throws IOException {
    apply(new Edit.SetText(new ParagraphId("p"), "mine"));
    FileTime modified = Files.getLastModifiedTime(file.location());
    String garbled = "?".repeat((int) stamp.size());
    Files.setLastModifiedTime(Files.writeString(file.location(), garbled), modified);

    assertThat(recover()).hasSize(2);
    assertThat(file.location()).hasContent(garbled);
  }
}
