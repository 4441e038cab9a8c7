package aloft.server.execution.run;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.notes.model.AppendLateOutput;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Interpreters;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.NotePath;
import aloft.server.notes.model.Operation;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.Paragraph;
import aloft.server.notes.model.ParagraphId;
import aloft.server.notes.model.RunId;
import aloft.server.notes.model.RunState.Status;
import aloft.server.notes.model.RunUpdates;
import aloft.server.notes.model.Trace;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.WithServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Output of work that goes on after its run has ended. */
class LateOutputTest extends WithServer {
  private String setting;
  private Path signal;
  private Path done;

  @BeforeEach
  void prepare() {
    setting = api.addSetting(Map.of("perNote", "shared"), Map.of());
    signal = folder.resolve(setting + "-signal");
    done = folder.resolve(setting + "-done");
  }

  private TestNote leaving(String lines) {
    TestNote note =
        api.noteFor(setting, "print own\nlater %s | %s | touch %s".formatted(signal, lines, done));
    note.run(0);
    return note;
  }

  /** Another note's run lets the thread go, and lasts until it is done. */
  private String runBeside() {
    return api.noteFor(setting, "").run("touch %s\nuntil %s\nprint other".formatted(signal, done));
  }

  @Test
  void itGoesToItsOwnParagraphAndNotToTheRunThatIsActive() {
    TestNote note = leaving("print late | row cell | print last");

    assertThat(runBeside()).isEqualTo("other\n");

    assertThat(note.output(0)).isEqualTo("own\nlate\na\ncell\nlast\n");
    assertThat(note.all("status")).containsExactly("FINISHED");
  }

  @Test
  void onceTheParagraphHasRunAgainItGoesToTheLog() {
    TestNote note = leaving("print late");
    note.run("print again");

    runBeside();

    assertThat(note.output(0)).isEqualTo("again\n");
    String workerId = api.workersOf(setting).get(0).path("id").asString();
    assertThat(folder.resolve("data/logs/workers/%s-%s.log".formatted(setting, workerId)))
        .content()
        .contains("late\n");
  }

  @Test
  void itWaitsOutARestartAndIsSaved() throws Throwable {
    TestNote note = leaving("print late");
    // By the end of another run, the worker has heard that the first one's end is stored.
    api.noteFor(setting, "").run("print other");

    restartServerKeepingWorkers(
        () -> {
          Files.createFile(signal);
          eventually().until(() -> Files.exists(done));
        });

    eventually().until(() -> note.as(api).output(0).equals("own\nlate\n"));
    restartServer();
    assertThat(note.as(api).output(0)).isEqualTo("own\nlate\n");
  }

  @Test
  void ofAFloodTheStartAndTheEndAreKept() {
    TestNote note = leaving("flood 1000000");

    runBeside();

    assertThat(note.output(0))
        .startsWith("own\n")
        .endsWith("línea 😀 1000000\n")
        .contains("omitted")
        .hasSizeLessThan(1_000_000);
  }

  @Test
  void anIsolatedRunKeepsWhatCameBeforeItsEnd() {
    TestNote note =
        api.noteFor(
            setting,
            "later %s | print late | touch %s".formatted(signal, done),
            "touch %s\nuntil %s".formatted(signal, done));

    api.call("POST", note.jobPath() + "?isolated=true&blocking=true").body();

    assertThat(note.output(0) + "|" + note.output(1)).isEqualTo("late\n|");
  }

  @Test
  void aWorkerCannotWriteToAParagraphThatRanElsewhereOrAtAnotherTime() {
    ParagraphId id = ParagraphId.random();
    RunUpdates run = new RunUpdates(id, RunId.random());
    Trace trace =
        new Trace(
            1,
            1,
            1,
            "",
            new Trace.Place("spark", "spark", "", "its worker", ""),
            true,
            true,
            Set.of(),
            Set.of(),
            Set.of(),
            Map.of(),
            Map.of(),
            Trace.Included.NONE);
    Note note =
        Note.of(
            NoteId.random(),
            new NotePath("/a"),
            Interpreters.of("spark"),
            List.of(Paragraph.of(id, "", Display.DEFAULT)));
    for (Operation step :
        List.of(run.started(5), run.traced(trace), run.ended(Status.FINISHED, 6))) {
      note = step.applyTo(note).next();
    }
    Output text = new Output.Text("late");

    assertThat(new AppendLateOutput(id, "another worker", 5, text).applyTo(note).changes())
        .isEmpty();
    assertThat(new AppendLateOutput(id, "its worker", 4, text).applyTo(note).changes()).isEmpty();
    assertThat(
            new AppendLateOutput(id, "its worker", 5, text)
                .applyTo(note)
                .next()
                .paragraph(id)
                .outputs())
        .containsExactly(text);
  }
}
