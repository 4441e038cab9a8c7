package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

/** The note's classes and functions in Datasets and SQL. */
interface DatasetCases extends OnSpark {
  @Test
  default void theNotesCaseClassesHaveEncoders() throws Exception {
    assertThat(
            scala()
                .valueOf(
                    """
                    object Model { case class Place(city: String) }
                    case class Guest(name: String, home: Option[Model.Place], nights: Seq[Int])
                    val extra = 1
                    Seq(Guest("Ana", Some(Model.Place("Porto")), Seq(2))).toDS
                      .map(guest => guest.copy(nights = guest.nights :+ extra))
                      .groupByKey(_.home.get).mapGroups((place, all) => (place, all.next.nights.sum))
                      .first
                    """))
        .isEqualTo("(Place(Porto),3)");
  }

  @Test
  default void aRecordThatAnEncoderBuildsReadsCurrentValues() throws Exception {
    scala()
        .run(
            """
            var currency = "EUR"
            case class Amount(id: Long) { override def toString = id + currency }
            def amount = spark.range(3, 4).as[Amount].rdd.map((_: Any).toString).first
            """);
    assertThat(scala().valueOf("amount")).isEqualTo("3EUR");
    assertThat(scala().valueOf("currency = \"CHF\"; amount")).isEqualTo("3CHF");
  }

  @Test
  default void aRegisteredFunctionServesSqlWithCurrentValues() throws Exception {
    scala().run("var toll = 1L\ndef withToll(n: Long) = n + toll");
    scala().run("spark.udf.register(\"with_toll\", withToll _)", "toll = 5");
    assertThat(
            sql()
                .record("select with_toll(id), with_toll(10) from range(1)")
                .tables()
                .get(0)
                .rows())
        .containsExactly(List.of("5", "15"));
  }

  @Test
  default void aFunctionMayReturnTheNotesClass() throws Exception {
    scala().run("case class Halves(low: Long, high: Long)\nval cut = 10");
    scala().run("val halve = udf((n: Long) => Halves(n % cut, n / cut))");
    assertThat(
            scala()
                .valueOf(
                    "spark.range(42, 43).select(halve($\"id\") as \"h\").select(\"h.*\").first"))
        .isEqualTo("[2,4]");
  }

  @Test
  default void anAggregatorObjectReadsItsState() throws Exception {
    scala()
        .run(
            """
            import org.apache.spark.sql.{Encoders, expressions}
            case class Tally(sum: Long)
            object CappedSum extends expressions.Aggregator[Long, Tally, Long] {
              var cap = 100L
              def zero = Tally(0)
              def reduce(tally: Tally, n: Long) = Tally(tally.sum + n.min(cap))
              def merge(a: Tally, b: Tally) = Tally(a.sum + b.sum)
              def finish(tally: Tally) = tally.sum
              val bufferEncoder = Encoders.product[Tally]
              val outputEncoder = Encoders.scalaLong
            }
            CappedSum.cap = 2
            """);
    assertThat(scala().valueOf("spark.range(5).as[Long].select(CappedSum.toColumn).first"))
        .isEqualTo("7");
    assertThat(scala().valueOf("spark.range(5).agg(udaf(CappedSum).apply($\"id\")).first"))
        .isEqualTo("[7]");
  }

  @Test
  default void anEnumerationHasAnEncoder() throws Exception {
    scala().run("object Size extends Enumeration { val Small, Large = Value }");
    scala().run("case class Shirt(size: Size.Value)");
    assertThat(scala().valueOf("Seq(Shirt(Size.Large)).toDS.repartition(2).map(_.size.id).first"))
        .isEqualTo("1");
  }

  @Test
  default void anAnalysisAsPeopleWriteItRuns() throws Exception {
    scala()
        .run(
            """
            import org.apache.spark.sql._
            import org.apache.spark.sql.functions._
            import org.apache.spark.sql.expressions.Window
            import org.apache.spark.ml.feature.VectorAssembler
            import org.apache.spark.ml.regression.LinearRegression

            val spark = SparkSession.builder().appName("rides").getOrCreate()
            import spark.implicits._
            """,
            """
            val Line = raw"(\\w+) (\\d+)km (\\d+)".r
            case class Ride(city: String, km: Double, fare: Double)
            def parse(line: String): Option[Ride] = line match {
              case Line(city, km, fare) => Some(Ride(city, km.toDouble, fare.toDouble))
              case _ => None
            }
            var rides = Seq("Oslo 1km 5", "# header", "Oslo 3km 9", "Riga 2km 7").toDS.flatMap(parse)
            rides.createOrReplaceTempView("rides")
            """,
            """
            val longest = rides.withColumn("rank", rank over Window.partitionBy('city).orderBy($"km".desc))
              .where($"rank" === 1)
            val features = new VectorAssembler().setInputCols(Array("km")).setOutputCol("features")
            val model = new LinearRegression().setLabelCol("fare").fit(features.transform(rides))
            """);
    assertThat(scala().valueOf("(longest.count, math.round(model.coefficients(0)))"))
        .isEqualTo("(2,2)");
  }

  @Test
  default void kryoEncodesAPlainClass() throws Exception {
    scala().run("val suffix = \"!\"\nclass Shout(text: String) { def loud = text + suffix }");
    assertThat(
            scala()
                .valueOf(
                    """
                    val shouts = org.apache.spark.sql.Encoders.kryo[Shout]
                    spark.range(1).map(n => new Shout("n" + n))(shouts).repartition(1).map(_.loud).first
                    """))
        .isEqualTo("n0!");
  }

  @Test
  default void anUnserializableValueInAFunctionIsNamed() throws Exception {
    scala().run("val codec = new Object\nval encode = udf((n: Long) => n + codec.hashCode)");
    assertThat(scala().failureOf("spark.range(1).select(encode($\"id\")).collect"))
        .hasMessageStartingWith("codec is not serializable");
  }
}
