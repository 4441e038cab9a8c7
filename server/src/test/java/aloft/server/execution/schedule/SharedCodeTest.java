package aloft.server.execution.schedule;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Schedules of notes that include or call others. */
class SharedCodeTest extends WithSchedules {
  private Api colleague;

  @BeforeAll
  void addColleague() {
    colleague = api.addUser("cole");
  }

  private TestNote shared(String path, String... texts) {
    TestNote note = api.addNote(path, "script", texts);
    note.share("writers", "cole");
    return note;
  }

  @Test
  void onlySomeoneElsesEditOfAnIncludedNotePauses() {
    TestNote inner = shared("/one/inner", "print 1");
    shared("/one/lib", "%run ./inner");
    TestNote unused = shared("/one/unused", "print 1");
    TestNote note = hourly(api.addNote("/one/main", "script", "%run ./lib"));
    inner.write(0, "print 2");
    unused.as(colleague).write(0, "print 2");
    assertThat(state(note)).isEqualTo("ON ");
    inner.as(colleague).write(0, "print 3");
    assertThat(state(note)).startsWith("HELD cole changed ./inner");
    api.call("POST", path(note) + "/resume").body();
    api.call("POST", path(note) + "/runs").body();
    awaitHistory(note, "FINISHED");
  }

  @Test
  void aCallIsWatchedWhetherItsPathIsWrittenOutOrNot() {
    TestNote job = shared("/two/job", "print 1");
    TestNote written = hourly(api.addNote("/two/written", "script", "print z.call('./job', {})"));
    TestNote computed = hourly(api.addNote("/two/computed", "script", "call ./job"));
    api.call("POST", path(computed) + "/runs").body();
    awaitHistory(computed, "FINISHED");
    job.as(colleague).write(0, "print 2");
    assertThat(List.of(state(written), state(computed)))
        .allMatch(each -> each.startsWith("HELD cole changed ./job"));
  }

  @Test
  void someoneElsesNoteAtThePathPauses() {
    TestNote note = hourly(api.addNote("/three/main", "script", "%run ./lib"));
    colleague.addNote("/three/lib", "script", "print planted");
    eventually()
        .until(
            () ->
                state(note)
                    .startsWith("HELD ./lib, which the note includes or calls, is another note"));
  }

  @Test
  void aRunThatIsUnderWayDoesNotTakeUpTheEdit() throws IOException {
    Path gate = folder.resolve("gate");
    TestNote library = shared("/four/lib", "print 1");
    TestNote note = hourly(api.addNote("/four/main", "script", "until " + gate, "%run ./lib"));
    api.call("POST", path(note) + "/runs").body();
    library.as(colleague).write(0, "print planted");
    Files.writeString(gate, "");
    assertThat(awaitHistory(note, "FAILED").toString()).contains("Someone else has changed a note");
  }
}
