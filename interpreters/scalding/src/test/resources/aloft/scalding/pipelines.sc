// A paragraph that builds each random pipeline twice: of pipes, and of plain collections.
import java.nio.file.{Files, Paths}
type Row = (Any, Int)

/** Keys, in lists of those that the ordering takes for the same key. */
case class Keys(name: String, order: Ordering[Any], classes: List[List[Any]]) {
  val all = classes.flatten.toVector
  def classOf(key: Any): Int = classes.indexWhere(same => order.equiv(same.head, key))
}
def keys[K](name: String, classes: List[K]*)(implicit order: Ordering[K]) =
  Keys(name, order.asInstanceOf[Ordering[Any]], classes.toList)
def decimals(texts: String*) = texts.map(new java.math.BigDecimal(_)).toList
case class Visit(page: Int, time: Long) extends Ordered[Visit] { def compare(that: Visit) = page - that.page }

val kindsOfKeys = Vector(
  keys("strings", List("a"), List("b"), List("ab"), List("é"), List("key")),
  keys("any case", List("a", "A"), List("key", "KEY", "Key"), List("é", "É"))(Ordering.by(_.toLowerCase)),
  keys("decimals", decimals("2.5", "2.50"), decimals("0", "0.00"), decimals("10", "1E+1")),
  keys("doubles", List((0.0, 1)), List((-0.0, 1)), List((Double.NaN, 1)), List((1.5, 2))),
  keys("arrays", List(Array(1), Array(1)), List(Array(1, 2), Array(1, 2)), List(Array[Int]()))(Ordering.by(_.toIterable)),
  keys("options", List((Option(1L), "a")), List((None, "a")), List((Option(1L), "b"))),
  keys("records", List(Visit(1, 5), Visit(1, 6)), List(Visit(2, 5), Visit(2, 7)), List(Visit(3, 0)))
)

/** In `rows`, a key is the number of its class. `calls` is how often each counting function runs. */
case class Both(name: String, pipe: TypedPipe[Row], rows: List[(Int, Int)], calls: Map[String, Long])

def grouped(rows: List[(Int, Int)]) = rows.groupBy(_._1).map { case (k, all) => (k, all.map(_._2)) }.toList
def mixed(left: Option[Int], right: Option[Int]) = (left.getOrElse(-1) * 31 + right.getOrElse(-2)) % 1000
def fold(values: Iterator[Int]) = values.foldLeft(7)((sum, v) => (sum * 31 + v) % 1000)

def joined(left: List[(Int, Int)], right: List[(Int, Int)], keepLeft: Boolean, keepRight: Boolean) = {
  def side(rows: List[(Int, Int)], key: Int, optional: Boolean) = rows.filter(_._1 == key).map(row => Option(row._2)) match {
    case Nil if optional => List(None)
    case values          => values
  }
  for {
    key <- (left ++ right).map(_._1).distinct
    first <- side(left, key, keepRight)
    second <- side(right, key, keepLeft)
  } yield (key, mixed(first, second))
}

def origin(random: scala.util.Random, keys: Keys): Both = {
  val picks = List.fill(1 + random.nextInt(12))((random.nextInt(keys.all.size), random.nextInt(200) - 100))
  val rows = picks.map { case (pick, v) => (keys.classOf(keys.all(pick)), v) }
  val source = if (random.nextBoolean()) TypedPipe.from(picks) else {
    val file = Paths.get(dir, s"rows${random.nextLong()}.tsv")
    Files.write(file, picks.map { case (pick, v) => s"$pick\t$v\n" }.mkString.getBytes)
    TypedPipe.from(TypedTsv[(Int, Int)](file.toString))
  }
  Both("source", source.map { case (pick, v) => (keys.all(pick), v) }, rows, Map.empty)
}

def next(random: scala.util.Random, keys: Keys, label: String, in: Both, other: Both): Both = {
  val order = keys.order
  val n = 1 + random.nextInt(3)
  val calls = Stat(label)
  def one(name: String, pipe: TypedPipe[Row], rows: List[(Int, Int)], count: Int = 0) =
    Both(s"$label:$name(${in.name})", pipe, rows, in.calls + (label -> count.toLong))
  def two(name: String, pipe: TypedPipe[Row], rows: List[(Int, Int)]) =
    Both(s"$label:$name(${in.name}, ${other.name})", pipe, rows, in.calls ++ other.calls)
  val (left, right) = (in.pipe.group(order), other.pipe.group(order))
  def rowsJoined(keepLeft: Boolean, keepRight: Boolean) = joined(in.rows, other.rows, keepLeft, keepRight)
  def newKey(v: Int) = keys.all(v.abs % keys.all.size)
  def sortedFold = left.withReducers(n).sorted.reverse.mapValueStream { vs => calls.inc(); Iterator(fold(vs), n) }
  val folded = grouped(in.rows).flatMap { case (k, vs) => List((k, fold(vs.sorted.reverseIterator)), (k, n)) }
  random.nextInt(19) match {
    case 0 | 1 =>
      val pipe = in.pipe.map { case (_, v) => calls.inc(); (newKey(v), v + n) }
      one("map", pipe, in.rows.map { case (_, v) => (keys.classOf(newKey(v)), v + n) }, in.rows.size)
    case 2 =>
      val pipe = in.pipe.flatMap { row => calls.inc(); List.fill(row._2.abs % 3)(row) }
      one("flatMap", pipe, in.rows.flatMap(row => List.fill(row._2.abs % 3)(row)), in.rows.size)
    case 3 if n == 1 =>
      val pipe = left.filterKeys { key => calls.inc(); keys.classOf(key) != 1 }.toTypedPipe
      one("filterGroups", pipe, in.rows.filter(_._1 != 1), grouped(in.rows).size)
    case 3 if n == 2 =>
      val pipe = in.pipe.filterKeys { key => calls.inc(); keys.classOf(key) != 1 }
      one("filterKeys", pipe, in.rows.filter(_._1 != 1), in.rows.size)
    case 3 =>
      one("filter", in.pipe.filter { row => calls.inc(); row._2 % n == 0 }, in.rows.filter(_._2 % n == 0), in.rows.size)
    case 4 => one("sum", left.sum.withReducers(n).toTypedPipe, grouped(in.rows).map { case (k, vs) => (k, vs.sum) })
    case 5 => one("distinct", in.pipe.distinct(Ordering.Tuple2(order, Ordering.Int)), in.rows.distinct)
    case 6 => one("sortedFold", sortedFold.toTypedPipe, folded, folded.size / 2)
    case 7 =>
      val shared = sortedFold
      val rows = grouped(folded).flatMap { case (k, vs) => List((k, vs.head), (k, fold(vs.iterator))) }
      one("forkedGroup", shared.take(1).toTypedPipe ++ shared.mapValueStream(vs => Iterator(fold(vs))), rows, folded.size / 2)
    case 8 => if (n == 1) one("force", in.pipe.forceToDisk, in.rows) else one("fork", in.pipe.fork, in.rows)
    case 9 => one("shard", in.pipe.shard(n), in.rows)
    case 10 | 11 => two("merge", in.pipe ++ other.pipe, in.rows ++ other.rows)
    case 12 =>
      val pipe = left.join(right).withReducers(n).mapValues(v => mixed(Some(v._1), Some(v._2)))
      two("join", pipe.toTypedPipe, rowsJoined(false, false))
    case 13 => two("leftJoin", left.leftJoin(right).toTypedPipe.mapValues(v => mixed(Some(v._1), v._2)), rowsJoined(true, false))
    case 14 =>
      val pipe = left.outerJoin(right).withReducers(n).toTypedPipe
      two("outerJoin", pipe.mapValues(v => mixed(v._1, v._2)), rowsJoined(true, true))
    case 15 => two("hashJoin", in.pipe.hashJoin(right).mapValues(v => mixed(Some(v._1), Some(v._2))), rowsJoined(false, false))
    case 16 => two("hashLeftJoin", in.pipe.hashLeftJoin(right).mapValues(v => mixed(Some(v._1), v._2)), rowsJoined(true, false))
    case 17 =>
      val pipe = left.join(right.max).join(left.min).mapValues { case ((v, most), least) => mixed(Some(v - least), Some(most)) }
      val least = grouped(in.rows).toMap.mapValues(_.min)
      val most = grouped(other.rows).map { case (k, vs) => (k, vs.max) }
      two("joinOfThree", pipe.toTypedPipe, joined(in.rows.map { case (k, v) => (k, v - least(k)) }, most, false, false))
    case 18 =>
      val pipe = in.pipe.mapWithValue(other.pipe.values.sum) { case ((k, v), total) => (k, mixed(Some(v), total)) }
      two("withValue", pipe, in.rows.map { case (k, v) => (k, mixed(Some(v), other.rows.map(_._2).reduceOption(_ + _))) })
  }
}

/** Runs the pipes together, in one of three ways, and returns their rows and the counters. */
def runTogether(pipes: List[TypedPipe[(Int, Int)]], way: Int): (Seq[Iterable[(Int, Int)]], StatKey => Long) =
  if (way == 0) {
    val (rows, counters) = execute(Execution.sequence(pipes.map(_.toIterableExecution)).getCounters)
    (rows, counters(_))
  } else {
    val sinks = pipes.map(_ => TypedTsv[(Int, Int)](s"$dir/out-${java.util.UUID.randomUUID}"))
    if (way == 1) pipes.head.write(sinks.head) else pipes.head.toPipe(('k, 'v)).write(sinks.head)
    pipes.zip(sinks).tail.foreach { case (pipe, sink) => pipe.write(sink) }
    val counters = ExecutionCounters.fromJobStats(run.get)
    (sinks.map(TypedPipe.from(_).toList), counters(_))
  }

/** Each step goes on from the last, and may use any earlier one again, which makes forks. */
def compare(seed: Int): Unit = {
  val random = new scala.util.Random(new java.util.SplittableRandom(seed).nextLong())
  val keys = kindsOfKeys(seed % kindsOfKeys.size)
  val made = (1 to 3 + random.nextInt(3)).foldLeft(List.fill(2)(origin(random, keys))) { (made, number) =>
    val step = next(random, keys, s"s$number", made.head, made(random.nextInt(made.size)))
    if (step.rows.size > 2000) made else step :: made
  }
  val wanted = List(made.head, made(random.nextInt(made.size))).distinct
  val calls = wanted.flatMap(_.calls).distinct.sorted
  def outcome() = {
    val (rows, counter) = runTogether(wanted.map(_.pipe.map { case (k, v) => (keys.classOf(k), v) }), seed % 3)
    (rows.map(_.toList.sorted).toList, calls.map { case (label, _) => (label, counter(label)) })
  }
  println(s"${keys.name}: ${wanted.map(_.name).mkString(" and ")}")
  println((wanted.map(_.rows.sorted), calls))
  useStrictLocalMode()
  println(outcome())
  useHdfsMode()
  println(outcome())
}
