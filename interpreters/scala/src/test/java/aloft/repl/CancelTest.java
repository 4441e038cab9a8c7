package aloft.repl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import aloft.repl.kit.Session;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CancelTest extends ReplTestBase {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "while (true) {}",
        "var n = 0L; while (true) { n += 1; if (n == 20000000L) println(\"started\") }",
        "def spin(n: Long): Long = spin(n + 1); spin(0)",
        "def wide(n: Int): Long = if (n < 2) n else wide(n - 1) + wide(n - 2); wide(200)",
        "while (true) try Thread.sleep(60000) catch { case _: Throwable => }",
        "Iterator.from(0).foreach(n => scala.util.Try(n))",
        "object Stuck { while (true) {} }; Stuck",
        "lazy val stuck: Int = { while (true) {}; 1 }; stuck",
        "val endless = new { override def toString = { while (true) {}; \"\" } }"
      })
  void aBusyParagraphStopsAndTheSessionLives(String busy) throws Exception {
    session.run("val before = 3");
    Session.Started started =
        session.start(busy.contains("started") ? busy : "println(\"started\")\n" + busy);
    started.cancel();
    assertThatException()
        .isThrownBy(started.outcome()::get)
        .withCauseInstanceOf(InterruptedException.class);
    assertThat(session.valueOf("(1 to before).map(_ * 2).sum")).isEqualTo("12");
  }

  @Test
  void aCancelLeavesAnotherSessionRunning() throws Exception {
    Session.Started spared =
        openSession()
            .start(
                "println(\"started\"); while (System.getProperty(\"released\") == null) {}; 1 + 1");
    Session.Started cancelled = session.start("println(\"started\"); while (true) {}");
    cancelled.cancel();
    assertThatException().isThrownBy(cancelled.outcome()::get);
    System.setProperty("released", "");
    assertThat(spared.outcome().get().printed()).contains("Int = 2");
  }

  @Test
  void aCancelDuringCompilationLeavesTheCompilerWhole() throws Exception {
    Thread.currentThread().interrupt();
    assertThatException()
        .isThrownBy(() -> session.run("val never = new java.util.zip.CRC32"))
        .isInstanceOf(InterruptedException.class);
    assertThat(session.valueOf("new java.util.zip.CRC32().getValue")).isEqualTo("0");
    assertThat(session.failureOf("never")).hasMessageContaining("not found");
  }
}
