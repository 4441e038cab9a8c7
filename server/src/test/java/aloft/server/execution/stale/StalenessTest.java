package aloft.server.execution.stale;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.execution.stale.Plan.Goal;
import aloft.server.notes.model.Display;
import aloft.server.notes.model.Edit;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.Revert;
import aloft.server.platform.Json;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.node.ObjectNode;

/** Short histories. A mark starts with its paragraph's index, and its words count from one. */
class StalenessTest {
  private static ToyNote chain() {
    return new ToyNote("x = 1", "y = x", "y", "7").runAll();
  }

  private static Edit.SetDisplay display(ToyNote toy, int index, String key, Object value) {
    ObjectNode whole = Json.MAPPER.valueToTree(Display.DEFAULT);
    Display display = Json.MAPPER.readValue(whole.putPOJO(key, value).toString(), Display.class);
    return new Edit.SetDisplay(toy.id(index), Display.DEFAULT, display);
  }

  private static void clears(ToyNote toy) {
    assertThat(toy.runStale()).isTrue();
    assertThat(toy.marks()).isEmpty();
  }

  @Test
  void anEditMarksAllThatDependsOnItUntilItIsTypedBack() {
    ToyNote toy = chain();
    toy.apply(display(toy, 0, "title", "Load")).write(0, "x = 2");
    assertThat(toy.marks())
        .containsExactly(
            "0: Edited since it ran",
            "1: Uses `x` from “Load”, which has been edited",
            "2: Uses `y` from paragraph 2, which is stale");
    assertThat(toy.steps()).containsExactly("0 stale", "1 stale", "2 stale");
    assertThat(toy.write(0, "x = 1\n").marks()).isEmpty();
  }

  @Test
  void aRunAgainMarksItsUsersOneStepAtATime() {
    ToyNote toy = chain().run(0);
    assertThat(toy.marks()).startsWith("1: Uses `x`, which paragraph 1 defined again").hasSize(2);
    assertThat(toy.run(2).marks()).hasSize(2);
    assertThat(toy.run(1).marks()).containsExactly("2: Uses `y`, which paragraph 2 defined again");
    assertThat(toy.run(2).restartServer().marks()).isEmpty();
  }

  @Test
  void aSourceMayBeDeletedRewrittenOrFail() {
    ToyNote deleted = chain().delete(1).restartServer();
    assertThat(deleted.marks()).containsExactly("1: Uses `y` from a paragraph that was deleted");
    clears(deleted);

    ToyNote rewritten = chain().write(1, "z = x").run(1);
    assertThat(rewritten.marks())
        .containsExactly("2: Uses `y`, which paragraph 2 no longer defines");
    clears(rewritten);

    ToyNote failed = chain().write(1, "y = fail").run(1, 2);
    assertThat(failed.marks())
        .containsExactly("2: Uses `y` from paragraph 2, whose last run did not finish");
    assertThat(failed.steps()).containsExactly("1 provides y", "2 stale");
    assertThat(failed.runStale()).isFalse();
    clears(failed.write(1, "y = x"));
  }

  @Test
  void aNoteThatRefinesANameIsCleanHoweverItIsRunFromTheTop() {
    String[] texts = {"df = 1", "df", "df = df + 2", "df", "df = df + 3"};
    assertThat(new ToyNote(texts).runAll().runAll().marks()).isEmpty();
    assertThat(new ToyNote(texts).run(0, 1, 2, 3, 4).marks()).isEmpty();
    assertThat(new ToyNote("x = 1", "x", "x = 2", "x").runAll().marks()).isEmpty();
  }

  @Test
  void aParagraphInTheMiddleGetsItsOwnValueAndTheLastOneIsPutBack() {
    ToyNote toy = new ToyNote("df = 1", "df", "df = df + 2", "df").runAll().write(1, "df + 5");
    assertThat(toy.steps()).containsExactly("0 restores df", "1 stale", "2 puts_back df");
    clears(toy);
    assertThat(toy.run(3).marks()).isEmpty();
  }

  @Test
  void runsOutOfOrderAreMarkedQuietly() {
    ToyNote twice = new ToyNote("x = 1", "x = x + 1").runAll().run(1);
    assertThat(twice.marks())
        .containsExactly(
            "1~ Ran on the `x` that its own earlier run left, and not that of paragraph 1");
    clears(twice);

    ToyNote below = new ToyNote("x = 1", "x", "x = 2").run(0, 1, 2);
    assertThat(below.marks()).containsExactly("1~ Uses `x`, which paragraph 3 defined again");
    assertThat(below.run(1).marks())
        .containsExactly(
            "1~ Did not get `x` from paragraph 1, as it would in a run of the whole note");
    clears(below);
  }

  @Test
  void aDefinitionBelowItsUserRunsFirstAndACircleEnds() {
    ToyNote toy = new ToyNote("helper", "helper = 1").run(1, 0).write(1, "helper = 2");
    assertThat(toy.steps()).containsExactly("1 stale", "0 stale");
    clears(toy);

    ToyNote circle = new ToyNote("a = 1", "b = a").runAll().write(0, "a = b").run(0, 1);
    assertThat(circle.marks()).startsWith("0: Uses `b`, which paragraph 2 defined again");
    clears(circle);
  }

  @Test
  void aRestartMarksNothingButWhatIsLostRunsFirst() {
    ToyNote toy = new ToyNote("x = 1", "y = x", "y", "x", "w = 3").runAll().restartInterpreter();
    assertThat(toy.marks()).isEmpty();
    assertThat(toy.steps()).isEmpty();
    assertThat(toy.write(2, "y + 1").steps())
        .containsExactly("0 restores x", "1 restores y", "2 stale");
    clears(toy);
    assertThat(toy.insert(5, "1").run(5).write(5, "w").steps())
        .containsExactly("4 restores w", "5 stale");
  }

  @Test
  void aServerRestartKeepsWhatTheWorkersHold() {
    assertThat(chain().restartServer().write(2, "y + 1").steps()).containsExactly("2 stale");
  }

  @Test
  void aTableIsNeverWrittenJustToBeRead() {
    ToyNote toy =
        new ToyNote("table:t = 1", "table:t", "table:t = table:t + 1", "table:t").runAll();
    assertThat(toy.marks()).isEmpty();
    assertThat(toy.restartInterpreter().write(1, "table:t + 1").steps()).containsExactly("1 stale");
    clears(toy);
    assertThat(toy.run(2).marks())
        .containsExactly(
            "1: Uses `t`, which paragraph 3 wrote to", "3: Uses `t`, which paragraph 3 wrote to");
    clears(toy);
  }

  @Test
  void anInsertDoesNotMarkTheOneAboveIt() {
    String insert = "table:t = table:t + 1";
    assertThat(new ToyNote("table:t = 1", insert, insert).run(0, 1, 2).marks()).isEmpty();
  }

  @Test
  void anImportCountsOnlyOnceNoParagraphHasIt() {
    ToyNote toy = new ToyNote("toy:import a = 1", "toy:import a = 1", "toy:import a").runAll();
    assertThat(toy.write(0, "toy:import a = 1; toy:import b = 1").run(0, 1).marks()).isEmpty();
    assertThat(toy.restartInterpreter().steps(Goal.NEEDS, 2))
        .containsExactly("0 restores import a", "2 asked");
    assertThat(toy.delete(1).marks()).isEmpty();
    assertThat(toy.delete(0).marks())
        .containsExactly("0: Uses `import a` from a paragraph that was deleted");
  }

  @Test
  void aFormMarksThoseThatReadItUntilItHasItsValueAgain() {
    ToyNote toy =
        new ToyNote("x = $city", "x", "$year").runAll().answer("city", "Oslo").restartServer();
    assertThat(toy.marks()).startsWith("0: The form `city` has changed").hasSize(2);
    assertThat(toy.answer("city", "usual").marks()).isEmpty();
    clears(toy.answer("city", "Oslo"));
  }

  @Test
  void languagesSettingsAndUsersHaveNamesOfTheirOwn() {
    assertThat(new ToyNote("scala:x = 1", "scala:x", "python:x = 2").run(0, 1, 2).marks())
        .isEmpty();

    ToyNote settings =
        new ToyNote("x = 1; pool:p = 1", "x = 2; pool:p = 2", "x", "pool:p").run(0, 2, 3);
    settings.setting = "other";
    assertThat(settings.run(1).marks())
        .containsExactly("3: Uses `p`, which paragraph 2 defined again");

    ToyNote users = new ToyNote("x = 1", "x = 2", "x");
    users.user = "ann";
    users.run(0, 2).user = "bob";
    assertThat(users.run(0, 1).marks()).isEmpty();
    assertThat(users.write(0, "x = 3").run(0).marks()).hasSize(1);
  }

  @Test
  void aDisabledParagraphIsNeitherMarkedNorRun() {
    ToyNote toy = chain();
    toy.apply(display(toy, 1, "enabled", false)).write(0, "x = 2").write(2, "y + 1");
    assertThat(toy.steps()).containsExactly("0 stale", "2 stale");
    clears(toy);
  }

  @Test
  void clearingOutputsChangesNothingForOthers() {
    ToyNote toy = chain();
    assertThat(toy.apply(new Edit.ClearOutputs(toy.id(0))).restartServer().marks()).isEmpty();
    assertThat(toy.write(0, "x = 2").steps()).containsExactly("0 provides x", "1 stale", "2 stale");
  }

  @Test
  void oneParagraphRunsWithWhatItNeedsOrWithWhatDependsOnIt() {
    assertThat(chain().steps(Goal.NEEDS, 1)).containsExactly("1 asked");
    assertThat(chain().write(0, "x = 2").steps(Goal.NEEDS, 1))
        .containsExactly("0 provides x", "1 asked");
    assertThat(chain().steps(Goal.DEPENDENTS, 0))
        .containsExactly("0 asked", "1 depends x", "2 depends y");
  }

  @Test
  void manyNamesMakeOneReason() {
    assertThat(
            new ToyNote("a = 1; b = 1; c = 1; d = 1", "a + b + c + d", "a + b")
                .runAll()
                .run(0)
                .marks())
        .containsExactly(
            "1: Uses `a`, `b`, `c` and 1 more, which paragraph 1 defined again",
            "2: Uses `a` and `b`, which paragraph 1 defined again");
  }

  @Test
  void onlyTheKeystrokeThatMakesADifferenceLooksAtTheWholeNote() {
    ToyNote toy =
        new ToyNote(
            IntStream.range(0, 500)
                .mapToObj(n -> "v%d = %s".formatted(n, n == 0 ? "1" : "v" + (n - 1)))
                .toArray(String[]::new));
    StaleMarker marker = new StaleMarker((any, paragraph) -> false);
    marker.redo(toy.runAll().note);
    assertThat(marker.typed(toy.write(0, "v0 = 12").note, Set.of(toy.id(0)))).isTrue();
    assertThat(marker.marks()).hasSize(500);
    assertThat(marker.typed(toy.write(0, "v0 = 123").note, Set.of(toy.id(0)))).isFalse();
    assertThat(marker.typed(toy.write(0, "v0 = 1").note, Set.of(toy.id(0)))).isTrue();
    assertThat(marker.marks()).isEmpty();
  }

  @Test
  void restoringMarksOnlyTheParagraphWhoseValueTheSessionLacks() {
    ToyNote toy = new ToyNote("w = 5", "x = 1 + w", "x", "w").runAll();
    Note clean = toy.note;
    toy.write(1, "x = 2 + w").runAll();
    toy.apply(new Revert(toy.note, clean, null, Set.of(toy.id(0), toy.id(1), toy.id(3))))
        .restartServer();

    assertThat(toy.marks())
        .containsExactly(
            "1~ Restored from a revision, but the session still has the `x` of a later run");
    assertThat(toy.steps(Goal.NEEDS, 2)).containsExactly("1 restores x", "2 asked");
    assertThat(toy.run(3).steps()).containsExactly("1 stale");
    clears(toy);
  }

  @Test
  void restoringOneParagraphMarksWhatRanOnItsLaterValue() {
    ToyNote toy = new ToyNote("x = 1", "x").runAll();
    Note clean = toy.note;
    toy.write(0, "x = 2").runAll();
    toy.apply(new Revert(toy.note, clean, toy.id(0), Set.of()));

    assertThat(toy.marks()).extracting(mark -> mark.substring(0, 2)).containsExactly("0~", "1:");
    clears(toy);
  }
}
