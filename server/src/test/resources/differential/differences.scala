// == a closure takes only the values that it uses
// Aloft: 12.0
val neighbour = new Object
val factor = 2
class Scaler extends (Int => Int) with Serializable { def apply(n: Int) = n * factor }
say(sc.parallelize(1 to 3).map(new Scaler).sum)

// == an object need not be serializable
// Aloft: 18.0
object Plain { var factor = 1 }
Plain.factor = 3
say(sc.parallelize(1 to 3).map(_ * Plain.factor).sum)

// == a lazy val that needs Spark is evaluated on the driver
// Aloft: 9.0
lazy val rowCount = sc.range(0, 3).count
// --
say(sc.parallelize(1 to 3).map(_ => rowCount).sum)

// == a case object keeps its identity through a job
// Aloft: true
case object Marker
// --
say(sc.parallelize(Seq[AnyRef](Marker)).repartition(1).first eq Marker)

// == an object has a static instance, as in a compiled program
// Aloft: List(MODULE$, size)
object Compiled { val size = 1 }
say(Compiled.getClass.getDeclaredFields.map(_.getName).sorted.toList)

// == a serialized object is read back as itself, as in a compiled program
// Aloft: 2
object Weights extends Serializable { var first = 1 }
val clonedWeights = org.apache.commons.lang3.SerializationUtils.clone(Weights)
Weights.first = 2
say(clonedWeights.first)
