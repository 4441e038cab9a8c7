package aloft.server.notes.notebook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.api.Table;
import aloft.server.notes.files.Journal;
import aloft.server.notes.files.NoteFolder;
import aloft.server.notes.format.Ipynb;
import aloft.server.notes.format.NoteJson;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.FullResultState;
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
import aloft.server.platform.Json;
import aloft.server.platform.store.Database;
import aloft.server.testing.TestNotes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.node.ObjectNode;

/** A note whose outputs are held by reference has to behave as if they were in memory. */
class StoredOutputsTest {
  private static final NoteId ID = new NoteId("LARGE");
  private static final String[] PIECES = {
    "a", "é", "語", "😀", "\"", "\\", "\n", "\t", "\u0001", "\ud83d", "{\"$blob\":", "null"
  };

  @TempDir Path notes;
  @TempDir Path other;
  private Database database;
  private Notebook notebook;
  private final Random random = new Random(7);

  @BeforeEach
  void open() throws IOException {
    database = new Database(other.resolve("test.db"));
    notebook = TestNotes.open(notes, new Journal(database));
  }

  @AfterEach
  void close() throws IOException {
    notebook.close();
    database.close();
  }

  private NoteOwner restart() throws IOException {
    notebook.close();
    notebook = TestNotes.open(notes, new Journal(database));
    return notebook.owner(ID);
  }

  private String text(int pieces) {
    return random.ints(pieces, 0, PIECES.length).mapToObj(at -> PIECES[at]).collect(joining());
  }

  private Output output() {
    int size = List.of(3, 400, 5_000, 200_000).get(random.nextInt(4));
    return switch (random.nextInt(7)) {
      case 0 -> new Output.Text(text(size), random.nextBoolean() ? "whole" : "");
      case 1 -> new Output.Html(text(size));
      case 2 -> new Output.Image("QUJD".repeat(size));
      case 3 -> new Output.Angular(text(size));
      case 4 -> new Output.Failure(text(size), text(size), null);
      case 5 -> new Output.Foreign("NETWORK", text(size));
      default -> {
        List<List<String>> rows =
            Stream.generate(() -> List.of(text(2), text(9))).limit(1 + size / 20).toList();
        List<Table.Column> columns =
            Stream.of("a", "b").map(name -> new Table.Column(name, Table.Kind.TEXT, "")).toList();
        boolean cut = random.nextBoolean();
        yield new Output.Rows(
            new Table(columns, rows, cut), cut ? FullResultState.unfetched("r", "w") : null, null);
      }
    };
  }

  private static List<Operation> run(ParagraphId paragraph, List<Output> outputs) {
    RunUpdates run = new RunUpdates(paragraph, new RunId("run"));
    return List.of(
        run.started(1000), run.produced(0, outputs), run.ended(RunState.Status.FINISHED, 2000));
  }

  private Note emptyNote() {
    return Note.of(
        ID,
        new NotePath("/large"),
        Interpreters.DEFAULT,
        IntStream.range(0, 20)
            .mapToObj(index -> Paragraph.of(new ParagraphId("p" + index), "", Display.DEFAULT))
            .toList());
  }

  /** Runs every paragraph, and returns the same note with all of its outputs in memory. */
  private Note fill() {
    Note plain = emptyNote();
    notebook.add(plain);
    NoteOwner owner = notebook.owner(ID);
    owner.note();
    for (Paragraph paragraph : emptyNote().paragraphs()) {
      List<Output> outputs = Stream.generate(this::output).limit(4).toList();
      for (Operation operation : run(paragraph.id(), outputs)) {
        owner.report(operation);
        plain = operation.applyTo(plain).next();
      }
    }
    return plain;
  }

  private static List<Output> held(Note note) {
    return note.paragraphs().stream().flatMap(each -> each.outputs().stream()).toList();
  }

  private static void assertShowsTheSame(Note note, Note plain) {
    assertThat(held(note)).filteredOn(Output.Stored.class::isInstance).hasSizeGreaterThan(5);
    assertThat(held(note).stream().mapToLong(Output::characters).sum()).isLessThan(3_300_000);
    assertThat(held(note).stream().map(Output::load).toList().equals(held(plain))).isTrue();
  }

  private static JsonNode tree(Note note) {
    return Json.parseFile(TestNotes.bytes(NoteJson.toFile(note)), "The file");
  }

  private List<Path> blobFiles() throws IOException {
    try (Stream<Path> files = Files.walk(TestNotes.blobs(notes).root())) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  @Test
  void theFileHoldsEverythingAndTheMemoryLittle() throws IOException {
    Note plain = fill();
    assertShowsTheSame(notebook.owner(ID).note(), plain);

    NoteOwner owner = restart();

    assertThat(Json.parseFile(Files.readAllBytes(owner.location()), "").equals(tree(plain)))
        .isTrue();
    assertShowsTheSame(owner.note(), plain);
    assertThat(TestNotes.bytes(Ipynb.toFile(owner.note())))
        .isEqualTo(
            TestNotes.bytes(
                Ipynb.toFile(NoteJson.read(ID, plain.path(), (ObjectNode) tree(plain)))));
  }

  @Test
  void resultsThatAreOnlyInTheJournalOutlastACrash() throws IOException {
    Note plain = fill();
    notebook.close();
    // The file goes back to what it was before the runs, as the journal would find it.
    Note start = emptyNote();
    NoteFolder folder = TestNotes.folder(notes);
    Note stored = folder.read(folder.fileFor(ID, start.path(), NoteFormat.ZPLN));
    new Journal(database)
        .record(
            start,
            stored,
            folder.storage(folder.fileFor(ID, start.path(), NoteFormat.ZPLN)).write(start));

    assertShowsTheSame(restart().note(), plain);
  }

  enum Saving {
    COMPACT,
    WITH_BOM_AND_CRLF,
    ASCII_ONLY
  }

  @ParameterizedTest
  @EnumSource
  void aFileFromElsewhereIsReadWhateverItsLayout(Saving saving) throws IOException {
    Note plain = fill();
    Path file = restart().location();
    JsonNode tree = tree(plain);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    ObjectWriter writer = Json.MAPPER.writer();
    if (saving == Saving.WITH_BOM_AND_CRLF) {
      bytes.writeBytes("\uFEFF".getBytes(UTF_8));
      writer =
          writer.with(
              new DefaultPrettyPrinter().withObjectIndenter(new DefaultIndenter("\t", "\r\n")));
    } else if (saving == Saving.ASCII_ONLY) {
      writer = writer.with(JsonWriteFeature.ESCAPE_NON_ASCII);
    }
    writer.writeValue(bytes, tree);
    notebook.close();
    Files.write(file, bytes.toByteArray());

    assertShowsTheSame(restart().note(), plain);
  }

  @Test
  void whatAloftDoesNotKnowOfALargeResultIsWrittenBack() throws IOException {
    String large = "x".repeat(2_000_000);
    String paragraphs =
        """
        [{"id": "a", "results": {"msg": [{"type": "HTML", "data": "%s", "future": ["%1$s"]}]}},
         {"id": "b", "result": {"type": "TEXT", "msg": "%1$s"}}]"""
            .formatted(large);
    Path file = notes.resolve("large_LARGE.zpln");
    Files.writeString(file, "{\"paragraphs\": " + paragraphs + "}");
    NoteOwner owner = restart();
    owner.apply(new Edit.SetText(new ParagraphId("a"), "edited"));

    assertThat(held(restart().note()).stream().map(Output::load))
        .containsExactly(new Output.Html(large), new Output.Text(large));
    JsonNode saved = Json.parseFile(Files.readAllBytes(file), "").path("paragraphs");
    assertThat(saved.at("/0/results/msg/0/future/0").asString()).isEqualTo(large);
    assertThat(saved.at("/1/result/msg").asString()).isEqualTo(large);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void blobsThatAreDeletedOrDamagedNeverReachTheFile(boolean deleted) throws IOException {
    Note plain = fill();
    NoteOwner owner = restart();
    owner.note();
    notebook.move(ID, new NotePath("/moved/large"));
    for (Path blob : blobFiles()) {
      Files.write(blob, new byte[(int) Files.size(blob)]);
      if (deleted) {
        Files.delete(blob);
      }
    }
    owner.apply(new Edit.SetText(new ParagraphId("p0"), "edited"));
    assertThat(owner.save()).isTrue();

    for (Path blob : blobFiles()) {
      Files.write(blob, new byte[0]);
    }
    assertShowsTheSame(restart().note(), plain);
  }

  @Test
  void blobsGoWithTheirOutputsButNotWhileAnUndoCanNeedThem() throws IOException {
    Note plain = fill();
    NoteOwner owner = notebook.owner(ID);
    plain.paragraphs().forEach(each -> owner.apply(new Edit.RemoveParagraph(each.id())));
    owner.save();
    for (int minute = 0; minute < 3; minute++) {
      owner.note();
      owner.unloadIfIdle();
    }
    for (int index = 0; index < plain.paragraphs().size(); index++) {
      owner.apply(
          new Edit.RestoreParagraph(
              plain.paragraphs().get(index).id(), index, "", Display.DEFAULT));
    }
    assertShowsTheSame(owner.note(), plain);

    plain.paragraphs().forEach(each -> owner.apply(new Edit.ClearOutputs(each.id())));
    owner.save();
    owner.unloadIfIdle();
    owner.unloadIfIdle();

    assertThat(blobFiles()).isEmpty();
  }

  @Test
  void aFileThatIsReplacedByOneOfTheSameSizeAndTimeIsReadAgain() throws IOException {
    fill();
    notebook.owner(ID).apply(new Edit.SetText(new ParagraphId("p0"), "rate=1"));
    Path file = restart().location();
    FileTime modified = Files.getLastModifiedTime(file);
    Files.writeString(file, Files.readString(file).replace("rate=1", "rate=2"));
    Files.setLastModifiedTime(file, modified);

    assertThat(restart().note().paragraphs().get(0).text()).isEqualTo("rate=2");
  }

  @Test
  void aDeletedNoteLeavesNoBlobs() throws IOException {
    fill();
    assertThat(blobFiles()).isNotEmpty();
    notebook.delete(List.of(ID), note -> {});
    assertThat(blobFiles()).isEmpty();
  }
}
