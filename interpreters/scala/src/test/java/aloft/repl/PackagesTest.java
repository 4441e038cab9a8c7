package aloft.repl;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import aloft.repl.kit.Session;
import org.junit.jupiter.api.Test;

/** Paragraphs that start with {@code package}. */
class PackagesTest extends ReplTestBase {
  @Test
  void classesHaveTheirRealNamesInEverySession() throws Exception {
    assertThat(
            session.run(
                """
                /* The shop's records. */
                package shop.model
                case class Item(price: Int)
                trait Priced
                object Item { val free = Item(0) }
                """))
        .isEqualTo(
            "defined class shop.model.Item\ndefined trait shop.model.Priced\ndefined object shop.model.Item");
    assertThat(session.valueOf("import shop.model._", "(Item.free, classOf[Item].getName)"))
        .isEqualTo("(Item(0),shop.model.Item)");
    assertThat(openSession().valueOf("shop.model.Item(2)")).isEqualTo("Item(2)");
  }

  @Test
  void laterParagraphsAddToAPackage() throws Exception {
    session.run(
        "package zoo\nclass Animal(val legs: Int)",
        "import zoo._\nval snake = new Animal(0)",
        "package zoo { object Cat extends Animal(4) }",
        "package object zoo { def legsOf(all: Animal*) = all.map(_.legs).sum }");
    assertThat(session.valueOf("legsOf(snake, Cat)")).isEqualTo("4");
  }

  @Test
  void theSameCodeMayRunAgainAndChangedCodeChangesNothing() throws Exception {
    String code = "package bank\ncase class Account(cents: Int) { def fee = 1 }";
    session.run(code, "val kept = bank.Account(5)", code, "// A remark.\n" + code + "\nclass Loan");
    assertThat(session.failureOf(code.replace("= 1", "= 2") + "\nclass Vault"))
        .hasMessageStartingWith("bank.Account is already defined with other code")
        .hasMessageContaining("restart this setting");
    assertThat(session.valueOf("new bank.Loan; (kept: bank.Account).fee")).isEqualTo("1");
    assertThat(session.failureOf("new bank.Vault")).hasMessageContaining("Vault is not a member");
  }

  @Test
  void aLibrarysClassCannotBeReplaced() {
    assertThat(session.failureOf("package scala.util\nclass Random"))
        .hasMessageStartingWith("scala.util.Random is already a class of a library");
  }

  @Test
  void aFailedAttemptLeavesNothingAndSaysWhatAPackageSees() throws Exception {
    assertThat(session.failureOf("package lab\nobject Probe { def level = predefined }"))
        .hasMessageContainingAll("line 2:28: error: not found: value predefined", "source file");
    assertThat(session.failureOf("package lab\nprintln(1)")).hasMessageContaining("source file");
    assertThat(session.failureOf("import java.io._\npackage lab\nclass Late"))
        .hasMessageContaining("has to start its paragraph");
    assertThat(session.valueOf("package lab\nobject Probe { def level = 3 }", "lab.Probe.level"))
        .isEqualTo("3");
  }

  @Test
  void anExceptionShowsItsLineInThePackage() throws Exception {
    session.run("package calc\nobject Share {\n  def of(n: Int) = 12 / n\n}");
    assertThat(session.failureOf("calc.Share.of(0)"))
        .hasMessageContaining("at line 3 of an earlier paragraph: def of(n: Int) = 12 / n");
  }

  @Test
  void aCancelStopsALoopInAPackage() throws Exception {
    session.run(
        "package busy\nobject Wheel { def spin() = { println(\"started\"); while (true) {} } }");
    Session.Started started = session.start("busy.Wheel.spin()");
    started.cancel();
    assertThatThrownBy(started.outcome()::get).hasCauseInstanceOf(InterruptedException.class);
  }

  @Test
  void helpWhileTypingLeavesThePackageAlone() throws Exception {
    session.run("package farm\nobject Barn { val bales = 2 }");
    String draft = "package farm\nclass Field(acres: Int) { def feed = ";
    assertThat(session.offered(draft + "Barn.bal▮ }")).containsExactly("bales");
    assertThat(session.offered(draft + "acr▮")).containsExactly("acres");
    assertThat(session.explain(draft + "Barn.ba▮les }").toString()).contains("val bales: Int");
    assertThat(session.marked(draft + "1 }")).isEmpty();
    assertThat(session.marked(draft + ") }")).isNotEmpty();
    assertThat(session.marked("new farm.Field(1)", draft + "1 }")).containsExactly("HINT Field");
    assertThat(session.valueOf("farm.Barn.bales")).isEqualTo("2");
  }

  @Test
  void staleMarksLearnWhoDefinesAndUsesAClass() throws Exception {
    assertThat(session.record("package port\nclass Ship\nclass Crane").names().defined())
        .containsExactly("scala:port.Ship", "scala:port.Crane");
    assertThat(session.record("import port.Ship").names().used())
        .containsExactly("scala:port.Ship");
    assertThat(session.record("new Ship").names().used()).contains("scala:port.Ship");
  }

  @Test
  void aClassThatCannotBeLoadedByNameIsToldToMoveToAPackage() {
    assertThat(session.failureOf("Class.forName(\"$paragraph999.$body$Scaler\")"))
        .hasMessageContainingAll("Scaler was defined outside a package", "package com.example");
    assertThat(session.failureOf("Class.forName(\"$line14.$read$$iw$$iw$Scaler\")"))
        .hasMessageContaining("Scaler was defined outside a package");
    assertThat(session.failureOf("Class.forName(\"no.Such\")"))
        .hasMessageContaining("run it first");
  }
}
