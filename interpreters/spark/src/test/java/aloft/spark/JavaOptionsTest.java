package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.launcher.JavaModuleOptions;
import org.junit.jupiter.api.Test;

class JavaOptionsTest {
  /** The bundled Spark is started without its launcher, so a new release may add to these. */
  @Test
  void ofTheLaunchersOptionsOnlyTheVectorModuleIsLeftOut() throws IOException {
    List<String> missing = new ArrayList<>(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    missing.removeAll(Files.readAllLines(Path.of("src/main/jvm/java.options")));
    assertThat(missing).containsExactly("--add-modules=jdk.incubator.vector");
  }
}
