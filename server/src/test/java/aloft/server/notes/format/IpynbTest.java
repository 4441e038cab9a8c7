package aloft.server.notes.format;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import aloft.server.notes.model.Display;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.platform.Json;
import aloft.server.testing.PublicNotes;
import aloft.server.testing.TestNotes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

class IpynbTest {
  private static final NotePath PATH = new NotePath("/n");
  private static final Path SAMPLE = Path.of("src/test/resources/jupyter/every-kind.ipynb");

  private static Note read(byte[] file) {
    return NoteJson.readCopy(PATH, Json.parseFile(file, "It"));
  }

  private static Note read(String json) {
    return read(json.replace('\'', '"').getBytes(UTF_8));
  }

  /** By way of its own file, as on a server. */
  private static JsonNode export(Note note) {
    return Json.MAPPER.readTree(
        TestNotes.bytes(Ipynb.toFile(read(TestNotes.bytes(NoteJson.toFile(note))))));
  }

  private static Note ofOneCell(String kernel, String source) {
    ObjectNode notebook = Json.object();
    notebook
        .putObject("metadata")
        .putObject("kernelspec")
        .put("name", kernel)
        .put("language", kernel);
    notebook.putArray("cells").addObject().put("cell_type", "code").put("source", source);
    return NoteJson.readCopy(PATH, notebook);
  }

  @Test
  void everyKindOfCellAndOutputIsShown() throws IOException {
    Note note = read(Files.readAllBytes(SAMPLE));
    List<Paragraph> cells = note.paragraphs();

    assertThat(note.interpreters().defaultSetting()).isEqualTo("python");
    assertThat(((Output.Markdown) cells.get(0).outputs().get(0)).html())
        .contains("<h1>Sales", "class=\"math\"", "<img src=\"data:image/png;base64,iVBOR");
    assertThat(cells.get(1).display().enabled()).isFalse();
    assertThat(cells.get(2).text()).isEqualTo("%python\n%matplotlib inline\nprint('é')");
    assertThat(cells.get(2).display().codeHidden()).isTrue();
    assertThat(cells.get(2).outputs())
        .containsExactly(
            new Output.Text("é\ntwo\n"), new Output.Text("careful\n"), new Output.Text("42"));
    assertThat(cells.get(3).outputs())
        .extracting(output -> output.getClass().getSimpleName())
        .containsExactly("Image", "Html", "Html", "Markdown", "Rows", "Bundle");
    Output.Rows rows = (Output.Rows) cells.get(3).outputs().get(4);
    assertThat(rows.table().rows()).containsExactly(Arrays.asList("9007199254740993", null));
    assertThat(rows.table().truncated()).isTrue();
    assertThat(cells.get(4).run().status()).isEqualTo(Status.FAILED);
    assertThat(((Output.Failure) cells.get(4).outputs().get(0)).message())
        .isEqualTo("ZeroDivisionError: division by zero");
    assertThat(cells.get(5).run()).isNull();
  }

  @Test
  void aNotebookComesBackTheSameButForWhatWasEdited() throws IOException {
    JsonNode expected = Json.MAPPER.readTree(SAMPLE);
    Note note = read(Files.readAllBytes(SAMPLE));
    note = new Edit.SetText(new ParagraphId("query"), "%jdbc\nselect 2").applyTo(note).next();
    ((ObjectNode) expected.at("/cells/5")).putArray("source").add("%%sql\n").add("select 2");

    JsonNode exported = export(note);

    ((ObjectNode) exported.path("metadata")).remove("aloft");
    assertThat(exported).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "python | %%bash~ls | %sh~ls",
        "python | %%sql select 1~from t | %jdbc~select 1~from t",
        "python | %%time~x | %python~%%time~x",
        "python | %%R -i df~x | %python~%%R -i df~x",
        "python | import pyspark | %spark.pyspark~import pyspark",
        "pysparkkernel | %%sql -r 2~select 1 | %spark.sql~-- %%sql -r 2~select 1",
        "scala | val x = 1 | %spark~val x = 1",
        "scala | %sql~select 1 | %spark.sql~select 1",
        "R | x <- 1 | %r~x <- 1",
        "R | library(SparkR) | %spark.r~library(SparkR)",
        "C++17 | int x; | %jupyter(kernel=c++17)~int x;",
        "rust | %%sql~x | %jupyter(kernel=rust)~%%sql~x",
        "a), b=c | x | %jupyter(kernel=a___b_c)~x"
      })
  void theKernelAndTheMagicChooseTheInterpreter(String kernel, String source, String text) {
    assertThat(ofOneCell(kernel, source.replace('~', '\n')).paragraphs().get(0).text())
        .isEqualTo(text.replace('~', '\n'));
  }

  @Test
  void aNotebookOfAnotherLanguageGetsItsKernelByName() {
    Note note =
        read(
            """
            {'nbformat': 4, 'cells': [{'cell_type': 'code', 'source': 'x = 1'}],
             'metadata': {'kernelspec': {'name': 'julia-1.10', 'language': 'julia'}}}
            """);
    assertThat(note.interpreters().defaultSetting()).isEqualTo("jupyter");
    assertThat(note.paragraphs().get(0).text()).isEqualTo("%jupyter(kernel=julia-1.10)\nx = 1");
  }

  @ParameterizedTest
  @CsvSource({"%r.ir, ir", "%spark.r, ir", "%jupyter(kernel=julia-1.10), julia-1.10"})
  void anExportNamesTheKernelThatMostParagraphsUse(String prefix, String kernel) {
    Note note =
        read(
            "{'paragraphs': [{'text': '%s a'}, {'text': '%1$s b'}, {'text': '%%python c'}]}"
                .formatted(prefix));
    JsonNode exported = export(note);
    assertThat(exported.at("/metadata/kernelspec/name").asString()).isEqualTo(kernel);
    assertThat(exported.path("cells").valueStream().map(cell -> Ipynb.text(cell.path("source"))))
        .containsExactly("a", "b", "%%python\nc");
  }

  @Test
  void anExportHasJupytersMagicsInPlaceOfPrefixes() {
    Note note =
        read(
            """
            {'paragraphs': [{'text': '%md # A'}, {'text': '%pyspark\\nx'}, {'text': '%sh ls'},
              {'text': '%spark.sql(limit=3)\\nselect 1', 'results': {'msg': [
                {'type': 'TABLE', 'data': 'a\\n<b>\\n'}]}}]}
            """);
    JsonNode cells = export(note).path("cells");
    assertThat(cells.valueStream().map(cell -> Ipynb.text(cell.path("source"))))
        .containsExactly("# A", "x", "%%bash\nls", "%%sql\nselect 1");
    assertThat(cells.at("/0/cell_type").asString()).isEqualTo("markdown");
    assertThat(Ipynb.text(cells.at("/3/outputs/0/data/text~1html"))).contains("<td>&lt;b&gt;</td>");
  }

  @Test
  void pythonsBareNaNIsTaken() {
    Note note = read("{'cells': [], 'metadata': {'widgets': [NaN, -Infinity]}}");
    assertThat(export(note).at("/metadata/widgets")).hasToString("[\"NaN\",\"-Infinity\"]");
  }

  @Test
  void version3IsRead() {
    Note note =
        read(
            """
            {'nbformat': 3, 'worksheets': [{'cells': [
              {'cell_type': 'heading', 'level': 2, 'source': ['Old']},
              {'cell_type': 'code', 'input': ['1'], 'prompt_number': 1, 'outputs': [
                {'output_type': 'pyout', 'text': ['1']}, {'output_type': 'display_data', 'png': 'AA'},
                {'output_type': 'pyerr', 'ename': 'E', 'evalue': 'v', 'traceback': ['t']}]}]}]}
            """);
    assertThat(note.paragraphs())
        .extracting(Paragraph::text)
        .containsExactly("%md\n## Old", "%python\n1");
    assertThat(note.paragraphs().get(1).outputs())
        .containsExactly(
            new Output.Text("1"), new Output.Image("AA"), new Output.Failure("E: v", "t", null));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "{'nbformat': 5, 'cells': []} | nbformat 5",
        "{'nbformat': 3} | no list of",
        "{'cells': {}} | no list of",
        "{'cells': [7]} | Cell 1 has no"
      })
  void whatIsNoNotebookIsRefusedWithTheCause(String file, String cause) {
    assertThatThrownBy(() -> read(file)).hasMessageContaining(cause);
  }

  @Test
  void publicNotesComeBackTheSame() throws IOException {
    for (Path file : PublicNotes.files()) {
      Note note = read(Files.readAllBytes(file));
      Note back = read(TestNotes.bytes(Ipynb.toFile(note)));
      assertThat(shown(back)).as(file.toString()).isEqualTo(shown(note));
    }
  }

  /** Jupyter keeps no output of a Markdown cell, so that is drawn anew. */
  private static JsonNode shown(Note note) {
    JsonNode json = Json.MAPPER.<ObjectNode>valueToTree(note).without("id");
    json.path("paragraphs")
        .valueStream()
        .filter(paragraph -> Kernel.isMarkdown(Json.text(paragraph, "text")))
        .forEach(paragraph -> ((ObjectNode) paragraph).remove("outputs"));
    return json;
  }

  @Provide
  Arbitrary<String> texts() {
    return Arbitraries.of(
            "%",
            "%%",
            "sql",
            "md",
            "sh",
            "python",
            "spark",
            "pyspark",
            ".",
            "(a=1)",
            "\n",
            " ",
            "select 1",
            "-o",
            "é")
        .list()
        .ofMaxSize(8)
        .map(parts -> String.join("", parts));
  }

  @Property(seed = "1", tries = 1000)
  void anyTextComesBack(@ForAll("texts") String text) {
    Paragraph paragraph = Paragraph.of(new ParagraphId("no id for Jupyter"), text, Display.DEFAULT);
    Note note = Note.of(NoteId.random(), PATH, Interpreters.DEFAULT, List.of(paragraph));
    assertThat(read(TestNotes.bytes(Ipynb.toFile(note))).paragraph(paragraph.id()).text())
        .isEqualTo(text);
  }

  @Property(seed = "1", tries = 1000)
  void anySourceComesBack(@ForAll("texts") String source) {
    assertThat(Ipynb.text(export(ofOneCell("python", source)).at("/cells/0/source")))
        .isEqualTo(source);
  }
}
