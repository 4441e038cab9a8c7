package aloft.repl;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class EchoTest extends ReplTestBase {
  @Test
  void eachDefinitionIsShownInOrderAfterTheOutput() throws Exception {
    assertThat(
            session.run(
                """
                import java.util.{List => JavaList}, java.io._
                case class Point(x: Int)
                val origin = Point(0)
                var `odd name` = Array(Array(1), Array(2))
                lazy val unknown: Int = ???
                def shift(by: Int) = origin.x + by
                object Plane
                trait Flat
                type Line = List[Point]
                private val unseen = 1
                val (done, nothing) = ((), null: String)
                println("first")
                """))
        .isEqualTo(
            """
            first
            import java.util.{List => JavaList}
            import java.io._
            defined class Point
            origin: Point = Point(0)
            odd name: Array[Array[Int]] = Array(Array(1), Array(2))
            unknown: Int = <lazy>
            def shift(by: Int): Int
            defined object Plane
            defined trait Flat
            defined type alias Line
            done: Unit = ()
            nothing: String = null""");
  }

  @Test
  void aValueClassIsShownAsItself() throws Exception {
    session.run("case class Metres(length: Double) extends AnyVal");
    assertThat(session.run("val walk = Metres(2)")).isEqualTo("walk: Metres = Metres(2.0)");
  }

  @Test
  void aLongValueIsCut() throws Exception {
    assertThat(session.run("val big = Array.fill(1000000)(\"😀\")"))
        .hasSizeLessThan(2000)
        .endsWith("...");
  }

  @Test
  void aValueOfSeveralLinesStartsOnItsOwn() throws Exception {
    assertThat(session.run("val poem = \"a\\nb\"")).isEqualTo("poem: String =\na\nb");
  }

  @Test
  void whatIsEndlessOrUsedUpByReadingIsLeftAlone() throws Exception {
    session.run("val endless = Stream.from(1)\nval once = Iterator(1, 2)\nval view = endless.view");
    assertThat(session.valueOf("once.sum + endless(2)")).isEqualTo("6");
  }

  @Test
  void aBrokenToStringDoesNotFailTheParagraph() throws Exception {
    assertThat(session.run("val shy = new { override def toString = ???; def n = 1 }"))
        .contains("<toString threw scala.NotImplementedError");
    assertThat(session.valueOf("shy.n")).isEqualTo("1");
  }
}
