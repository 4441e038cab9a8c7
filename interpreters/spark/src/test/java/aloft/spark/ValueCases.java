package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.api.RunFailure;
import aloft.api.RunFailure.Position;
import org.junit.jupiter.api.Test;

/** What tasks see of a note's vals, vars and lazy vals. */
interface ValueCases extends OnSpark {
  @Test
  default void aClosureTakesOnlyWhatItUses() throws Exception {
    String job = "sc.parallelize(1 to 3).map(n => scaled(n) + weight).sum";
    assertThat(
            scala()
                .valueOf(
                    "val socket = new Object\nval weight = 2\ndef scaled(n: Int) = n * weight\n"
                        + job))
        .isEqualTo("18.0");
    assertThat(scala().valueOf(job)).isEqualTo("18.0");
  }

  @Test
  default void aParagraphRunsOnceAndOnTheDriver() throws Exception {
    scala().run("val home = ProcessHandle.current.pid + \":\" + System.nanoTime");
    assertThat(
            scala().valueOf("sc.parallelize(1 to 4, 4).map(_ => home).collect.forall(_ == home)"))
        .isEqualTo("true");
  }

  @Test
  default void eachJobSeesTheLatestOfAVarAndOfMutableContents() throws Exception {
    scala()
        .run(
            """
            var bonus = 1
            val extras = scala.collection.mutable.ArrayBuffer(10)
            val pay = sc.parallelize(Seq(100)).map(_ + bonus + extras.sum)
            """);
    assertThat(scala().valueOf("pay.first")).isEqualTo("111");
    assertThat(scala().valueOf("bonus = 2; extras += 20; pay.first")).isEqualTo("132");
  }

  @Test
  default void whatATaskAssignsStaysInThatTask() throws Exception {
    scala().run("var seen = 0");
    assertThat(
            scala()
                .valueOf(
                    "(sc.parallelize(1 to 4, 4).map { _ => seen += 1; seen }.collect.toList, seen)"))
        .isEqualTo("(List(1, 1, 1, 1),0)");
  }

  @Test
  default void anUnserializableValueIsNamedBeforeAnyTaskRuns() throws Exception {
    scala().run("val registry = Map(1 -> new Object)\ndef lookUp(n: Int) = registry(n).hashCode");
    RunFailure failure = scala().failureOf("val rows = sc.parallelize(Seq(1))\nrows.map(lookUp)");
    assertThat(failure)
        .hasMessageStartingWith("registry is not serializable")
        .hasMessageContaining("java.lang.Object");
    assertThat(failure.position()).contains(new Position(2, 1));
    assertThat(scala().failureOf("sc.parallelize(Seq(1)).map(n => sc.range(0, n).count).first"))
        .hasMessageStartingWith("sc is not serializable");
  }

  @Test
  default void anUnserializableLocalIsNamed() {
    assertThat(
            scala()
                .failureOf(
                    "locally { val pipe = new Object; sc.range(0, 1).map(_ => pipe.hashCode) }"))
        .hasMessageContainingAll("NotSerializableException", "pipe");
  }

  @Test
  default void aTransientValueTravelsAsNothing() throws Exception {
    scala().run("@transient val screen = new Object\n@transient var ticks = 4");
    assertThat(scala().valueOf("sc.range(0, 1).map(_ => (screen == null, ticks)).first"))
        .isEqualTo("(true,0)");
  }

  @Test
  default void aLazyValueThatNeedsSparkIsEvaluatedOnceOnTheDriver() throws Exception {
    scala().run("var loads = 0\nlazy val total = { loads += 1; sc.range(1, 4).sum }");
    assertThat(scala().valueOf("(sc.parallelize(1 to 4, 4).map(_ => total).sum, total, loads)"))
        .isEqualTo("(24.0,6.0,1)");
  }

  @Test
  default void aLazyValueIsEvaluatedWhereItIsFirstUsed() throws Exception {
    scala()
        .run(
            """
            var forced = 0
            lazy val size = sc.range(0, 3).count
            lazy val dice = { forced += size.toInt; new scala.util.Random }
            def rolls(n: Int) = sc.range(0, 60, 1, 6).map(_ => if (n > 0) dice.nextLong else 0).collect
            """);
    assertThat(scala().valueOf("(rolls(0).distinct.length, rolls(1).distinct.length, forced)"))
        .isEqualTo("(1,60,0)");
    assertThat(scala().valueOf("dice; (rolls(1).distinct.length, forced)")).isEqualTo("(10,3)");
  }

  @Test
  default void aLazyValueThatNeedsTheDriverIndirectlyIsEvaluatedThere() throws Exception {
    scala()
        .run(
            """
            val frames = Map("two" -> spark.range(2))
            val counting = (n: Int) => sc.range(0, n).count
            val local = new java.util.StringJoiner("").add("four")
            @transient lazy val files = sc.hadoopConfiguration
            lazy val held = frames("two").count
            lazy val called = counting(3)
            lazy val unserializable = local.length
            lazy val viaTransient = files.getInt("absent", 5)
            lazy val converted = Seq(1).toDS.count + spark.conf.get("absent", "6").toInt
            lazy val found = org.apache.spark.sql.SparkSession.builder.getOrCreate.range(6).count
            """);
    assertThat(
            scala()
                .valueOf(
                    "sc.range(0, 1).map(_ => (held, called, unserializable, viaTransient, found, converted)).first"))
        .isEqualTo("(2,3,4,5,6,7)");
  }

  @Test
  default void aTransientLazyValueIsMadeByEachTaskFromCurrentValues() throws Exception {
    scala()
        .run(
            """
            var address = "a"
            class Client(val address: String, val partition: Int)
            @transient lazy val client = new Client(address, org.apache.spark.TaskContext.getPartitionId)
            def clients = sc.range(0, 2, 1, 2).map(_ => client.address + client.partition).collect.toList
            """);
    assertThat(scala().valueOf("clients")).isEqualTo("List(a0, a1)");
    assertThat(scala().valueOf("client; address = \"b\"; clients")).isEqualTo("List(b0, b1)");
  }

  @Test
  default void anUnserializableLazyValueIsMadeByTasksUntilTheDriverUsesIt() throws Exception {
    scala()
        .run(
            """
            private val word = "up"
            lazy val joiner = new java.util.StringJoiner(",").add(word)
            def joined = sc.range(0, 1).map(_ => joiner.toString).first
            """);
    assertThat(scala().valueOf("joined + joined")).isEqualTo("upup");
    assertThat(scala().failureOf("joiner.add(\"changed\"); joined"))
        .hasMessageStartingWith("joiner is not serializable");
  }

  @Test
  default void aLazyValueThatThrowsFailsOnlyTasksThatReadIt() throws Exception {
    scala().run("lazy val fallback: Long = sys.error(\"no fallback\")");
    scala().run("def from(n: Int) = sc.range(n, 3).map(n => if (n > 0) n else fallback).sum");
    assertThat(scala().valueOf("from(1)")).isEqualTo("3.0");
    assertThat(scala().failureOf("from(0)")).hasMessageContaining("no fallback");
  }

  @Test
  default void aLazyValueMayRunAJobThatUsesAnother() throws Exception {
    scala().run("@transient lazy val one = 1\nlazy val sum = sc.range(0, 3).map(_ + one).sum");
    assertThat(scala().valueOf("sum")).isEqualTo("6.0");
  }

  /** Spark first serializes a partitioner on its scheduler's thread, where a job cannot start. */
  @Test
  default void aLazyValueThatTheSchedulerMeetsIsEvaluatedOnceOrNamed() throws Exception {
    scala()
        .run(
            """
            var evaluations = 0
            val onDriver = new Object
            lazy val plain = { evaluations += 1; onDriver.hashCode * 0 }
            lazy val counted = sc.range(0, 0).count.toInt
            def routedBy(choose: () => Int) =
              sc.range(0, 4, 1, 2).keyBy(identity).partitionBy(new org.apache.spark.Partitioner {
                def numPartitions = 1
                def getPartition(key: Any) = choose()
              }).count
            """);
    assertThat(scala().valueOf("(routedBy(() => plain), evaluations)")).isEqualTo("(4,1)");
    assertThat(scala().failureOf("routedBy(() => counted)"))
        .hasMessageStartingWith("counted has not been evaluated yet");
    assertThat(scala().valueOf("counted; routedBy(() => counted)")).isEqualTo("4");
  }

  @Test
  default void functionsMayReferToThemselvesAndEachOther() throws Exception {
    scala()
        .run(
            """
            val base = 1
            val factorial: Int => Int = n => if (n == 0) base else n * factorial(n - 1)
            val steps: List[Int => Int] = List(factorial, _ + steps.size)
            """);
    assertThat(scala().valueOf("sc.parallelize(Seq(4)).map(n => steps.map(_(n))).first"))
        .isEqualTo("List(24, 6)");
    assertThat(scala().valueOf("sc.parallelize(Seq(3)).map(factorial).first")).isEqualTo("6");
  }

  @Test
  default void valuesThatShareAnObjectStillDo() throws Exception {
    scala().run("val original = Array(1)\nval alias = original");
    assertThat(scala().valueOf("sc.range(0, 1).map(_ => original eq alias).first"))
        .isEqualTo("true");
  }

  @Test
  default void broadcastsAndAccumulatorsWork() throws Exception {
    scala().run("val prices = sc.broadcast(Map(0L -> 5, 1L -> 7))\nval spent = sc.longAccumulator");
    scala().run("sc.range(0, 1000, 1, 4).foreach(n => spent.add(prices.value(n % 2)))");
    assertThat(scala().valueOf("spent.value")).isEqualTo("6000");
  }

  @Test
  default void aFunctionKeptAsDataSeesTheLatestValues() throws Exception {
    scala()
        .run(
            """
            var level = 1
            val sent = sc.broadcast(() => level)
            val kept = sc.parallelize(Seq(() => level)).repartition(1).cache
            def levels = kept.map(read => (read(), sent.value())).first
            """);
    assertThat(scala().valueOf("levels")).isEqualTo("(1,1)");
    assertThat(scala().valueOf("level = 2; levels")).isEqualTo("(2,2)");
  }

  @Test
  default void aFunctionsSizeLeavesOutTheNotesValues() throws Exception {
    scala().run("val ballast = new Array[Byte](1 << 20)\nval weigh = () => ballast.length");
    assertThat(scala().valueOf("org.apache.spark.util.SizeEstimator.estimate(weigh) < 100"))
        .isEqualTo("true");
  }

  @Test
  default void aValueThatAJobOnlyMightReadCannotStopIt() throws Exception {
    scala()
        .run(
            """
            val gone = sc.broadcast(1)
            gone.destroy()
            case class Marked(n: Long) { override def toString = "mark " + gone.value }
            """);
    assertThat(scala().valueOf("sc.range(2, 3).map(Marked(_)).map(_.n).first")).isEqualTo("2");
  }

  @Test
  default void aMissingValueFailsItsTaskEvenIfTheExceptionIsCaught() throws Exception {
    scala().run("val device = new Object\nval probe = sc.broadcast(() => device.hashCode)");
    assertThat(
            scala()
                .failureOf(
                    "sc.range(0, 1).map(_ => scala.util.Try(probe.value()).isSuccess).first"))
        .hasMessageContaining("device is not serializable");
  }

  @Test
  default void threadsThatATaskUsesShareItsValuesAndNoOtherTasks() throws Exception {
    scala()
        .run(
            """
            import scala.concurrent.{Await, ExecutionContext, Future, duration}
            var round = 1
            var owner = -1L
            def describe = s"$round:$owner"
            def viaPool = sc.range(0, 3, 1, 3).map { n =>
              val thread = new Thread(() => owner = n)
              thread.start(); thread.join()
              Await.result(Future(describe)(ExecutionContext.global), duration.Duration.Inf)
            }.collect.toList
            """);
    assertThat(scala().valueOf("viaPool")).isEqualTo("List(1:0, 1:1, 1:2)");
    assertThat(scala().valueOf("round = 2; viaPool")).isEqualTo("List(2:0, 2:1, 2:2)");
    assertThat(
            scala()
                .valueOf(
                    "Await.result(Future(describe)(ExecutionContext.global), duration.Duration.Inf)"))
        .isEqualTo("2:-1");
  }

  @Test
  default void aFailedJobLeadsWithTheTasksException() throws Exception {
    RunFailure failure =
        scala().failureOf("sc.parallelize(Seq(\"x\")).map { text =>\n  text.toInt\n}.collect");
    assertThat(failure)
        .hasMessageStartingWith(
            "java.lang.NumberFormatException: For input string: \"x\"\n  at line 2: text.toInt")
        .hasMessageNotContaining("org.apache.spark");
    assertThat(failure.detail()).contains("Job aborted");
    assertThat(scala().valueOf("sc.range(0, 3).count")).isEqualTo("3");
  }
}
