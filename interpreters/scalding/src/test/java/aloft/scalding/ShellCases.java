package aloft.scalding;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import aloft.api.RunFailure;
import aloft.api.Table;
import aloft.repl.kit.Session;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What has to hold in both modes. */
abstract class ShellCases extends ExactnessCases {
  @Test
  void dumpsAndCountsLines() throws Exception {
    assertThat(note.run("lines.dump")).isEqualTo("the cat sat\non the mat\nthe end");
    expect("lines.groupAll.size.values.toList", "List(3)");
    expect(
        "lines.flatMap(_.split(' ')).map((_, 1L)).sumByKey.toTypedPipe.toList.maxBy(_._2)",
        "(the,3)");
    expect("lines.filter(_.size > 7).map(_.reverse.head).toIterator.mkString", "tt");
  }

  @Test
  void savesSnapshotsAndGets() throws Exception {
    expect(
        "kv.group.sum.toTypedPipe.save(TypedTsv[(String, Int)](s\"$dir/sums\")).toList.sorted",
        "List((a,4), (b,2), (c,4))");
    note.run("val kept = kv.values.map(_ * 2).snapshot");
    expect("(kept.sum.get, kept.filter(_ > 99).sum.toOption, kept.toList.size)", "(20,None,4)");
  }

  @Test
  void sortsWithinGroupsAndOrdersKeys() throws Exception {
    expect("kv.groupAll.sortBy(-_._2).values.toList", "List((c,4), (a,3), (b,2), (a,1))");
    expect(
        """
        val keys = List("", "a", "ab", "é", "\\uff5e", "\\ud83d\\ude00", "Z")
        TypedPipe.from(keys).map((_, 1)).sumByKey.keys.toList == keys.sorted
        """,
        "true");
    expect(
        "TypedPipe.from(List(300L, -1L, 0L, -500L, 7L)).distinct.toList",
        "List(-500, -1, 0, 7, 300)");
    expect("kv.map(row => (row, 1)).sumByKey.keys.toList", "List((a,1), (a,3), (b,2), (c,4))");
  }

  @Test
  void aggregates() throws Exception {
    expect(
        """
        import com.twitter.algebird.Aggregator
        kv.group.aggregate(Aggregator.size.join(Aggregator.max[Int])).toTypedPipe.toList.sorted
        """,
        "List((a,(2,3)), (b,(1,2)), (c,(1,4)))");
    expect("kv.values.cross(kv.values.sum).toList.sorted.last", "(4,10)");
    expect("kv.limit(2).toList.size", "2");
  }

  @Test
  void runsTheFieldsApi() throws Exception {
    note.run(
        """
        val pairs = Tsv(s"$dir/kv.tsv", ('k, 'v)).read.map('v -> 'v) { v: Int => v }
        val titles = IterableSource(List("a" -> "A", "z" -> "Z"), ('t, 'title)).read
        pairs.groupBy('k) { _.size.sum[Int]('v -> 'total) }.write(Tsv(s"$dir/sizes"))
        pairs.joinWithTiny('k -> 't, titles).write(Tsv(s"$dir/tiny"))
        pairs.groupBy('k) { _.sortBy('v).reverse.take(1) }.write(Tsv(s"$dir/top"))
        run
        """,
        """
        pairs.joinWithSmaller('k -> 't, titles, new cascading.pipe.joiner.OuterJoin).write(Tsv(s"$dir/outer"))
        pairs.leftJoinWithTiny('k -> 't, titles).groupBy('title) { _.size }.write(Tsv(s"$dir/left"))
        run
        """);
    expect("rowsOf(\"sizes\")", "a 2 4;b 1 2;c 1 4");
    expect("rowsOf(\"tiny\")", "a 1 a A;a 3 a A");
    expect("pairs.toTypedPipe[Int]('v).sum.get", "10");
    expect("rowsOf(\"top\")", "a 3;b 2;c 4");
    expect("rowsOf(\"outer\").trim", "z Z;a 1 a A;a 3 a A;b 2  ;c 4");
    expect("(rowsOf(\"left\").trim, run)", "(2;A 2,None)");
  }

  @Test
  void trapsRowsThatFail() throws Exception {
    note.run(
        """
        Tsv(s"$dir/kv.tsv", ('k, 'v)).read.map('v -> 'w) { v: Int => 6 / (v - 2) }
          .addTrap(Tsv(s"$dir/trapped")).write(Tsv(s"$dir/passed"))
        run
        """);
    expect("(rowsOf(\"passed\"), rowsOf(\"trapped\"))", "(a 1 -6;a 3 6;c 4 3,2)");
  }

  @Test
  void writesPartitions() throws Exception {
    expect(
        """
        val parted = typed.PartitionedTsv[String, Tuple1[Int]](s"$dir/parted", "%s")
        kv.mapValues(Tuple1(_)).save(parted).map(row => (row._1, row._2._1)).toList.sorted
        """,
        "List((a,1), (a,3), (b,2), (c,4))");
    assertThat(note.failureOf("List(1).write(TemplatedTsv(s\"$dir/old\", \"%s\"))"))
        .hasMessageContaining("Use a PartitionSource");
  }

  @Test
  void counts() throws Exception {
    expect(
        """
        val counted = Execution.withId { implicit id =>
          val seen = Stat("seen")
          val once = lines.map { line => seen.inc(); line }.forceToDisk
          (once.map((_, 1)).sumByKey.keys ++ once).tallyAll("note", "both").toIterableExecution
        }
        val (_, counters) = counted.getCounters.waitFor(config, mode).get
        (counters("seen"), counters(("both", "note")))
        """,
        "(3,6)");
    expect(
        """
        val rows = Stat("rows")
        lines.map { line => rows.inc(); line }.write(TextLine(s"$dir/copy"))
        run.get.counters(Stats.ScaldingGroup)("rows")
        """,
        "3");
  }

  @Test
  void runsAJobClassOfTheNote() throws Exception {
    note.run(
        """
        val shortest = 3
        class Words(args: Args) extends Job(args) {
          val separator = args("on")
          TextLine(s"$dir/lines").flatMap('line -> 'word) { line: String => line.split(separator) }
            .filter('word) { word: String => word.length < shortest }
            .groupBy('word) { _.size }.write(Tsv(s"$dir/words"))
        }
        new Words(Mode.putMode(mode, new Args(Map("on" -> List(" "))))).run
        """);
    expect("rowsOf(\"words\")", "on 1");
  }

  @Test
  void takesTheNotesValuesAndRunsItsParagraphsOnce() throws Exception {
    assertThat(
            note.run(
                """
                val lock = new Object; var n = 2; println("once")
                class Helper(step: Int) { def next(v: Int) = v + step * n }
                val helper = new Helper(10)
                lazy val offset = kv.values.sum.get
                println(kv.map(_._2 * n).toList.sorted)
                """))
        .startsWith("once\nList(2, 4, 6, 8)\n");
    expect(
        "n = 3; kv.map(row => helper.next(row._2) + offset).toList.sorted", "List(41, 42, 43, 44)");
    expect(
        "{ val local = new Helper(1); kv.values.map(local.next).toList.sorted }",
        "List(4, 5, 6, 7)");
  }

  @Test
  void shufflesTheNotesClasses() throws Exception {
    note.run(
        """
        val weights = Map("a" -> 2, "b" -> 3, "c" -> 1)
        case class Rec(k: String, v: Int) extends Ordered[Rec] {
          def compare(that: Rec) = weights(k) * 10 + v - weights(that.k) * 10 - that.v
        }
        object ByWeight extends Ordering[String] { def compare(a: String, b: String) = weights(a) - weights(b) }
        val recs = kv.map(row => Rec(row._1, row._2)).snapshot
        """);
    expect("recs.groupBy(_.k).maxBy(_.v).values.toList", "List(Rec(a,3), Rec(b,2), Rec(c,4))");
    expect("recs.groupAll.sorted.values.toList", "List(Rec(c,4), Rec(a,1), Rec(a,3), Rec(b,2))");
    expect("kv.group(ByWeight).sum.keys.toList", "List(c, a, b)");
  }

  @Test
  void shufflesTheJdksClasses() throws Exception {
    expect(
        """
        val values = List[Any](java.time.LocalDate.of(2020, 1, 2), java.time.ZonedDateTime.now, java.time.Instant.now,
          java.time.DayOfWeek.MONDAY, java.util.UUID.randomUUID, BigDecimal("1.10"), new java.math.BigDecimal("2.50"),
          BigInt(7), new java.sql.Timestamp(5), new java.net.URI("a:b"), java.util.Locale.UK, 'c', Vector(Some(1), None))
        TypedPipe.from(values.zipWithIndex).groupAll.sortBy(_._2).values.keys.toList == values
        """,
        "true");
  }

  @Test
  void groupsByOrderedSerialization() throws Exception {
    expect(
        """
        {
          import com.twitter.scalding.serialization.RequiredBinaryComparators._
          val keyed = kv.map { case (k, v) => ((k, v % 2), v) }
          val order = orderedSerialization[(String, Int)]
          keyed.group(order).join(keyed.group(order).sum).values.toList.sortBy(_._1)(Ordering.Int)
        }
        """,
        "List((1,4), (2,2), (3,4), (4,4))");
  }

  @Test
  void showsTheUsersExceptionAtItsLine() {
    RunFailure inMap = note.failureOf("val zero = 0\nkv.map { row =>\n  row._2 / zero\n}.toList");
    assertThat(inMap.getMessage())
        .startsWith("java.lang.ArithmeticException: / by zero\n  at line 3");
    assertThat(
            note.failureOf("kv.group.mapValueStream(_ => sys.error(\"in reduce\")).values.toList"))
        .hasMessageStartingWith("java.lang.RuntimeException: in reduce");
    assertThat(note.failureOf("kv.group(Ordering.by { k: String => k.toInt }).size.values.toList"))
        .hasMessageStartingWith("java.lang.NumberFormatException");
    assertThat(note.failureOf("TypedPipe.from(TextLine(dir + \"/ab\" + \"sent\")).dump"))
        .hasMessageContaining("absent");
    assertThat(
            note.failureOf(
                "TypedPipe.from(TextLine(dir + \"/ab\" + \"sent\")).map(_.length).sum.get"))
        .hasMessageContaining("absent");
  }

  @Test
  void cancelStopsATaskThatIsInALoop() throws Exception {
    Session.Started run =
        note.start(
            """
            kv.map { row =>
              try { println("started"); while (true) {} } finally System.setProperty("loop.ended", dir)
              row
            }.toList
            """);
    run.cancel();

    // The flow may stop before the paragraph hears of the cancel. To the worker, either is a
    // cancel.
    assertThatThrownBy(run.outcome()::get)
        .hasMessageMatching("(?s).*(InterruptedException|Flow was stopped).*");
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> dir.toString().equals(System.getProperty("loop.ended")));
    expect("kv.values.sum.get", "10");
  }

  @Test
  void showsTables() throws Exception {
    note.run(
        "case class Sale(item: String, price: BigDecimal, day: java.time.LocalDate, tags: List[String])");
    Table joined =
        shown(
            """
            val sales = TypedPipe.from(List("a" -> Sale("x\\ty", BigDecimal("1.50"), java.time.LocalDate.of(2020, 1, 2), List("\\""))))
            z.show(kv.group.sum.leftJoin(sales.group))
            """);
    assertThat(joined.columns())
        .extracting(column -> column.name() + " " + column.kind())
        .containsExactly(
            "_1 TEXT",
            "_2._1 NUMBER",
            "_2._2.item TEXT",
            "_2._2.price NUMBER",
            "_2._2.day DATE",
            "_2._2.tags NESTED");
    assertThat(joined.rows())
        .startsWith(
            List.of("a", "4", "x\ty", "1.50", "2020-01-02", "[\"\\\"\"]"),
            Arrays.asList("b", "2", null, null, null, null));

    Table cut = shown("z.show(kv.groupAll.sortBy(-_._2).values.values, 2)");
    assertThat(cut.rows()).containsExactly(List.of("4"), List.of("3"));
    assertThat(cut.truncated()).isTrue();
    assertThat(shown("z.show(lines, 3)").truncated()).isFalse();
    assertThat(shown("z.show(kv.filter(_._2 > 9))").rows()).isEmpty();
    assertThat(shown("z.show(Tsv(s\"$dir/kv.tsv\", ('k, 'v)).groupBy('k) { _.size })").columns())
        .extracting(Table.Column::name)
        .containsExactly("k", "size");
  }

  private Table shown(String code) throws Exception {
    return note.record(code).tables().get(0);
  }
}
