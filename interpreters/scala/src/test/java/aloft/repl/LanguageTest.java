package aloft.repl;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keeping values in slots leaves Scala meaning what it means in a source file. */
class LanguageTest extends ReplTestBase {
  @ParameterizedTest
  @ValueSource(strings = {"", "  \n", "// a remark", "/* another */"})
  void aParagraphMayHoldNoCode(String paragraph) throws Exception {
    assertThat(session.run(paragraph)).isEmpty();
  }

  @Test
  void aParagraphIsReadAsAWhole() throws Exception {
    assertThat(
            session.valueOf(
                """
                class Coin private (val cents: Int)
                object Coin { def mint(n: Int) = new Coin(ping(n)) }
                def ping(n: Int): Int = if (n == 0) 0 else pong(n - 1) + 1
                def pong(n: Int): Int = ping(n)
                List(1, 2)
                  // a remark inside the chain
                  .map(Coin.mint)
                  .map(_.cents) sum
                // and one at the end"""))
        .isEqualTo("3");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "Boolean | true | false",
        "Byte | 7 | 0",
        "Short | 7 | 0",
        "Char | 'x' | 0.toChar",
        "Int | 7 | 0",
        "Long | 1L << 40 | 0L",
        "Float | 1.5f | 0f",
        "Double | 1.5 | 0.0",
        "String | \"x\" | null",
        "Unit | () | ()"
      })
  void valuesOfEachTypeAreKept(String type, String value, String zero) throws Exception {
    session.run(
        """
        val fixed: TYPE = VALUE
        lazy val late: TYPE = VALUE
        var loose: TYPE = _
        @volatile var shared: TYPE = ZERO
        val startedAtZero = List(loose) == List(ZERO)
        """
            .replace("TYPE", type)
            .replace("VALUE", value)
            .replace("ZERO", zero));
    assertThat(
            session.valueOf(
                "loose = fixed; shared = late",
                "startedAtZero && Set[%s](fixed, late, loose, shared, %s).size == 1"
                    .formatted(type, value)))
        .isEqualTo("true");
  }

  @Test
  void patternsDefineValues() throws Exception {
    session.run(
        """
        val Date = "(\\\\d+)-(\\\\d+)".r
        val Date(year, month) = "2024-05"
        var (low, high) = (1, 9)
        val head :: tail = List(1, 2, 3)
        lazy val (left, right) = ("l", "r")
        """);
    assertThat(session.valueOf("low += head", "(year, month, low, high, tail, left + right)"))
        .isEqualTo("(2024,05,2,9,List(2, 3),lr)");
  }

  @Test
  void aLazyValueIsEvaluatedOnceOnFirstUse() throws Exception {
    assertThat(session.run("lazy val costly = { print(\"working \"); 5 }"))
        .doesNotContain("working");
    assertThat(session.run("print(costly + costly)")).isEqualTo("working 10");
    assertThat(session.run("print(costly)")).isEqualTo("5");
  }

  @Test
  void aLazyValueThatThrewIsTriedAgain() throws Exception {
    session.run("var divisor = 0\nlazy val share = this.synchronized(12 / divisor)");
    assertThat(session.failureOf("share")).hasMessageContaining("/ by zero");
    assertThat(session.valueOf("divisor = 4; share")).isEqualTo("3");
  }

  @Test
  void manyLazyValuesAreIndependent() throws Exception {
    session.run(
        Stream.iterate(0, n -> n < 70, n -> n + 1)
            .map(n -> "lazy val many%d = %d\n".formatted(n, n))
            .reduce("", String::concat));
    assertThat(session.valueOf("many69 + many1 + many33")).isEqualTo("103");
  }

  @Test
  void anObjectsBodyRunsOnceOnFirstUse() throws Exception {
    assertThat(session.run("object Greeter { print(\"hello \"); def name = \"you\" }"))
        .doesNotContain("hello");
    assertThat(session.run("print(Greeter.name)")).isEqualTo("hello you");
    assertThat(session.run("print(Greeter.name)")).isEqualTo("you");
  }

  @Test
  void anObjectsBodyMayWaitForOtherThreads() throws Exception {
    session.run(
        """
        object Threaded {
          val step = 2
          var total = 0
          val helper = new Thread(() => total += step)
          helper.start(); helper.join()
        }
        """);
    assertThat(session.valueOf("Threaded.total")).isEqualTo("2");
  }

  @Test
  void objectsInheritAndNest() throws Exception {
    session.run(
        """
        trait Counting { val step = 2; var count = 0; lazy val label = "n" + count; object Inner }
        abstract class Named(val name: String) { def size: Int; val initialSize = size }
        object Outer extends Named("outer") with Counting {
          lazy val size = 3
          private[this] var hidden = 1
          private val base = 10
          lazy val derived = base + 1
          def bump() = List(1, 2).foreach { n => hidden += n; count += step }
          def peek = hidden
          object Nested { var depth = size + 1 }
        }
        """);
    assertThat(
            session.valueOf(
                "Outer.bump(); Outer.Nested.depth += 1",
                "import Outer._\n(name, initialSize, label, peek, derived, Nested.depth, Inner eq Inner)"))
        .isEqualTo("(outer,3,n4,4,11,5,true)");
  }

  @Test
  void anApplicationRunsWhenItsMainIsCalled() throws Exception {
    session.run("object Program extends App { val word = args(0); print(word) }");
    assertThat(session.run("Program.main(Array(\"go\"))")).isEqualTo("go");
  }

  @Test
  void aValueReadBeforeItsAssignmentIsZero() throws Exception {
    assertThat(session.valueOf("def peek = later\nval early = peek\nval later = 5\n(early, peek)"))
        .isEqualTo("(0,5)");
  }

  @Test
  void controlFlowWorksAtTheTopLevel() throws Exception {
    assertThat(
            session.valueOf(
                """
                var steps = List.empty[Any]
                try steps ::= "x".toInt catch { case _: Exception => steps ::= "caught" }
                finally steps ::= "finally"
                val parsed = try "7".toLong catch { case _: Exception => 0L }
                for (n <- 1 to 3 if n != 2) steps ::= n
                steps ::= (if (parsed > 0) new StringBuilder("a") else new java.util.Date)
                steps.reverse
                """))
        .isEqualTo("List(caught, finally, 1, 3, a)");
  }

  @Test
  void aVolatileVarIsSeenByAnotherThread() throws Exception {
    assertThat(
            session.valueOf(
                """
                @volatile var stop = false
                val spinner = new Thread(() => while (!stop) {})
                spinner.start(); stop = true; spinner.join()
                spinner.isAlive
                """))
        .isEqualTo("false");
  }

  @Test
  void genericsSpecializationAndStructuralTypesWork() throws Exception {
    session.run(
        """
        val offset = 1
        class Cell[@specialized(Int) A](val content: A) extends (() => Int) { def apply() = offset }
        val duck = new { def quack = offset + 1 }
        """);
    assertThat(session.valueOf("val cell = new Cell(3)\ncell.content + cell() + duck.quack"))
        .isEqualTo("6");
  }

  @Test
  void reflectionFindsTheNotesTypes() throws Exception {
    session.run("case class Seen(n: Int)\nimport scala.reflect.runtime.universe.typeOf");
    assertThat(session.valueOf("(typeOf[Seen].typeSymbol.name, classOf[Seen].getSimpleName)"))
        .isEqualTo("(Seen,Seen)");
  }

  @Test
  void reflectionReadsAndWritesAnObjectsFields() throws Exception {
    session.run(
        """
        object Options { val name = "n"; var level = 1; lazy val late = 2L; def next = level + 1 }
        def field(name: String) = {
          val found = Options.getClass.getDeclaredField(name); found.setAccessible(true); found
        }
        """);
    assertThat(
            session.valueOf(
                "Options.level = 3; Options.late; List(\"name\", \"level\", \"late\").map(field(_).get(Options))"))
        .isEqualTo("List(n, 3, 2)");
    assertThat(session.valueOf("field(\"level\").set(Options, 7); Options.next")).isEqualTo("8");
  }

  @Test
  void allThatExecutorsLoadIsJava8() throws Exception {
    session.run("val text = \"a\" + predefined\nList(1).map(_ + text)");
    try (Stream<Path> files = Files.walk(workspace.folder())) {
      assertThat(files.filter(Files::isRegularFile))
          .hasSizeGreaterThan(10)
          .allSatisfy(file -> assertThat(Files.readAllBytes(file)[7]).isEqualTo((byte) 52));
    }
  }
}
