package aloft.server.product;

import static aloft.server.testing.Api.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api.TestNote;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** Scoped notes whose tasks run in another JVM. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ClusterSparkTest extends WithSpark {
  @BeforeAll
  void changeSetting(@TempDir Path folder) throws IOException {
    configure(
        Map.of("perNote", "scoped", "spare", true),
        Map.of("spark.master", "local-cluster[1,1,1024]"),
        List.of(Map.of("groupArtifactVersion", makeJar(folder))));
  }

  private static String makeJar(Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("Shop.java"),
            "package shop; public class Shop { public static long price(long n) { return 9 * n; } }");
    String jar = folder.resolve("my shop.jar").toString();
    runTool("javac", "-d", folder.toString(), source.toString());
    runTool("jar", "--create", "--file", jar, "-C", folder.toString(), "shop");
    return jar;
  }

  private static void runTool(String name, String... arguments) {
    assertThat(ToolProvider.findFirst(name).orElseThrow().run(System.out, System.err, arguments))
        .isZero();
  }

  private Optional<ProcessHandle> spare() {
    return api.workersOf(SETTING).stream()
        .filter(worker -> worker.path("state").asString().equalsIgnoreCase("spare"))
        .findFirst()
        .flatMap(worker -> ProcessHandle.of(worker.path("pid").asLong()));
  }

  @Test
  @Order(1)
  void aSpareHasNoExecutorUntilItsFirstRun() throws IOException {
    ProcessHandle spare = eventually().until(this::spare, Optional::isPresent).orElseThrow();
    // The compiler is the last thing that a worker starts.
    eventually().until(() -> Jvms.threadsOf(spare).contains("scala-compiler"));
    assertThat(Jvms.threadsOf(spare)).doesNotContain("spark-start", "dag-scheduler");
    assertThat(spare.descendants()).isEmpty();

    TestNote note = note();
    String executor = note.run("print(sc.range(0, 1).map(_ => ProcessHandle.current.pid).first)");

    assertThat(Jvms.workerOf(note)).isEqualTo(spare);
    assertThat(spare.descendants().map(process -> "" + process.pid())).contains(executor);
  }

  @Test
  void namesNeverMixOnTheExecutor() {
    ScopedSparkTest.assertNamesNeverMix(note(), note());
  }

  @Test
  void aJarReachesTheCompilerAndTheExecutor() {
    assertThat(note().run("print((shop.Shop.price(1), sc.range(2, 3).map(shop.Shop.price).first))"))
        .isEqualTo("(9,18)");
  }
}
