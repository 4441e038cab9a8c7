package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** What tasks see of a note's objects. */
interface ObjectCases extends OnSpark {
  @Test
  default void anObjectsStateIsCurrentInEachJob() throws Exception {
    scala()
        .run(
            """
            trait Tunable { var gain = 1 }
            object Mixer extends Tunable {
              private var offset = 0
              object Limits { val peaks = scala.collection.mutable.Set(1) }
              def raise() = { gain += 1; offset += 10; Limits.peaks += 100 * gain }
              def mix(n: Long) = n * gain + offset + Limits.peaks.max
            }
            def mixed = sc.range(1, 2).map(Mixer.mix).first
            """);
    assertThat(scala().valueOf("mixed")).isEqualTo("2");
    assertThat(scala().valueOf("Mixer.raise(); mixed")).isEqualTo("212");
  }

  @Test
  default void anObjectsBodyRunsOnlyOnTheDriverAndMayRunJobs() throws Exception {
    scala()
        .run(
            """
            var builds = 0
            object Report {
              builds += 1
              val rows = sc.range(1, 4)
              val scale = 2
              val total = rows.map(_ * scale).sum
              def share(n: Long) = n / total
            }
            """);
    assertThat(scala().valueOf("(sc.range(3, 4).map(Report.share).first, builds)"))
        .isEqualTo("(0.25,1)");
  }

  @Test
  default void aProgramPastedWholeRuns() throws Exception {
    scala()
        .run(
            """
            object WordCount extends App {
              val shortest = args(0).toInt
              val words = sc.parallelize(Seq("a bb", "bb ccc")).flatMap(_.split(" "))
              print(words.filter(_.length >= shortest).countByValue.toList.sorted)
            }
            """);
    assertThat(scala().run("WordCount.main(Array(\"2\"))")).isEqualTo("List((bb,2), (ccc,1))");
  }

  @Test
  default void anObjectThatCannotTravelIsBuiltByTasksUntilTheDriverUsesIt() throws Exception {
    scala()
        .run(
            """
            object Dates {
              private val pattern = "dd.MM.yyyy"
              val format = java.time.format.DateTimeFormatter.ofPattern(pattern)
              var shift = 0
              def year(text: String) = java.time.LocalDate.parse(text, format).getYear + shift
            }
            def year = sc.parallelize(Seq("01.02.2003")).map(Dates.year).first
            """);
    assertThat(scala().valueOf("year + year")).isEqualTo("4006");
    assertThat(scala().failureOf("Dates.shift = 1; year"))
        .hasMessageStartingWith("Dates.format is not serializable");
  }

  @Test
  default void anObjectThatTheDriverHasNotUsedIsBuiltByEachTask() throws Exception {
    scala()
        .run(
            """
            var dealt = 0
            object Deck {
              dealt += 1
              val source = new scala.util.Random
              val partition = org.apache.spark.TaskContext.getPartitionId
              val cheap: DataFrame => DataFrame = _.filter($"price" < 1)
              val (price, encoder) = ($"price", newLongEncoder)
            }
            def draws = sc.range(0, 40, 1, 4).map(_ => (Deck.source.nextLong, Deck.partition)).collect
            """);
    assertThat(scala().valueOf("((draws ++ draws).distinct.length, draws.map(_._2).sum, dealt)"))
        .isEqualTo("(80,60,0)");
  }

  @Test
  default void anObjectThatComesBackFromATaskIsBuiltOnTheDriver() throws Exception {
    scala()
        .run(
            """
            trait Shade extends Serializable { def code: String }
            case object Teal extends Shade { val code = "#088" }
            val shades = sc.range(0, 2, 1, 2).map(_ => Teal: Shade).repartition(1)
            """);
    assertThat(scala().valueOf("(shades.map(_.code).first, shades.first.code)"))
        .isEqualTo("(#088,#088)");
  }

  @Test
  default void eachTaskHasItsOwnInstanceOfAnObjectThatInheritsFields() throws Exception {
    scala()
        .run(
            """
            var size = 5
            class Tank(var litres: Int) { val noise = new scala.util.Random }
            object Spare extends Tank(size) { litres += 1; val label = "spare" }
            object Primes extends java.util.ArrayList[Int] { add(2); add(3) }
            def drawn = sc.range(0, 4, 1, 4).map { _ => Spare.litres -= 2; Spare.label + Spare.litres }.collect.toSet
            def noises = sc.range(0, 4, 1, 4).map(_ => Spare.noise.nextLong).distinct.count
            """);
    assertThat(scala().valueOf("(drawn, noises)")).isEqualTo("(Set(spare4),4)");
    assertThat(scala().valueOf("size = 9; drawn")).isEqualTo("Set(spare8)");
    assertThat(scala().valueOf("sc.range(0, 4, 1, 4).map(_ => Primes.size).sum")).isEqualTo("8.0");
    assertThat(scala().valueOf("Spare.litres += 10; (drawn, noises, Spare.litres)"))
        .isEqualTo("(Set(spare18),1,20)");
  }

  @Test
  default void anObjectThatInheritsFieldsMatchesItselfInCachedRows() throws Exception {
    scala()
        .run(
            """
            abstract class Level(val rank: Int) extends Serializable
            object Low extends Level(1) { val label = "low" }
            object High extends Level(2)
            val levels = sc.range(0, 3, 1, 3).map(n => if (n > 0) Low else High).cache
            def labels = levels.map { case Low => Low.label; case other => "rank " + other.rank }.collect.toList
            """);
    assertThat(scala().valueOf("labels ++ labels ++ levels.distinct.collect.map(_.rank).sorted"))
        .isEqualTo("List(rank 2, low, low, rank 2, low, low, 1, 2)");
  }

  @Test
  default void plainFieldsInheritedFromALibraryAreCopied() throws Exception {
    scala().run("object Pairs extends org.apache.spark.HashPartitioner(2)");
    assertThat(
            scala()
                .valueOf(
                    "sc.range(0, 5).keyBy(identity).partitionBy(Pairs).glom.map(_.length).collect"))
        .isEqualTo("Array(3, 2)");
  }

  @Test
  default void reflectionSeesAnObjectsFieldsInATask() throws Exception {
    scala()
        .run(
            """
            trait Listed {
              def listed = getClass.getDeclaredFields.filter(_.getType == classOf[String])
                .map { field => field.setAccessible(true); field.get(this) }.mkString
            }
            object Codes extends Listed { val first = "a"; var second = "b" }
            def inTask = sc.range(0, 1)
              .map(_ => Codes.listed + new com.google.gson.Gson().toJson(Codes)).first
            """);
    assertThat(scala().valueOf("inTask")).isEqualTo("ab{\"first\":\"a\",\"second\":\"b\"}");
    assertThat(scala().valueOf("Codes.second = \"c\"; inTask"))
        .isEqualTo("ac{\"first\":\"a\",\"second\":\"c\"}");
  }

  @Test
  default void anObjectMayBeTheFunctionItself() throws Exception {
    scala()
        .run(
            """
            object Step extends (Long => Long) {
              var size = 1
              val all = List(this)
              def apply(n: Long) = n + size + all.count(_ eq this)
            }
            """);
    assertThat(scala().valueOf("Step.size = 5; sc.range(0, 1).map(Step).first")).isEqualTo("6");
  }

  @Test
  default void anObjectThatArrivesAsDataHasItsValues() throws Exception {
    scala()
        .run(
            """
            object Badge { var text = "old"; override def toString = text }
            val badges = sc.parallelize(Seq[Any](Badge)).repartition(1).cache
            """);
    assertThat(scala().valueOf("badges.map(_.toString).first")).isEqualTo("old");
    assertThat(scala().valueOf("Badge.text = \"new\"; badges.map(_.toString).first"))
        .isEqualTo("new");
  }

  @Test
  default void stateInheritedFromTheNotesClassesIsCurrent() throws Exception {
    scala()
        .run(
            """
            abstract class Gauge(val made: Long) { var reading = 0 }
            object Fuel extends Gauge(System.nanoTime)
            def fuel = sc.range(0, 1).map(_ => (Fuel.reading, Fuel.made)).first
            """);
    assertThat(scala().valueOf("(0, Fuel.made) == fuel")).isEqualTo("true");
    assertThat(scala().valueOf("Fuel.reading = 7; fuel._1")).isEqualTo("7");
  }

  @Test
  default void objectsMayHoldThemselvesAndFunctionsOfEachOther() throws Exception {
    scala()
        .run(
            """
            var stride = 1
            sealed abstract class Move(val next: Long => Long)
            object Walk extends Move(_ + stride)
            object Hop extends Move(n => Moves.all.head.next(n) * 2)
            object Moves {
              val all = List[Move](Walk, Hop)
              val holder = Some(this)
              override def toString = holder.size.toString
            }
            def moved = sc.range(1, 2).map(n => (Moves.all.map(_.next(n)), Moves.holder.size)).first
            """);
    assertThat(scala().valueOf("moved")).isEqualTo("(List(2, 4),1)");
    assertThat(scala().valueOf("stride = 2; moved")).isEqualTo("(List(3, 6),1)");
  }

  @Test
  default void stateInheritedFromALibraryIsRefusedByName() throws Exception {
    scala().run("object Memo extends java.util.HashMap[Long, Long]\nMemo.put(0, 1)");
    assertThat(scala().failureOf("sc.range(0, 1).map(Memo.get(_)).first"))
        .hasMessageStartingWith("Memo cannot be used in a task");
  }

  @Test
  default void caseObjectsKeepTheirIdentityThroughAShuffle() throws Exception {
    scala()
        .run(
            """
            sealed abstract class Suit(val rank: Int) extends Serializable
            case object Hearts extends Suit(2)
            case object Spades extends Suit(1) { val note = "black" }
            case class Joker(n: Int) extends Suit(0)
            """);
    assertThat(
            scala()
                .valueOf(
                    """
                    sc.parallelize(Seq[Suit](Hearts, Spades, Joker(3), Hearts, Joker(3)), 3)
                      .map(_ -> 1).reduceByKey(_ + _)
                      .map {
                        case (Hearts, n) => (Hearts: Suit, "red" + n)
                        case (Spades, n) => (Spades, Spades.note + n)
                        case (joker, n) => (joker, "wild" + n)
                      }
                      .collect.sortBy(_._1.rank).map { case (suit, text) => (suit eq Hearts, text) }.toList
                    """))
        .isEqualTo("List((false,wild2), (false,black1), (true,red2))");
  }

  @Test
  default void anEnumerationSurvivesAShuffle() throws Exception {
    scala().run("object Day extends Enumeration { val Work, Rest = Value }\nval off = Day.Rest");
    assertThat(
            scala()
                .valueOf(
                    """
                    sc.parallelize(0 to 4, 2).map(n => Day(n % 2) -> 1).reduceByKey(_ + _)
                      .filter(_._1 == off).collect.map { case (day, n) => (day, day == Day.Rest, n) }.toList
                    """))
        .isEqualTo("List((Rest,true,2))");
  }
}
