package aloft.scalding;

import org.junit.jupiter.api.Test;

/**
 * In both modes, keys are the same if their ordering says so, and a function runs once for each of
 * its rows. {@link RandomPipelinesTest} covers the combinations of typed operations.
 */
abstract class ExactnessCases extends OnScalding {
  /** Defines {@code drawn}, 200 numbers with a random flag each, and a check of two halves. */
  private static final String DRAWN =
      """
      val draws = Stat("draws")
      def coin() = { draws.inc(); java.util.concurrent.ThreadLocalRandom.current.nextBoolean() }
      val numbers = TypedPipe.from(1 to 200)
      val drawn = numbers.map(n => (n, coin()))
      def whole(halves: Iterable[Int]*) = halves.flatten.sorted == (1 to 200)
      def checked(halves: TypedPipe[Int]*) = {
        val (rows, counters) = execute(Execution.sequence(halves.map(_.toIterableExecution)).getCounters)
        (whole(rows: _*), counters(draws))
      }
      def half(name: String) = TypedTsv[Int](s"$dir/half-$name")
      def written(stats: Option[JobStats]) =
        (whole(Seq("a", "b").map(name => TypedPipe.from(half(name)).toList): _*), stats.get.counters(Stats.ScaldingGroup)("draws"))
      """;

  /** Defines an order that ignores case, and a way to run several pipes at once. */
  private static final String CASED =
      """
      val anyCase = Ordering.by[String, String](_.toLowerCase)
      val small = TypedPipe.from(List("a" -> 1))
      val capital = TypedPipe.from(List("A" -> 2))
      def each(pipes: TypedPipe[Any]*) = execute(Execution.sequence(pipes.map(_.toIterableExecution))).map(_.mkString("+")).mkString(" ")
      """;

  @Test
  void sumsKeysThatCompareEqualButAreNotEqual() throws Exception {
    note.run(
        """
        val decimals = TypedPipe.from(List("2.5" -> 1, "2.50" -> 2, "3" -> 4, "2.500" -> 8))
          .map { case (key, value) => (new java.math.BigDecimal(key), value) }
        """);
    expect("decimals.sumByKey.withReducers(4).values.toList.sorted", "List(4, 11)");
    expect(
        "decimals.sumByKey.values.toIterableExecution.waitFor(Config.default, Local(true)).get.toList",
        "List(11, 4)");
  }

  @Test
  void keepsApartKeysThatAreEqualButCompareUnequal() throws Exception {
    expect(
        "TypedPipe.from(List(0.0, -0.0, 0.0, Double.NaN, Double.NaN)).map(x => ((x, 1), 1)).sumByKey.toTypedPipe.toList",
        "List(((-0.0,1),1), ((0.0,1),2), ((NaN,1),2))");
  }

  @Test
  void groupsAndJoinsFieldsByTheirComparators() throws Exception {
    note.run(
        """
        def ignoringCase(name: String) = Field.singleOrdered(name)(Ordering.comparatorToOrdering(String.CASE_INSENSITIVE_ORDER))
        val cased = IterableSource(List("a" -> 1, "A" -> 2, "b" -> 4, "B" -> 8), ('k, 'v)).read
        val upper = IterableSource(List("A" -> "x"), ('u, 'title)).read
        cased.groupBy(ignoringCase("k")) { _.sum[Int]('v).reducers(3) }.project('v).write(Tsv(s"$dir/cased-sums"))
        cased.joinWithTiny(ignoringCase("k") -> ignoringCase("u"), upper).project('v).write(Tsv(s"$dir/cased-tiny"))
        cased.joinWithSmaller(ignoringCase("k") -> ignoringCase("u"), upper, reducers = 3).project('v).write(Tsv(s"$dir/cased-join"))
        IterableSource(List("2.5", "2.50").map(new java.math.BigDecimal(_)), 'price).read
          .groupBy('price) { _.size.reducers(3) }.project('size).write(Tsv(s"$dir/prices"))
        run
        """);
    expect(
        "List(\"cased-sums\", \"cased-tiny\", \"cased-join\", \"prices\").map(rowsOf)",
        "List(12;3, 1;2, 1;2, 2)");
  }

  /** Either spelling may stand for the group, so exactly one of two filters keeps all of it. */
  @Test
  void filtersKeysAfterAGroup() throws Exception {
    note.run(CASED);
    expect(
        """
        val spelled = TypedPipe.from(List("a" -> 1, "A" -> 2)).group(anyCase)
        def either(filtered: (String => Boolean) => TypedPipe[(String, Int)]) =
          List("a", "A").flatMap(key => filtered(_ == key).values.toList).mkString("+")
        List(
          either(spelled.sum.toTypedPipe.filterKeys(_)),
          either(spelled.sum.filterKeys(_).toTypedPipe),
          either(spelled.filterKeys(_).sum.toTypedPipe),
          either(spelled.mapValues(_ * 2).filterKeys(_).sum.toTypedPipe),
          either(spelled.sorted.filterKeys(_).sum.toTypedPipe),
          either(spelled.sorted.sum.filterKeys(_).toTypedPipe))
        """,
        "List(3, 3, 3, 6, 3, 3)");
  }

  @Test
  void filtersKeysAfterAJoin() throws Exception {
    note.run(CASED);
    expect(
        """
        def matched = small.group(anyCase).leftJoin(capital.group(anyCase))
        each(
          small.hashLeftJoin(capital.group(anyCase)).filterKeys(_ == "a").values,
          matched.toTypedPipe.mapValues(identity).filterKeys(_ == "a").values,
          matched.filterKeys(_ == "a").values)
        """,
        "(1,Some(2)) (1,Some(2)) (1,Some(2))");
  }

  @Test
  void filtersKeysOfOneSideBeforeAJoin() throws Exception {
    note.run(CASED);
    expect(
        """
        def own = capital.group(anyCase)
        List(
          each(small.hashJoin(own.filterKeys(_ == "A")).values),
          each(small.group(anyCase).join(own.sum.filterKeys(_ == "A")).values),
          each(small.group(anyCase).join(own.sum.toTypedPipe.filterKeys(_ == "A").group(anyCase)).values),
          each(small.group(anyCase).join(own.sum.filter(_._1 == "A")).values))
        """,
        "List((1,2), (1,2), (1,2), (1,2))");
  }

  @Test
  void filtersKeysOnce() throws Exception {
    note.run(DRAWN);
    expect(
        """
        def twice = numbers.flatMap(n => List(n -> 1, n -> 2)).group
        def once = numbers.map(_ -> 1).group
        def tested[V](pipe: TypedPipe[(Int, V)])(expected: List[V] => Boolean) = {
          val (rows, counters) = execute(pipe.toIterableExecution.getCounters)
          (rows.nonEmpty && rows.groupBy(_._1).values.forall(same => expected(same.map(_._2).toList)), counters(draws))
        }
        List(
          tested(once.outerJoin(once).toTypedPipe.filterKeys(_ => coin()))(_ == List((Some(1), Some(1)))),
          tested(twice.outerJoin(once).filterKeys(_ => coin()).toTypedPipe)(_.map(_._2) == List(Some(1), Some(1))),
          tested(twice.filterKeys(_ => coin()).join(once).toTypedPipe)(_.size == 2),
          tested(twice.join(twice.filterKeys(_ => coin())).toTypedPipe)(_.size == 4),
          tested(twice.join(once.join(twice).filterKeys(_ => coin())).toTypedPipe)(_.size == 4),
          tested(twice.toTypedPipe.hashJoin(twice.filterKeys(_ => coin())))(_.size == 4)
        ).mkString
        """,
        "(true,200)".repeat(6));
  }

  @Test
  void keepsARandomSplitForSeparateRunsOnceItIsForced() throws Exception {
    note.run(DRAWN);
    expect(
        """
        val (heads, tails) = numbers.partition(_ => coin())
        val forced = heads.forceToDiskExecution.zip(tails.forceToDiskExecution)
        val apart = forced.flatMap { case (a, b) =>
          val limited = Execution.withParallelism(Seq(a, b).map(_.toIterableExecution), 2)
          limited.zip(Execution.withConfig(a.toIterableExecution)(_ + ("a" -> "b")).zip(b.toIterableExecution))
        }
        val ((inParallel, (configured, usual)), drawCounts) = execute(apart.getCounters)
        (whole(inParallel: _*), whole(configured, usual), drawCounts(draws))
        """,
        "(true,true,200)");
  }

  @Test
  void splitsRandomlyInAnExecution() throws Exception {
    note.run(DRAWN);
    expect("checked(drawn.filter(_._2).keys, drawn.filterNot(_._2).keys)", "(true,200)");
    expect(
        """
        def total(half: TypedPipe[(Int, Boolean)]) = half.keys.sum.getExecution
        val both = Execution.unit.flatMap(_ => total(drawn.filter(_._2)).zip(total(drawn.filterNot(_._2))))
        val ((first, second), counters) = both.getCounters.waitFor(config, mode).get
        (first + second, counters(draws))
        """,
        "(20100,200)");
    expect("val (yes, no) = numbers.partition(_ => coin()); checked(yes, no)", "(true,200)");
    expect(
        """
        val inGroups = numbers.groupBy(_ % 3).sorted.mapValues(n => (n, coin()))
        checked(inGroups.filter(_._2._2).values.keys, inGroups.filter(!_._2._2).values.keys)
        """,
        "(true,200)");
  }

  @Test
  void splitsRandomlyInOneRun() throws Exception {
    note.run(DRAWN);
    expect(
        """
        drawn.filter(_._2).keys.write(half("a"))
        drawn.filterNot(_._2).keys.write(half("b"))
        written(run)
        """,
        "(true,200)");
    expect(
        """
        val flagged = IterableSource(1 to 200, 'n).read.map('n -> ('flag, 'unused)) { _: Int => (coin(), new Thread) }.discard('unused)
        flagged.filter('flag) { flag: Boolean => flag }.project('n).write(half("a"))
        flagged.filter('flag) { flag: Boolean => !flag }.project('n).write(half("b"))
        written(run)
        """,
        "(true,200)");
    expect(
        """
        drawn.filter(_._2).keys.toPipe('n).write(half("a"))
        drawn.filterNot(_._2).keys.write(half("b"))
        written(run)
        """,
        "(true,200)");
  }

  @Test
  void mergesAPipeWithItself() throws Exception {
    expect(
        """
        val again = Stat("again")
        val doubled = kv.values.map(_ * 2)
        val described = doubled.withDescription("the same rows")
        val thrice = (described ++ doubled.fork ++ doubled).map { n => again.inc(); n }
        val ((all, _), counters) = execute(thrice.toIterableExecution.zip(described.toIterableExecution).getCounters)
        val plain = execute((described ++ doubled).toIterableExecution.zip(described.toIterableExecution))._1
        (all.sum, counters(again), plain.sum)
        """,
        "(60,12,40)");
  }

  @Test
  void countsInEachFlowThatUsesAStat() throws Exception {
    expect(
        """
        val passed = Stat("passed")
        def counting(rows: Int) = TypedPipe.from(1 to rows).filter { _ => passed.inc(); true }.toIterableExecution
          .getAndResetCounters.map(_._2(passed))
        val inTurn = List(3, 5).map(rows => execute(counting(rows)))
        (inTurn, execute(counting(20000).zip(counting(30000))))
        """,
        "(List(3, 5),(20000,30000))");
  }

  @Test
  void trapsATypedRowAsItWasAtTheTrap() throws Exception {
    expect(
        """
        kv.values.addTrap(TypedTsv[Int](s"$dir/typed-trap")).map(_ - 2).map(6 / _).toPipe('n).write(Tsv(s"$dir/typed-passed"))
        run
        rowsOf("typed-trap")
        """,
        "2");
  }
}
