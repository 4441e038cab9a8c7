package aloft.scalding;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Local mode, hdfs mode and Scala's collections agree on the pipeline that each seed gives. */
class RandomPipelinesTest extends OnScalding {
  @Override
  String arguments() {
    return HDFS + " -Daloft.mapreduce.join.memory.bytes=100";
  }

  @BeforeAll
  void defineThePipelines() throws Exception {
    try (InputStream source = getClass().getResourceAsStream("pipelines.sc")) {
      note.run(new String(source.readAllBytes(), UTF_8));
    }
  }

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("pipelines", 28));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void agree(int seed) throws Exception {
    List<String> lines = note.run("compare(" + seed + ")").lines().toList();

    assertThat(lines).hasSize(4);
    assertThat(lines.get(2)).as("Local mode: %s", lines.get(0)).isEqualTo(lines.get(1));
    assertThat(lines.get(3)).as("Hdfs mode: %s", lines.get(0)).isEqualTo(lines.get(1));
  }
}
