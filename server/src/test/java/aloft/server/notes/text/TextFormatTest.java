package aloft.server.notes.text;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import aloft.server.notes.format.NoteJson;
import aloft.server.notes.format.TimingJson;
import aloft.server.notes.model.AllAnswers;
import aloft.server.notes.model.Answer;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.Timing;
import aloft.server.notes.model.View;
import aloft.server.platform.Json;
import aloft.server.testing.Jumble;
import aloft.server.testing.PublicNotes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class TextFormatTest {
  private static final NoteId ID = new NoteId("2NOTE1111");
  private static final NotePath PATH = new NotePath("/n");

  private static final String BY_HAND =
      """
      ---
      title: Sales   # another tool's
      aloft: 1
      forms: {code: 007}
      ---
      # Sales
        ~~~{python}
        %matplotlib inline
        x = 1
        ~~~


      <!-- aloft width=6 -->
      ```SQL title='By region' linenums="1" chart=bar x=region y=amount form.day=1
      select 1
      ```

      Call it like this:

      ```python example
      run()
      ```

      - a list

        ```python
        not_run()
        ```

      ```json
      {}
      ```

      ```scala
      val y = 2
      ```""";

  private static Note read(String text) {
    return TextReader.read(new TextDocument(text), ID, PATH);
  }

  private static Note noteOf(String setting, String... texts) {
    List<Paragraph> paragraphs = new ArrayList<>();
    for (String text : texts) {
      paragraphs.add(Paragraph.of(new ParagraphId("p" + paragraphs.size()), text, Display.DEFAULT));
    }
    return Note.of(ID, PATH, Interpreters.of(setting), paragraphs);
  }

  private static List<String> texts(Note note) {
    return note.paragraphs().stream().map(Paragraph::text).toList();
  }

  private static List<String> ids(Note note) {
    return note.paragraphs().stream().map(each -> each.id().value()).toList();
  }

  private static Note replaced(Note note, int index, String from, String to) {
    Paragraph paragraph = note.paragraphs().get(index);
    return new Edit.SetText(paragraph.id(), paragraph.text().replace(from, to))
        .applyTo(note)
        .next();
  }

  @Test
  void proseIsProseAndCodeIsFenced() {
    Note note =
        noteOf(
            "spark",
            "%md\n# Title",
            "%md\n```sql\nselect\n```",
            "val x = 1",
            "%sql\nselect 1",
            "%jdbc(db)\nselect 2",
            "%python\ns = '''\n```\n'''",
            "%sql\n");
    Paragraph sql = note.paragraphs().get(3);
    Display half = new Display("By region", true, false, false, 6, true, 9);
    note = new Edit.SetDisplay(sql.id(), Display.DEFAULT, half).applyTo(note).next();

    assertThat(TextWriter.update(TextDocument.EMPTY, note))
        .isEqualTo(
            """
            ---
            aloft: 1
            id: 2NOTE1111
            interpreter: spark
            ---

            # Title

            <!-- aloft -->
            ```sql example
            select
            ```

            ```scala id=p2
            val x = 1
            ```

            ```sql title="By region" width=6 id=p3
            select 1
            ```

            ```sql id=p4
            %jdbc(db)
            select 2
            ```

            ````python id=p5
            s = '''
            ```
            '''
            ````
            """);
  }

  @Test
  void aFileThatWasWrittenByHandOpens() {
    Note note = read(BY_HAND);

    assertThat(texts(note))
        .containsExactly(
            "%md\n# Sales",
            "%python\n%matplotlib inline\nx = 1",
            "%sql\nselect 1",
            "%md\nCall it like this:\n\n```python\nrun()\n```\n\n- a list\n\n  ```python\n  not_run()\n  ```\n\n```json\n{}\n```",
            "val y = 2");
    Paragraph sql = note.paragraphs().get(2);
    assertThat(sql.display()).isEqualTo(new Display("By region", true, false, false, 6, true, 9));
    assertThat(sql.views().get(0).values())
        .containsExactly(new View.Measure(new View.Field("amount", 0), View.Aggregate.SUM));
    assertThat(sql.forms().answers()).containsEntry("day", new Answer(List.of("1"), true));
    assertThat(note.forms().answers()).containsEntry("code", new Answer(List.of("007"), true));
    assertThat(note.paragraphs().get(0).outputs().toString()).contains("<h1>Sales</h1>");
    assertThat(ids(note)).doesNotHaveDuplicates().isEqualTo(ids(read(BY_HAND)));
  }

  @Test
  void anEditChangesOnlyItsOwnLineHoweverTheFileIsSpelled() {
    for (String file : List.of(BY_HAND, "\uFEFF" + BY_HAND.replace("\n", "\r\n") + "\r\n")) {
      TextDocument document = new TextDocument(file);
      Note note = read(file);
      assertThat(TextWriter.update(document, note)).isEqualTo(file);
      List<String> words = List.of("# Sales", "x = 1", "select 1", "like this", "y = 2");
      for (int index = 0; index < words.size(); index++) {
        String word = words.get(index);
        assertThat(TextWriter.update(document, replaced(note, index, word, word + "0")))
            .isEqualTo(file.replace(word, word + "0"));
      }
      Note moved =
          new Edit.SetInterpreters(note.interpreters(), new Interpreters("spark", Map.of("a", "b")))
              .applyTo(note)
              .next();
      assertThat(TextWriter.update(document, moved).replace("\r", ""))
          .contains(
              "title: Sales   # another tool's\naloft: 1\nforms: {code: 007}\naliases:\n  a: b\n---\n# Sales\n  ~~~");
    }
  }

  @Test
  void blocksWithoutIdsFindTheirParagraphsAfterAnEdit() {
    Note known =
        noteOf("python", "load(a, b, c)", "df.show()", "clean(df, x, y)", "df.show()", "plot(df)");
    String edited =
        Stream.of(
                "setup()",
                "clean(df, x, y, z)",
                "df.show()",
                "draw(it)",
                "load(a, b, c)",
                "df.show()")
            .map(code -> "```python\n" + code + "\n```\n")
            .collect(joining("", "---\ninterpreter: python\n---\n", ""));

    List<String> ids = ids(TextReader.merge(new TextDocument(edited), known, false));

    assertThat(ids.get(0)).doesNotMatch("p\\d");
    assertThat(ids.subList(1, 6)).containsExactly("p2", "p3", "p4", "p0", "p1");
  }

  @Test
  void aScheduleIsInTheFrontMatter() {
    Map<String, JsonNode> params = TimingJson.readParams(Json.MAPPER.readTree("{\"n\": \"007\"}"));
    Timing timing = new Timing("0 0 6 * * ?", "UTC", 0, "", params, 2, 0);
    Note note = TimingJson.write(timing).applyTo(noteOf("spark")).next();

    assertThat(TimingJson.read(read(TextWriter.export(note)))).contains(timing);
  }

  @Test
  void aCopiedBlockLeavesItsIdToTheOriginal() {
    String file = "```python id=p0\nchanged\n```\n```python id=p0\nfirst\n```";
    Note note = TextReader.merge(new TextDocument(file), noteOf("spark", "%python\nfirst"), false);
    assertThat(ids(note)).doesNotHaveDuplicates().endsWith("p0");
  }

  @Test
  void codeThatIsMarkedNotToRunDoesNot() {
    for (String start :
        List.of(
            "sh example title=x",
            "sh\tExample",
            "{python}\n#| eval: false",
            "{r, eval=FALSE}",
            "sh {Disabled}")) {
      Paragraph paragraph = read("```" + start + "\nrm x\n```").paragraphs().get(0);
      assertThat(Prose.isMarkdown(paragraph.text()) || !paragraph.display().enabled())
          .as(start)
          .isTrue();
    }
    assertThat(texts(read("```{r setup, echo=F}\nx\n```\n```sh title=\"an example x\"\ny\n```")))
        .containsExactly("%r\nx", "%sh\ny");
  }

  @Test
  void faultsAreNamed() {
    assertThatThrownBy(() -> read("---\naloft: 2\n---\n")).hasMessageContaining("newer Aloft");
    assertThatThrownBy(() -> read("---\naloft: 1\n# Title")).hasMessageContaining("has no end");
    assertThatThrownBy(() -> read("---\naloft: [1\n---\n")).hasMessageContaining("not valid YAML");
    assertThatThrownBy(() -> read("---\naloft: 1\n---\n\n```sql chart=donut\n```"))
        .hasMessageStartingWith("Line 5: chart=donut has to be one of: table, bar");
    assertThatThrownBy(() -> TextDocument.read(new ByteArrayInputStream(new byte[] {-23, 'a'})))
        .hasMessageContaining("not in UTF-8");
  }

  @Provide
  Arbitrary<Note> notes() {
    Arbitrary<String> words =
        Jumble.of(
            "`", "--", "-->", "=", "@1", "sum(", ")", ":", ",", "example", "id=", "\u2028", "007",
            "true", "#", "- ");
    Arbitrary<String> code =
        Jumble.of(
            "```",
            "````",
            "~~~",
            "```python",
            "```sql example",
            "\n",
            "\n",
            "\n\n",
            "    ",
            "<!-- aloft -->",
            "<!--",
            "<pre>",
            "---",
            "> ",
            "- ",
            "%sql",
            "%time",
            "%md",
            "text",
            " id=1");
    Arbitrary<String> prefixes =
        Arbitraries.of(
            "",
            "%md\n",
            "%md\n",
            "%md ",
            "\n%md(a=b)\n",
            "%python\n",
            "%sql \n",
            "%sql\n",
            "%other\n",
            "%spark\n");
    Arbitrary<Paragraph> paragraphs =
        Combinators.combine(prefixes, code, words, Arbitraries.longs())
            .as((prefix, text, word, seed) -> paragraph(prefix + text, word, new Random(seed)));
    return Combinators.combine(
            paragraphs.list().ofMaxSize(5).uniqueElements(Paragraph::id),
            Arbitraries.of("spark", "python", "md", "my: db"),
            words)
        .as(
            (list, setting, word) ->
                AllAnswers.replace(
                    Note.of(ID, PATH, Interpreters.of(setting), list),
                    forms ->
                        word.length() % 2 == 0
                            ? Map.of()
                            : Map.of(
                                word,
                                new Answer(Collections.nCopies(word.length() % 3, word), true))));
  }

  private static Paragraph paragraph(String text, String word, Random random) {
    ParagraphId id = new ParagraphId("p" + random.nextInt(1000));
    if (random.nextBoolean()) {
      return Paragraph.of(id, text, Display.DEFAULT.withCodeHidden(text.startsWith("%md")));
    }
    Display display =
        new Display(
            word,
            random.nextBoolean(),
            random.nextBoolean(),
            random.nextBoolean(),
            random.nextInt(13),
            random.nextBoolean(),
            random.nextInt(12));
    View.Field field = new View.Field(word, random.nextInt(2));
    View plain = ChartAttributes.PLAIN;
    View view =
        new View(
            random.nextBoolean() ? View.Mode.SCATTER : View.Mode.HEAT_MAP,
            List.of(field, field),
            List.of(field),
            List.of(new View.Measure(field, View.Aggregate.AVG)),
            plain.scatter(),
            plain.binning(),
            new View.Style(true, View.Layers.EXPAND, false, true, false, View.Labels.ROTATE, 90),
            new View.Ranking(View.Sort.LARGEST, 5),
            List.of(
                new View.NumberFormat(word, random.nextBoolean(), random.nextBoolean() ? 2 : null)),
            400);
    return Paragraph.of(id, text, display).showing(List.of(), Map.of(random.nextInt(3), view));
  }

  @Property(tries = 1500, seed = "24")
  void anyNoteGoesToTextAndBack(@ForAll("notes") Note note) {
    Note again = read(TextWriter.export(note));

    assertThat(again.interpreters()).isEqualTo(note.interpreters());
    assertThat(again.forms()).isEqualTo(note.forms());
    assertThat(again.paragraphs().stream().map(TextFormatTest::written))
        .containsExactlyElementsOf(
            note.paragraphs().stream().map(TextFormatTest::written).toList());
  }

  private static List<Object> written(Paragraph paragraph) {
    return List.of(paragraph.text(), paragraph.display(), paragraph.views(), paragraph.forms());
  }

  @Property(tries = 1000, seed = "25")
  void anyFileCanBeUpdatedToAnyNote(@ForAll("notes") Note first, @ForAll("notes") Note second) {
    List<Paragraph> mixed = new ArrayList<>(second.paragraphs());
    first.paragraphs().stream().skip(1).filter(each -> !second.has(each.id())).forEach(mixed::add);
    Note note = second.withParagraphs(mixed);

    TextDocument file =
        new TextDocument(TextWriter.update(new TextDocument(TextWriter.export(first)), note));

    Note again = TextReader.merge(file, note, true);
    assertThat(ids(again)).isEqualTo(ids(note));
    assertThat(again.paragraphs().stream().map(TextFormatTest::written))
        .containsExactlyElementsOf(
            note.paragraphs().stream().map(TextFormatTest::written).toList());
    assertThat(TextWriter.update(file, again)).isEqualTo(file.source);
  }

  @Test
  void thePublicNotesGoToTextAndBack() throws IOException {
    for (Path file : PublicNotes.files()) {
      Note note = NoteJson.read(ID, PATH, Json.parseFile(Files.readAllBytes(file), "The file"));
      Note again = NoteJson.copy(read(TextWriter.export(note)), PATH);

      assertThat(texts(again)).as("%s", file).isEqualTo(texts(note));
      assertThat(again.opensAsReport()).isEqualTo(note.opensAsReport());
      assertThat(TimingJson.read(again)).isEqualTo(TimingJson.read(note));
      for (int index = 0; index < note.paragraphs().size(); index++) {
        Paragraph before = note.paragraphs().get(index);
        Paragraph after = again.paragraphs().get(index);
        assertThat(after.display()).isEqualTo(before.display());
        assertThat(after.forms().answers()).isEqualTo(before.forms().answers());
        before.views().forEach((output, view) -> assertSameChart(view, after.views().get(output)));
      }
    }
  }

  private static void assertSameChart(View before, View after) {
    if (before.mode() != View.Mode.TABLE) {
      assertThat(after.withScatter(before.scatter())).isEqualTo(before);
    }
    if (before.mode() == View.Mode.SCATTER) {
      assertThat(after.scatter()).isEqualTo(before.scatter());
    }
  }
}
