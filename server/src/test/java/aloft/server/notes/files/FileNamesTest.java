package aloft.server.notes.files;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.ParagraphId;
import aloft.server.platform.Json;
import aloft.server.testing.TestNotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FileNamesTest {
  @TempDir Path root;

  private Path put(String file, String name, String id) throws IOException {
    Files.createDirectories(root.resolve(file).getParent());
    return Files.writeString(
        root.resolve(file),
        """
        \uFEFF{"paragraphs": [{"id": "p", "name": "inner", "text": "a\\r\\nb"}],\r
         "name": "%s", "id": "%s"}
        """
            .formatted(name, id));
  }

  private NoteFolder folder() {
    return TestNotes.folder(root);
  }

  /** By file: the id, with any that was made up as "?", and the path. */
  private Map<String, String> listed() throws IOException {
    return folder().scan().values().stream()
        .collect(
            toMap(
                file -> root.relativize(file.location()).toString(),
                file -> file.id().value().replaceFirst("^F[0-9a-f]+$", "?") + " " + file.path()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "a/my_note_2ABCDEFGH.zpln | other | 2OTHER | 2ABCDEFGH /a/my_note",
        "Sales.zpln | Sales | 2ABCDEFGH | 2ABCDEFGH /Sales",
        "Sales.zpln | Sales | '' | ? /Sales",
        "Sales.zpln | Sales | ../up | ? /Sales",
        "sales_report.zpln | Sales | 2ABCDEFGH | 2ABCDEFGH /sales_report",
        "sales_2020.zpln | sales_2020 | 2ABCDEFGH | 2ABCDEFGH /sales_2020",
        "sales_n12.zpln | other | 2ABCDEFGH | n12 /sales",
        "sales_by_hand.zpln | sales | by_hand | by_hand /sales",
        "Joins_Spark, Joins.zpln | Joins | Spark, Joins | Spark, Joins /Joins",
        "_2ABCDEFGH.zpln | '' | 2ABCDEFGH | 2ABCDEFGH /_2ABCDEFGH",
        "2ABCDEFGH/note.json | Tutorial/Spark (Scala) | 2OTHER | 2ABCDEFGH /Tutorial/Spark (Scala)",
        "team/2ABCDEFGH/note.json | /../.hidden// x / | '' | 2ABCDEFGH /team/hidden/x",
        "2ABCDEFGH/note.json | '' | '' | 2ABCDEFGH /2ABCDEFGH",
        "2ABCDEFGH/note.json | ~Trash/Old | '' | 2ABCDEFGH /~Trash/Old",
        "v1.2/note.json | Old | '' | ? /Old",
        "note.json | Alone | 2ABCDEFGH | 2ABCDEFGH /Alone"
      })
  void aFileKeepsItsIdAndPathThroughASave(String file, String name, String id, String expected)
      throws IOException {
    put(file, name, id);
    assertThat(listed()).isEqualTo(Map.of(file, expected));

    Map<NoteId, NoteFile> found = folder().scan();
    for (NoteFile each : found.values()) {
      TestNotes.folder(root).storage(each).write(TestNotes.folder(root).read(each));
    }

    assertThat(folder().scan()).isEqualTo(found);
  }

  @Test
  void everyFileIsANoteOfItsOwn() throws IOException {
    put("A copy_2ABCDEFGH.zpln", "Sales", "2ABCDEFGH");
    put("Sales_2ABCDEFGH.zpln", "Sales", "2ABCDEFGH");
    put("Exported.zpln", "Sales", "2ABCDEFGH");
    put("2ABCDEFGH/note.json", "Sales", "2ABCDEFGH");
    put("2TWINTWIN/note.json", "Sales", "2TWINTWIN");
    // These two names have the same hash.
    put("Aa.zpln", "", "");
    put("BB.zpln", "", "");
    Files.writeString(put("2DAMAGED1/note.json", "", ""), "{\"paragraphs\": [{");

    assertThat(listed())
        .isEqualTo(
            Map.of(
                "A copy_2ABCDEFGH.zpln", "? /A copy_2ABCDEFGH",
                "Sales_2ABCDEFGH.zpln", "2ABCDEFGH /Sales",
                "Exported.zpln", "? /Exported",
                "2ABCDEFGH/note.json", "? /~Trash/Sales",
                "2TWINTWIN/note.json", "2TWINTWIN /Sales",
                "Aa.zpln", "? /Aa",
                "BB.zpln", "? /BB",
                "2DAMAGED1/note.json", "2DAMAGED1 /2DAMAGED1"));
  }

  @Test
  void anOldFileStaysWhereItIsUntilItsNoteMoves() throws IOException {
    Path old = put("2ABCDEFGH/note.json", "Team/Sales", "2ABCDEFGH");
    NoteFile file = folder().scan().get(new NoteId("2ABCDEFGH"));
    Note note = TestNotes.folder(root).read(file);
    TestNotes.folder(root)
        .storage(file)
        .write(new Edit.SetText(new ParagraphId("p"), "edited").applyTo(note).next());
    assertThat(Json.MAPPER.readTree(old).path("name").asString()).isEqualTo("Team/Sales");

    folder().move(file, new NotePath("/Moved"));

    assertThat(listed()).isEqualTo(Map.of("Moved_2ABCDEFGH.zpln", "2ABCDEFGH /Moved"));
    assertThat(old.getParent()).doesNotExist();
  }

  @Provide
  Arbitrary<String> names() {
    return Arbitraries.of("/", ".", " ", "\n", "\u2003", "a", "é", "😀", "\uD83D", "x".repeat(99))
        .list()
        .ofMaxSize(60)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 500)
  void anyNameBecomesAPathThatCouldHaveBeenTyped(@ForAll("names") String name) {
    NotePath path = NotePath.tidied(name);
    assertThat(NotePath.parse(path.value())).isEqualTo(path);
  }
}
