package aloft.server.product;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api.TestNote;
import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SharedSparkTest extends WithSpark {
  @BeforeAll
  void changeSetting() {
    configureLocal(
        "shared",
        Map.of(
            "spark.driver.memory", "900m",
            "spark.driver.extraJavaOptions", "-Dgreeting=\"good day\" -Dcolour=red",
            "spark.sql.session.timeZone", "Asia/Kolkata",
            "zeppelin.SparkInterpreter.precode", "val prepared = sc.range(0, 4).count()",
            "zeppelin.SparkSqlInterpreter.precode",
                "create temp view ready as select 5 n; select 1"));
  }

  @Test
  void aNoteReadsAndOverwritesAnothersVariable() {
    TestNote first = note();
    TestNote second = note();
    first.run("var shared = 1");
    assertThat(second.run("print(shared); shared = 2")).isEqualTo("1");
    assertThat(first.run("print(sc.range(0, 1).map(_ + shared).first)")).isEqualTo("2");
  }

  @Test
  void propertiesReachTheJvmAndSpark() {
    TestNote note = note();
    assertThat(Long.parseLong(note.run("print(Runtime.getRuntime.maxMemory >> 20)")))
        .isBetween(800L, 900L);
    assertThat(note.run("print(sys.props(\"greeting\") + \", \" + sys.props(\"colour\"))"))
        .isEqualTo("good day, red");
    assertThat(note.run("%sql select current_timezone() zone")).isEqualTo("zone\nAsia/Kolkata\n");
  }

  @Test
  void precodeRunsUnseenForScalaAndSql() {
    TestNote note = note();
    assertThat(note.run("print(prepared)")).isEqualTo("4");
    assertThat(note.run("%sql select * from ready")).isEqualTo("n\n5\n");
  }

  @Test
  void aBusyLoopIsCancelledAndTheVariablesStay() {
    assertBusyLoopIsCancelled(note());
  }

  static void assertBusyLoopIsCancelled(TestNote note) {
    note.run("val kept = 6");
    startSecondUntilItPrints(note, "println(\"started\"); while (true) {}");
    cancelSecond(note);
    assertThat(note.run("print(sc.range(0, 1).map(_ + kept).first)")).isEqualTo("6");
  }

  @Test
  void aCancelledJobFreesItsCores() {
    assertCancelFreesCores("sc.range(0, 2, 1, 2).foreach(_ => while (true) {})");
  }

  @Test
  void aCancelledQueryFreesItsCores() {
    assertCancelFreesCores("%sql select max(hash(id)) from range(100000000000000)");
  }

  private void assertCancelFreesCores(String endless) {
    TestNote note = note();
    note.run("val kept = 7");
    // Scala's runs take turns in a session, so the tasks are seen from outside it.
    ProcessHandle worker = Jvms.workerOf(note);
    startSecond(note, endless);
    eventually().until(() -> runningTasks(worker) == 2);

    cancelSecond(note);

    eventually().until(() -> runningTasks(worker) == 0);
    assertThat(note.run("print(sc.range(0, kept).count)")).isEqualTo("7");
  }

  private static long runningTasks(ProcessHandle worker) throws IOException {
    return Jvms.threadsOf(worker)
        .lines()
        .filter(frame -> frame.contains("scheduler.Task.run("))
        .count();
  }
}
