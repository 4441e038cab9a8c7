// == a linear regression
val points = Seq((1.0, 3.0), (2.0, 5.0), (3.0, 7.0), (4.0, 9.0)).toDF("x", "label")
val features = new org.apache.spark.ml.feature.VectorAssembler().setInputCols(Array("x")).setOutputCol("features").transform(points)
val line = new org.apache.spark.ml.regression.LinearRegression().fit(features)
say(f"${line.coefficients(0)}%.4f ${line.intercept}%.4f")

// == a model predicts inside a UDF
val predicted = udf((x: Double) => math.round(line.predict(org.apache.spark.ml.linalg.Vectors.dense(x))))
say(spark.range(5, 7).select(predicted($"id")).collect.toList)

// == seeded k-means
say(new org.apache.spark.ml.clustering.KMeans().setK(2).setSeed(1).setMaxIter(2).setInitMode("random").fit(features).clusterCenters.map(_(0)).sorted.toList)

// == a text pipeline
locally {
  import org.apache.spark.ml.feature._
  val texts = Seq("the red fox", "a red hen").toDF("text")
  val model = new org.apache.spark.ml.Pipeline().setStages(Array(
    new Tokenizer().setInputCol("text").setOutputCol("words"),
    new StopWordsRemover().setInputCol("words").setOutputCol("kept"),
    new HashingTF().setInputCol("kept").setOutputCol("counts").setNumFeatures(8))).fit(texts)
  say(model.transform(texts).select("counts").collect.toList)
}

// == a transformer of the note's own
class Shout(val uid: String) extends org.apache.spark.ml.UnaryTransformer[String, String, Shout] {
  def createTransformFunc = _.toUpperCase
  def outputDataType = org.apache.spark.sql.types.StringType
}
// --
say(new Shout("shout").setInputCol("value").setOutputCol("loud").transform(Seq("hey").toDS.repartition(1)).first)

// == a transformer in a package is saved and loaded
package corpus.ml
import org.apache.spark.ml.UnaryTransformer
import org.apache.spark.ml.param.IntParam
import org.apache.spark.ml.util._
class Repeat(val uid: String) extends UnaryTransformer[String, String, Repeat] with DefaultParamsWritable {
  val times = new IntParam(this, "times", "how often")
  def createTransformFunc = _ * $(times)
  def outputDataType = org.apache.spark.sql.types.StringType
}
object Repeat extends DefaultParamsReadable[Repeat]
// --
locally {
  val repeat = new corpus.ml.Repeat("repeat").setInputCol("value").setOutputCol("more")
  val words = Seq("ab").toDS.repartition(1)
  new org.apache.spark.ml.Pipeline().setStages(Array(repeat.set(repeat.times, 3))).fit(words).save(folder + "/model")
  say(org.apache.spark.ml.PipelineModel.load(folder + "/model").transform(words).first)
}

// == the older MLlib's statistics
say(org.apache.spark.mllib.stat.Statistics.colStats(sc.parallelize(1 to 3).map(n => org.apache.spark.mllib.linalg.Vectors.dense(n, 2 * n))).mean)

// == a stream is aggregated into memory
spark.range(6).coalesce(1).write.json(folder + "/events")
def events = spark.readStream.schema("id long").json(folder + "/events")
def once = org.apache.spark.sql.streaming.Trigger.AvailableNow
// --
events.groupBy(($"id" % 2).as("kind")).count.writeStream.outputMode("complete").format("memory").queryName("kinds").trigger(once).start.awaitTermination()
say(spark.table("kinds").orderBy("kind").collect.toList)

// == foreachBatch changes the note's var and has a session
var batchTotal = 0L
// --
events.writeStream.foreachBatch { (batch: org.apache.spark.sql.DataFrame, id: Long) =>
  batchTotal += batch.agg(sum("id")).first.getLong(0) + org.apache.spark.sql.SparkSession.getActiveSession.size
}.trigger(once).start.awaitTermination()
say(batchTotal)

// == a stream is written to a table
events.writeStream.option("checkpointLocation", folder + "/checkpoint").trigger(once).toTable("streamed").awaitTermination()
say(spark.table("streamed").count)

// == a stream keeps state in a case class
case class Running(total: Long)
// --
events.as[Long].groupByKey(_ % 2).mapGroupsWithState { (key: Long, ids: Iterator[Long], state: org.apache.spark.sql.streaming.GroupState[Running]) =>
  state.update(Running(state.getOption.fold(0L)(_.total) + ids.sum))
  (key, state.get)
}.writeStream.outputMode("update").format("memory").queryName("totals").trigger(once).start.awaitTermination()
say(spark.table("totals").orderBy("_1").collect.toList)

// == a stream's writer runs in tasks
val written = sc.longAccumulator
// --
class Adding extends org.apache.spark.sql.ForeachWriter[Long] {
  def open(partition: Long, epoch: Long) = true
  def process(id: Long) = written.add(id)
  def close(failure: Throwable) = ()
}
// --
events.as[Long].writeStream.foreach(new Adding).trigger(once).start.awaitTermination()
say(written.value)
