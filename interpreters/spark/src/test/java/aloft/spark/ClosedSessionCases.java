package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.api.Interpreter;
import aloft.repl.kit.Heap;
import aloft.repl.kit.Session;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a closed session leaves in the Spark session that it shared. */
interface ClosedSessionCases extends OnSpark {
  private void runAndClose(String... paragraphs) throws Exception {
    try (Interpreter closing = openScala()) {
      new Session(closing).run(paragraphs);
    }
  }

  @Test
  default void itsFunctionsAndViewsWorkOrNameTheValueThatIsGone() throws Exception {
    runAndClose(
        """
        var factor = 3
        def plusOne(n: Long) = n + 1
        case class Left1(n: Long)
        spark.udf.register("left_pure", (n: Long) => plusOne(n))
        spark.udf.register("left_scaled", (n: Long) => n * factor)
        spark.udf.register("left_careful", (n: Long) => scala.util.Try(n * factor).getOrElse(-1L))
        sc.range(0, 3).map(Left1(_)).toDS().createTempView("left_records")
        sc.range(0, 3).map(_ * factor).toDF().createTempView("left_multiples")
        sql("select left_scaled(value) from left_multiples").collect()
        """);

    assertThat(scala().valueOf("sql(\"select sum(left_pure(n)) from left_records\").first"))
        .isEqualTo("[6]");
    assertThat(sql().failureOf("select left_scaled(id) from range(3)"))
        .hasMessageContaining("factor is gone");
    assertThat(sql().failureOf("select left_careful(id) from range(3)"))
        .hasMessageContaining("factor is gone");
    assertThat(sql().failureOf("select * from left_multiples"))
        .hasMessageContaining("factor is gone");
  }

  @Test
  default void whatItsObjectsInheritedStillReachesTasks() throws Exception {
    runAndClose(
        """
        val offset = 1
        class Adder extends (Long => Long) with Serializable { var step = 1; def apply(n: Long) = n + step }
        object Stepper extends Adder
        Stepper.step = 7
        spark.udf.register("left_step", Stepper: Long => Long)
        spark.udf.register("left_offset", (n: Long) => n + offset)
        """);

    assertThat(scala().valueOf("sql(\"select left_step(id) from range(1)\").first"))
        .isEqualTo("[7]");
    assertThat(sql().failureOf("select left_offset(id) from range(1)"))
        .hasMessageContaining("offset is gone");
  }

  @Test
  default void aValueThatItsJobsUsedIsCollected() throws Exception {
    String type = "java.util.concurrent.atomic.DoubleAdder";
    Map<String, Long> before = Heap.count(type);
    runAndClose(
        "val adders = Array.fill(1000)(new %s)".formatted(type),
        "spark.udf.register(\"left_size\", (n: Long) => n + adders.length)",
        "(sc.range(0, 2).map(_ + adders.length).sum(), sql(\"select left_size(id) from range(2)\").collect())");
    Heap.awaitCount(before);
  }
}
