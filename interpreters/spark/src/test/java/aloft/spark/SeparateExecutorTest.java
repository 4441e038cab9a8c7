package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Test;

/** Tasks run in another JVM, which has only Spark's jars, and data travels by Kryo. */
class SeparateExecutorTest extends SparkTestBase {
  @Override
  void configure() throws IOException {
    Path home = Path.of(System.getenv("SPARK_HOME"));
    FileUtils.deleteDirectory(home.toFile());
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      Path jar = Path.of(entry);
      if (entry.endsWith(".jar") && !jar.getFileName().toString().startsWith("aloft-")) {
        Files.createSymbolicLink(jars.resolve(jar.getFileName()), jar);
      }
    }
    System.setProperty("spark.master", "local-cluster[1,2,1024]");
    System.setProperty("spark.serializer", "org.apache.spark.serializer.KryoSerializer");
    System.setProperty("spark.task.maxFailures", "1");
  }

  @Test
  void tasksRunInAnotherProcess() throws Exception {
    String executor =
        scala().valueOf("sc.parallelize(Seq(1)).map(_ => ProcessHandle.current.pid).first");
    assertThat(Long.parseLong(executor)).isNotEqualTo(ProcessHandle.current().pid());
  }
}
