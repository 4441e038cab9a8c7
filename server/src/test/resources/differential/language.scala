// == a class and its companion
class Celsius private (val degrees: Double) { override def toString = degrees.toString + "C" }
object Celsius { def fromKelvin(k: Double) = new Celsius(k - 273) }
say(Celsius.fromKelvin(300))

// == patterns in definitions
val Stamp = """(\d+):(\d+)""".r
val Stamp(hours, minutes) = "09:45"
val first :: others = List(3, 4, 5)
// --
say(hours, minutes, first, others)

// == a redefinition leaves older code with the older value
val tariff = 1
def oldTariff = tariff
// --
val tariff = "two"
// --
say(oldTariff, tariff)

// == a var is shared by all that use it
var tally = 0
def count1() = tally += 1
// --
count1(); count1(); tally *= 10
// --
say(tally)

// == the order of initialization
var trail = List.empty[String]
lazy val lastOne = { trail :+= "lazy"; 1 }
object Middle { trail :+= "object"; val n = 2 }
val eager = { trail :+= "val"; 3 }
// --
say(trail, Middle.n + lastOne + lastOne, trail)

// == a val that is read before it is assigned
object Early { val before = after + 1; val after = 5 }
say(Early.before, Early.after)

// == traits are linearized
trait Sound { def noise = "s" }
trait Loud extends Sound { override def noise = super.noise + "l" }
trait Echoing extends Sound { override def noise = super.noise + "e" }
object Hall extends Sound with Echoing with Loud
say(Hall.noise)

// == a superclass's constructor sees an object's val before its assignment
abstract class Sized { def size: Int; val atFirst = size }
object Box extends Sized { val size = 4 }
say(Box.atFirst, Box.size)

// == implicit classes and parameters
implicit class Tripled(n: Int) { def tripled = 3 * n }
case class Currency(sign: String)
def price(n: Int)(implicit currency: Currency) = currency.sign + n
// --
say(price(2.tripled)(Currency("$")), { implicit val euro = Currency("E"); price(1) })

// == a type class
trait Render[A] { def text(a: A): String }
object Render {
  implicit val ints: Render[Int] = n => "#" + n
  implicit def lists[A](implicit each: Render[A]): Render[List[A]] = _.map(each.text).mkString("+")
}
// --
say(implicitly[Render[List[Int]]].text(List(1, 2)))

// == sealed types and extractors
sealed trait Expr
case class Num(n: Int) extends Expr
case class Plus(a: Expr, b: Expr) extends Expr
object Even { def unapply(n: Int) = if (n % 2 == 0) Some(n / 2) else None }
def evaluate(e: Expr): Int = e match {
  case Num(Even(half)) => half
  case Num(n) => n
  case Plus(a, b) => evaluate(a) + evaluate(b)
}
say(evaluate(Plus(Num(8), Num(3))))

// == an enumeration
object Season extends Enumeration { val Spring, Summer = Value; val Winter = Value(9, "cold") }
// --
say(Season.values.toList, Season.withName("cold").id, Season.Spring < Season.Summer)

// == default, named, repeated and by-name arguments
var asked = 0
def wrap(text: => String, left: String = "<", right: String = ">")(more: Int*) =
  left + text + text + right + more.sum
say(wrap({ asked += 1; "a" }, right = "]")(List(1, 2): _*), asked)

// == tail calls and a return from a closure
@annotation.tailrec final def downTo0(n: Int, sum: Long = 0): Long = if (n == 0) sum else downTo0(n - 1, sum + n)
def firstOver(limit: Int): Int = { (1 to 9).foreach(n => if (n * n > limit) return n); -1 }
say(downTo0(200000), firstOver(20))

// == try, catch and finally
var visited = ""
val rescued = try { visited += "t"; "x".toInt } catch { case _: NumberFormatException => visited += "c"; -1 } finally visited += "f"
say(visited, rescued)

// == a value class
case class Grams(n: Int) extends AnyVal { def +(other: Grams) = Grams(n + other.n) }
// --
val flour = Grams(2) + Grams(3)
// --
say(flour, List(flour).contains(Grams(5)))

// == abstract types and inner classes
class Graph { type Label = String; class Node(val label: Label) }
val graph = new Graph
// --
val node: graph.Node = new graph.Node("n")
say(node.label)

// == a lazy list defined by itself
lazy val fibonacci: LazyList[BigInt] = BigInt(0) #:: BigInt(1) #:: fibonacci.zip(fibonacci.tail).map(p => p._1 + p._2)
// --
say(fibonacci(90))

// == a lazy val that throws is tried again
var attempts = 0
lazy val flaky = { attempts += 1; if (attempts < 2) sys.error("no") else attempts }
say(scala.util.Try(flaky).isFailure, flaky, flaky)

// == numbers and their formatting
say(Int.MaxValue + 1, 7 / 2, -7 % 3, 0.1 + 0.2, 1e21, 'a' + 1, BigDecimal("1.10") * 3, f"${2.0 / 3}%.3f", 1L << 62)

// == for comprehensions and partial functions
val halve: PartialFunction[Int, Int] = { case n if n % 2 == 0 => n / 2 }
say(for { a <- 1 to 3; b = a * a; c <- List(a, b).collect(halve) } yield (a, c))

// == renamed imports
import scala.collection.mutable.{LinkedHashMap => Ordered2}
// --
say(Ordered2("b" -> 1, "a" -> 2).keys.toList)

// == a structural type and Dynamic
import scala.language.{dynamics, reflectiveCalls}
object Anything extends Dynamic { def selectDynamic(name: String) = name.reverse }
def lengthOf(thing: { def length(): Int }) = thing.length()
say(Anything.stressed, lengthOf("four"))

// == an application
object Greeting extends App { val who = args(0); say("hello " + who) }
// --
Greeting.main(Array("you"))

// == type tags and class tags
import scala.reflect.runtime.universe.typeOf
case class Tagged(id: Long, tags: Seq[String])
def filled[A: scala.reflect.ClassTag](a: A) = Array.fill(2)(a)
// --
say(typeOf[Tagged].decls.filter(_.isPrivate).map(_.name.toString.trim).toList, filled(Tagged(1, Nil)).length)

// == Java serialization of a case class and a case object
case class Parcel(weight: Int)
case object NoParcel
def roundTrip(value: AnyRef) = {
  val serializer = new org.apache.spark.serializer.JavaSerializer(new org.apache.spark.SparkConf).newInstance
  serializer.deserialize[AnyRef](serializer.serialize(value))
}
// --
say(roundTrip(Parcel(3)), roundTrip(NoParcel))

// == reflection lists an object's fields
object Columns { val Id = "id"; val Amount = "amount"; var Spare = "spare" }
// --
say(Columns.getClass.getDeclaredFields.filter(_.getType == classOf[String]).map { field =>
  field.setAccessible(true); field.getName -> field.get(Columns)
}.toList)

// == reflection lists an object's getters
object Regions { val North = "n"; val South = "s" }
// --
say(Regions.getClass.getDeclaredMethods.filter(_.getReturnType == classOf[String]).map(_.invoke(Regions).toString).sorted.toList)

// == reflection sets an object's var
object Flags { var verbose = false; def describe = "verbose=" + verbose }
val verboseField = Flags.getClass.getDeclaredField("verbose")
verboseField.setAccessible(true); verboseField.setBoolean(Flags, true)
say(Flags.describe)

// == Gson writes an object
object GsonConf { val host = "h"; val port = 80; var retries = 1 }
// --
GsonConf.retries = 2
say(new com.google.gson.Gson().toJson(GsonConf))

// == json4s writes an object
object Json4sConf { val host = "h"; val port = 80; val paths = List("a", "b") }
// --
say(org.json4s.jackson.Serialization.write(Json4sConf)(org.json4s.DefaultFormats + org.json4s.FieldSerializer[Json4sConf.type]()))

// == Jackson writes an object
object JacksonConf { val host = "h"; val limits = Map("a" -> 1) }
// --
say(new com.fasterxml.jackson.databind.ObjectMapper()
  .registerModule(com.fasterxml.jackson.module.scala.DefaultScalaModule).writeValueAsString(JacksonConf))

// == a package gives classes their real names
package corpus.geometry
case class Point(x: Int, y: Int)
object Point { val origin = Point(0, 0) }
// --
import corpus.geometry.Point
say(Point.origin, sc.parallelize(1 to 2).map(n => Point(n, n).getClass.getName).first, Seq(Point(1, 2)).toDS.map(_.y).first)

// == an object in a package lives once in each JVM
package corpus.counting
object Tickets { private val last = new java.util.concurrent.atomic.AtomicInteger; def next() = last.incrementAndGet() }
// --
say(sc.parallelize(1 to 4, 4).map(_ => corpus.counting.Tickets.next()).collect.sorted.toList)
