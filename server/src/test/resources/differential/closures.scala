// == a closure reads a val and a def of earlier paragraphs
val offset = 10
// --
def shifted(n: Int) = n + offset
// --
say(sc.parallelize(1 to 3).map(shifted).collect.toList)

// == a task's assignment stays in the task
var touched = 0
// --
say(sc.parallelize(1 to 4, 2).map { _ => touched += 1; touched }.collect.toList, touched)

// == a job sees a var's latest value
var threshold = 1
// --
val overThreshold = sc.parallelize(1 to 5).filter(_ > threshold)
// --
threshold = 3
say(overThreshold.count)

// == a job sees a collection's latest contents
val allowed = scala.collection.mutable.Set(1)
// --
allowed += 4
say(sc.parallelize(1 to 5).filter(n => allowed(n)).collect.toList)

// == a lazy random generator differs in each task
lazy val generator = new scala.util.Random
// --
say(sc.parallelize(1 to 60, 6).map(_ => generator.nextLong).collect.distinct.length)

// == a lazy random generator that the driver has used is copied
lazy val usedGenerator = new scala.util.Random(5)
// --
usedGenerator.nextInt(9)
say(sc.parallelize(1 to 4, 2).map(_ => usedGenerator.nextInt(1000)).collect.toList)

// == an object's random generator differs in each task
object Tokens extends Serializable { val source = new scala.util.Random; def next() = source.nextLong }
// --
say(Seq.fill(2)(sc.parallelize(1 to 40, 4).map(_ => Tokens.next()).collect).flatten.distinct.length)

// == an object's random generator differs in each task of a UDF
object Salts extends Serializable { private val source = new java.util.Random; def next() = source.nextLong }
// --
val salted = udf(() => Salts.next()).asNondeterministic
say(spark.range(0, 40, 1, 4).select(salted()).distinct.count)

// == a branch that never runs forces no lazy val
var forcings = 0
lazy val expensive = { forcings += 1; 7 }
// --
say(sc.parallelize(1 to 3).map(n => if (n < 0) expensive else n).sum, forcings)

// == a branch that never runs builds no object
var buildings = 0
object Unbuilt extends Serializable { buildings += 1; val n = 1 }
// --
say(sc.parallelize(1 to 3).map(n => if (n < 0) Unbuilt.n else n).sum, buildings)

// == a lazy val that tasks forced is still new to the driver
var basis = 1
lazy val doubledBasis = 2 * basis
// --
val inTasks = sc.parallelize(1 to 1).map(_ => doubledBasis).first
// --
basis = 5
say(inTasks, doubledBasis)

// == a lazy val knows its task
lazy val homePartition = org.apache.spark.TaskContext.getPartitionId
// --
say(sc.parallelize(1 to 3, 3).map(_ => homePartition).collect.toList)

// == an object that the driver has built keeps its lazy val for tasks
object HalfBuilt extends Serializable {
  val builtInTask = org.apache.spark.TaskContext.get != null
  lazy val forcedInTask = org.apache.spark.TaskContext.get != null
}
// --
say(HalfBuilt.builtInTask, sc.parallelize(1 to 1).map(_ => (HalfBuilt.builtInTask, HalfBuilt.forcedInTask)).first)

// == nested objects are built one by one
object Outer extends Serializable { var n = 1; object Inner extends Serializable { val seen = (n, org.apache.spark.TaskContext.get != null) } }
// --
Outer.n = 2
say(sc.parallelize(1 to 1).map(_ => Outer.Inner.seen).first, Outer.Inner.seen)

// == an object's state that the driver changed reaches tasks
object Tuning extends Serializable { var gain = 1; val peaks = scala.collection.mutable.ArrayBuffer(1) }
// --
Tuning.gain = 3; Tuning.peaks += 9
// --
say(sc.parallelize(1 to 2).map(_ * Tuning.gain + Tuning.peaks.max).collect.toList)

// == an unused object's var starts afresh in each task
object Sequence extends Serializable { var last = 100; def next() = { last += 1; last } }
// --
say(sc.parallelize(1 to 4, 2).map(_ => Sequence.next()).collect.toList, Sequence.last)

// == an unused object may hold what cannot be serialized
object Digest { val sha = java.security.MessageDigest.getInstance("SHA-256"); def of(text: String) = sha.digest(text.getBytes)(0) }
// --
say(sc.parallelize(Seq("a", "b"), 2).map(text => Digest.of(text)).collect.toList)

// == an object's body may update an accumulator in each task
val starts = sc.longAccumulator
// --
object Started extends Serializable { starts.add(1); val n = 1 }
// --
say(sc.parallelize(1 to 9, 3).map(_ => Started.n).sum, starts.value)

// == an object that fails to build fails its task
object Broken extends Serializable { val n: Int = "x".toInt }
// --
say(sc.parallelize(1 to 1).map(_ => try Broken.n.toString catch { case e: Exception => e.getClass.getName }).first)

// == an object that inherits a random generator
abstract class Sampler extends Serializable { val source = new scala.util.Random }
object Uniform extends Sampler { def next() = source.nextLong }
// --
say(Seq.fill(2)(sc.parallelize(1 to 20, 4).map(_ => Uniform.next()).collect).flatten.distinct.length)

// == each task has its own copy of the fields that an object inherits
class Tally extends Serializable { var seen = 0 }
object RowTally extends Tally
def tallies = sc.parallelize(1 to 8, 4).mapPartitions { rows => rows.foreach(_ => RowTally.seen += 1); Iterator(RowTally.seen) }.collect.toList
// --
say(tallies)
// --
RowTally.seen += 10
say(tallies, RowTally.seen)

// == an object that extends a seeded generator starts afresh in each task
object Seeded extends scala.util.Random(42)
// --
say(List.fill(2)(sc.parallelize(1 to 4, 4).map(_ => Seeded.nextInt(100)).collect.toList))

// == an unused object's superclass takes the current arguments
var stride = 2
class Stride(val length: Int) extends Serializable
object Pace extends Stride(stride)
def paces = sc.parallelize(1 to 2, 2).map(_ * Pace.length).collect.toList
// --
say(paces)
// --
stride = 10
say(paces, Pace.length)

// == an object with a trait's lazy val
trait Located extends Serializable { lazy val partition = org.apache.spark.TaskContext.getPartitionId }
object Locator extends Located
// --
say(sc.parallelize(1 to 2, 2).map(_ => Locator.partition).collect.toList)

// == transient values
@transient val notShipped = "here"
@transient lazy val remade = "task " + org.apache.spark.TaskContext.getPartitionId
// --
say(remade, sc.parallelize(1 to 2, 2).map(_ => (notShipped, remade)).collect.toList)

// == a class's lazy val is forced in each task
class Shuffler extends Serializable { lazy val source = new scala.util.Random }
val shuffler = new Shuffler
// --
say(sc.parallelize(1 to 20, 4).map(_ => shuffler.source.nextLong).distinct.count)

// == a task writes an object as JSON
object TaskConf extends Serializable { val mode = "fast"; var level = 1 }
def taskJson = sc.parallelize(1 to 1).map(_ => new com.google.gson.Gson().toJson(TaskConf)).first
// --
say(taskJson)
// --
TaskConf.level = 2
say(taskJson)

// == broadcasts and accumulators
val capitals = sc.broadcast(Map("fr" -> "Paris"))
val unknownCodes = sc.collectionAccumulator[String]
// --
say(sc.parallelize(Seq("fr", "xx")).flatMap { code =>
  if (!capitals.value.contains(code)) unknownCodes.add(code)
  capitals.value.get(code)
}.collect.toList, unknownCodes.value)

// == an accumulator of the note's own
class Longest extends org.apache.spark.util.AccumulatorV2[String, String] {
  private var best = ""
  def isZero = best.isEmpty
  def copy() = { val other = new Longest; other.best = best; other }
  def reset() = best = ""
  def add(word: String) = if (word.length > best.length) best = word
  def merge(other: org.apache.spark.util.AccumulatorV2[String, String]) = add(other.value)
  def value = best
}
// --
val longest = new Longest
sc.register(longest)
sc.parallelize(Seq("a", "ccc", "bb"), 3).foreach(word => longest.add(word))
say(longest.value)

// == a partitioner that is a class
class ByLength extends org.apache.spark.Partitioner {
  def numPartitions = 2
  def getPartition(key: Any) = key.toString.length % 2
}
// --
say(sc.parallelize(Seq("a", "bb", "ccc")).keyBy(identity).partitionBy(new ByLength).keys.glom.map(_.toList.sorted).collect.toList)

// == a partitioner that is an object of a library's class
object Thirds extends org.apache.spark.HashPartitioner(3)
// --
say(sc.parallelize(1 to 7).keyBy(identity).partitionBy(Thirds).glom.map(_.length).collect.toList)

// == an ordering of the note's own
val byLastLetter: Ordering[String] = Ordering.by(_.last)
// --
say(sc.parallelize(Seq("az", "by", "cx"), 2).takeOrdered(2)(byLastLetter).toList)

// == aggregating, joining and sorting pairs
val visits = sc.parallelize(Seq("a" -> 1, "b" -> 2, "a" -> 3), 2)
say(visits.aggregateByKey((0, 0))((t, n) => (t._1 + n, t._2 + 1), (a, b) => (a._1 + b._1, a._2 + b._2))
  .leftOuterJoin(sc.parallelize(Seq("a" -> "x"))).sortByKey().collect.toList)

// == seeded sampling
say(sc.parallelize(1 to 40, 2).sample(false, 0.2, 11).collect.toList, sc.parallelize(1 to 9, 3).randomSplit(Array(1.0, 1.0), 3).map(_.count).toList)

// == a cached RDD keeps what it computed
var multiplier = 2
// --
val cachedMultiples = sc.parallelize(1 to 3).map(_ * multiplier).cache
cachedMultiples.count
// --
multiplier = 100
say(cachedMultiples.sum)

// == a task's exception reaches the driver
class Overdrawn(val by: Int) extends RuntimeException("by " + by)
// --
say(scala.util.Try(sc.parallelize(1 to 1).foreach(n => throw new Overdrawn(n))).failed.get.getCause.getMessage)

// == a closure that holds an unserializable local is refused
say(scala.util.Try { val handle = new Object; sc.parallelize(1 to 2).map(_ + handle.hashCode).count }.failed.get.getMessage)

// == functions that call each other in a task
def isEven(n: Int): Boolean = n == 0 || isOdd(n - 1)
def isOdd(n: Int): Boolean = n != 0 && isEven(n - 1)
// --
say(sc.parallelize(1 to 3).map(isEven).collect.toList)

// == a Future in a task reads an object that the task built
object Bonus extends Serializable { val points = 5 }
// --
say(sc.parallelize(1 to 2, 2).map { n =>
  val bonus = Bonus
  scala.concurrent.Await.result(scala.concurrent.Future(n + bonus.points)(scala.concurrent.ExecutionContext.global), scala.concurrent.duration.Duration.Inf)
}.collect.toList)

// == a graph computation
say(org.apache.spark.graphx.Graph.fromEdgeTuples(sc.parallelize(Seq(1L -> 2L, 3L -> 4L), 1), 0).degrees.collect.sorted.toList)
