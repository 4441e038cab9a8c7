package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** The note's classes in RDDs. */
interface ClassCases extends OnSpark {
  @Test
  default void aCaseClassIsAShuffleKey() throws Exception {
    scala().run("case class Cell[A](row: A, column: Int)");
    assertThat(
            scala()
                .valueOf(
                    """
                    sc.parallelize(1 to 6, 3).map(n => Cell("r", n % 2) -> n).reduceByKey(_ + _)
                      .collect.toMap.apply(Cell("r", 1))
                    """))
        .isEqualTo("9");
  }

  @Test
  default void bothDefinitionsOfARedefinedClassWork() throws Exception {
    scala().run("case class Reading(n: Long)\nval before = sc.range(1, 2).map(Reading(_)).cache");
    scala().run("before.count", "case class Reading(n: Long, unit: String)");
    assertThat(scala().valueOf("before.map(old => Reading(old.n, \"kg\")).first"))
        .isEqualTo("Reading(1,kg)");
  }

  @Test
  default void methodsReadTheNotesCurrentValues() throws Exception {
    scala()
        .run(
            """
            var tax = 1
            trait Priced extends Serializable { def net: Int; def gross = net + tax }
            val basket = sc.parallelize(Seq(10)).map(n => new Priced { def net = n }: Priced).cache
            def grossOf(items: RDD[Priced]) = items.map(_.gross).sum
            """,
            "var duty = 100\nclass Imported extends Priced { def net = duty }");
    assertThat(scala().valueOf("grossOf(basket)")).isEqualTo("11.0");
    assertThat(scala().valueOf("tax = 2; grossOf(basket ++ sc.parallelize(Seq(new Imported)))"))
        .isEqualTo("114.0");
  }

  @Test
  default void anOverrideThatAJobNeverMeetsDoesNotStopIt() throws Exception {
    scala()
        .run(
            """
            trait Counter extends Serializable { def count: Long }
            class Fixed extends Counter { def count = 3 }
            class Live extends Counter { def count = sc.range(0, 9).count }
            val counter: Counter = new Fixed
            """);
    assertThat(scala().valueOf("sc.range(0, 1).map(_ => counter.count).first")).isEqualTo("3");
  }

  @Test
  default void orderingsAndPartitionersReadTheNotesValues() throws Exception {
    scala()
        .run(
            """
            var direction = 1
            case class Rank(n: Long) extends Ordered[Rank] {
              def compare(other: Rank) = direction * n.compare(other.n)
            }
            class Sided extends org.apache.spark.Partitioner {
              def numPartitions = 2
              def getPartition(key: Any) = if (direction > 0) 0 else 1
            }
            val ranks = sc.range(0, 3, 1, 2).map(n => Rank(n) -> n)
            def arranged = (ranks.sortByKey().values.collect.toList,
              ranks.partitionBy(new Sided).glom.map(_.length).collect.toList)
            """);
    assertThat(scala().valueOf("arranged")).isEqualTo("(List(0, 1, 2),List(3, 0))");
    assertThat(scala().valueOf("direction = -1; arranged")).isEqualTo("(List(2, 1, 0),List(0, 3))");
  }

  @Test
  default void valueClassesAndTypeClassesWork() throws Exception {
    scala()
        .run(
            """
            val perMile = 2
            case class Miles(n: Long) extends AnyVal { def cost = n * perMile }
            implicit class Distance(val n: Long) extends AnyVal { def miles = Miles(n) }
            trait Label[A] extends Serializable { def of(a: A): String }
            implicit val milesLabel: Label[Miles] = miles => "$" + miles.cost
            val detour = Miles(1)
            """,
            "def labels[A: Label](items: RDD[A]) = items.map(implicitly[Label[A]].of).collect.toList");
    assertThat(scala().valueOf("labels(sc.range(1, 3).map(n => (n + detour.n).miles))"))
        .isEqualTo("List($4, $6)");
  }

  @Test
  default void aClassWithItsOwnSerialFormKeepsIt() throws Exception {
    scala()
        .run(
            """
            val margin = 1
            class Padded(@transient var width: Long) extends (Long => Long) with Serializable {
              def apply(n: Long) = n + width + margin
              private def writeObject(out: java.io.ObjectOutputStream): Unit = out.writeLong(width)
              private def readObject(in: java.io.ObjectInputStream): Unit = width = in.readLong()
            }
            """);
    assertThat(scala().valueOf("sc.range(0, 1).map(new Padded(4)).first")).isEqualTo("5");
  }

  @Test
  default void aLibraryBuildsTheNotesClassByReflection() throws Exception {
    scala()
        .run(
            """
            import org.json4s.{DefaultFormats, Formats, jvalue2extractable}
            val usualPort = 80
            implicit def formats: Formats = DefaultFormats
            case class Site(host: String, path: Option[String], port: Int = usualPort)
            def site(json: String) = org.json4s.jackson.JsonMethods.parse(json).extract[Site]
            """);
    assertThat(
            scala().valueOf("sc.parallelize(Seq(\"\"\"{\"host\": \"a\"}\"\"\")).map(site).first"))
        .isEqualTo("Site(a,None,80)");
  }

  @Test
  default void theNotesExceptionComesBackFromATask() throws Exception {
    scala().run("case class Rejected(n: Long) extends Exception(\"row \" + n)");
    assertThat(scala().failureOf("sc.range(4, 5).foreach(n => throw Rejected(n))"))
        .hasMessageStartingWith("Rejected: row 4");
  }
}
