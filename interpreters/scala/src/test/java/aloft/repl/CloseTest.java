package aloft.repl;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.repl.kit.Heap;
import org.junit.jupiter.api.Test;

class CloseTest extends ReplTestBase {
  @Test
  void aClosedSessionsValuesCompilerAndRecordsAreCollected() throws Exception {
    session.run("val mine = 1");
    String[] watched = {
      "ParagraphGlobal", "NoteClasses", "aloft.repl.Source", "java.util.zip.Adler32"
    };
    var before = Heap.count(watched);

    Repl closing = openRepl();
    on(closing)
        .run(
            "import java.util.zip.Adler32",
            "val plain = new Adler32; var changing = new Adler32; lazy val late = new Adler32; late",
            "val plain = 2; object Holder { val inner = new Adler32 }; Holder.inner");
    assertThat(Heap.count(watched))
        .allSatisfy((type, n) -> assertThat(n).isGreaterThan(before.get(type)));
    closing.close();
    closing = null;

    Heap.awaitCount(before);
    assertThat(session.valueOf("mine")).isEqualTo("1");
  }

  @Test
  void aFunctionThatOutlivesItsSessionWorksOrNamesWhatIsGone() throws Exception {
    try (Repl closing = openRepl()) {
      on(closing)
          .run(
              """
              val rate = 2; var count = 3; lazy val late = 4; object Limits { val most = 5 }
              def twice(n: Int) = 2 * n
              val left = Seq(() => twice(4), () => rate, () => count, () => late, () => Limits.most)
              System.getProperties.put("left", left)
              """);
    }
    session.run("val left = System.getProperties.remove(\"left\").asInstanceOf[Seq[() => Int]]");

    assertThat(session.valueOf("left(0)()")).isEqualTo("8");
    assertThat(session.failureOf("left(1)()")).hasMessageStartingWith("rate is gone");
    assertThat(session.failureOf("left(2)()")).hasMessageStartingWith("count is gone");
    assertThat(session.failureOf("left(3)()")).hasMessageStartingWith("late is gone");
    assertThat(session.failureOf("left(4)()")).hasMessageStartingWith("Limits is gone");
  }
}
