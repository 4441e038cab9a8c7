package aloft.server.product;

import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api.TestNote;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class IsolatedSparkTest extends WithSpark {
  private TestNote first;
  private TestNote second;

  @BeforeAll
  void changeSetting() {
    configureLocal("isolated", Map.of("spark.app.name", "plain"));
    first = note();
    second = note();
    String conf =
        """
        %spark.conf
        spark.app.name tuned
        spark.driver.memory 700m
        spark.driver.extraJavaOptions -Dcolour=blue
        spark.jars.packages org.apache.commons:commons-csv:1.10.0
        SHADE=dark
        """;
    assertThat(first.run(conf)).isEmpty();
  }

  @Test
  void eachNoteHasItsOwnSparkAndBothSeeSavedTables() {
    first.run(
        "val own = spark.range(3); own.createTempView(\"passing\"); own.write.saveAsTable(\"lasting\")");

    assertThat(Jvms.workerOf(first)).isNotEqualTo(Jvms.workerOf(second));
    assertThat(second.run("own")).contains("not found: value own");
    assertThat(second.run("%sql select * from passing")).contains("TABLE_OR_VIEW_NOT_FOUND");
    assertThat(second.run("%sql select sum(id) total from lasting")).isEqualTo("total\n3\n");

    second.run("%sql create table answer as select 42 n; insert into lasting values (10)");
    assertThat(first.run("%sql select n + (select sum(id) from lasting) total from answer"))
        .isEqualTo("total\n55\n");

    second.run("%sql insert into lasting values (100)");
    assertThat(first.run("%sql select sum(id) total from lasting")).isEqualTo("total\n113\n");
  }

  @Test
  void aConfParagraphShapesItsOwnNotesWorker() {
    String facts = "print((sc.appName, sys.props.get(\"colour\"), sys.env.get(\"SHADE\")))";
    assertThat(first.run(facts)).isEqualTo("(tuned,Some(blue),Some(dark))");
    assertThat(Long.parseLong(first.run("print(Runtime.getRuntime.maxMemory >> 20)")))
        .isBetween(600L, 700L);
    String fromPackage = "print(org.apache.commons.csv.CSVFormat.DEFAULT.format(\"a,b\", \"c\"))";
    assertThat(first.run(fromPackage)).isEqualTo("\"a,b\",c");
    assertThat(second.run(fromPackage)).contains("csv is not a member");
    assertThat(second.run(facts)).isEqualTo("(plain,None,None)");
  }
}
