package aloft.server.product;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The server and Spark on a JDK where {@code Thread.stop} is gone. */
@Tag("product")
@Timeout(300)
class NewerJdkTest {
  private static final String VARIABLE = "ALOFT_NEWER_JDK";
  private static final int OLDEST = 21;
  private static final Pattern VERSION = Pattern.compile("JAVA_VERSION=\"(\\d+)");

  private static Optional<Path> findJdk() {
    File[] installed = new File("/usr/lib/jvm").listFiles();
    return Optional.ofNullable(System.getenv(VARIABLE))
        .map(Path::of)
        .or(
            () ->
                Stream.ofNullable(installed)
                    .flatMap(Stream::of)
                    .map(File::toPath)
                    .filter(home -> versionOf(home) >= OLDEST)
                    .max(Comparator.comparingInt(NewerJdkTest::versionOf)));
  }

  private static int versionOf(Path home) {
    try {
      return VERSION
          .matcher(Files.readString(home.resolve("release")))
          .results()
          .mapToInt(match -> Integer.parseInt(match.group(1)))
          .findFirst()
          .orElse(0);
    } catch (IOException notAJdk) {
      return 0;
    }
  }

  @Test
  void theTutorialCancellingAndArrowWork(@TempDir Path folder) throws IOException {
    Optional<Path> jdk = findJdk();
    assumeTrue(jdk.isPresent(), "No JDK 21 or newer is under /usr/lib/jvm or in " + VARIABLE);
    try (Product aloft = new Product(folder)) {
      // Whatever has to be built first is built with the usual JDK.
      aloft.run("status");
      ProcessBuilder start = aloft.command("start", "--port", "0");
      start.environment().put("JAVA_HOME", jdk.orElseThrow().toString());
      Api api = Product.start(start);
      TestNote tutorial = api.noteAt("/Tutorial/Spark and SQL");
      TestNote note = api.noteFor("spark", "", "");

      assertThat(Integer.parseInt(note.run("print(Runtime.version.feature)")))
          .isGreaterThanOrEqualTo(OLDEST);
      SharedSparkTest.assertBusyLoopIsCancelled(note);
      api.call("POST", tutorial.jobPath() + "?blocking=true").body();
      assertThat(tutorial.all("status")).containsOnly("FINISHED");

      for (String master : List.of("local[2]", "local-cluster[1,1,1024]")) {
        assertArrowWorks(api, master);
      }
    }
  }

  /** Without the right options the function fails, and toPandas never returns. */
  private static void assertArrowWorks(Api api, String master) {
    Map<String, String> properties =
        Map.of("spark.master", master, "PYSPARK_PYTHON", PythonContract.tool("python-data"));
    api.call("PUT", "/interpreter/setting/spark", Map.of("properties", properties)).body();
    String code =
        """
        %pyspark from pyspark.sql.functions import pandas_udf
        spark.conf.set("spark.sql.execution.arrow.pyspark.enabled", "true")
        spark.conf.set("spark.sql.execution.arrow.pyspark.fallback.enabled", "false")
        doubled = spark.range(3).select(pandas_udf(lambda ids: 2 * ids, "long")("id").alias("n"))
        print([row.n for row in doubled.collect()], doubled.toPandas().n.sum())
        print(doubled.selectExpr("reflect('java.lang.System', 'getProperty', 'java.home')").first()[0]
              == sc._jvm.System.getProperty("java.home"))
        """;
    assertThat(InterpreterContract.succeed(api.noteFor("spark", ""), code))
        .isEqualTo("[0, 2, 4] 6\nTrue\n");
  }
}
