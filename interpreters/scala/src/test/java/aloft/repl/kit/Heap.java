package aloft.repl.kit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;

/** Counts this JVM's live objects, by the ends of their classes' names. */
public final class Heap {
  private Heap() {}

  public static Map<String, Long> count(String... types) throws JMException {
    Object histogram =
        ManagementFactory.getPlatformMBeanServer()
            .invoke(
                new ObjectName("com.sun.management:type=DiagnosticCommand"),
                "gcClassHistogram",
                new Object[] {new String[0]},
                new String[] {String[].class.getName()});
    Map<String, Long> counts = new TreeMap<>();
    for (String type : types) {
      Matcher row =
          Pattern.compile(" (\\d+) +\\d+ +\\S*" + Pattern.quote(type) + "\\s")
              .matcher(histogram.toString());
      counts.put(type, row.find() ? Long.parseLong(row.group(1)) : 0);
    }
    return counts;
  }

  /** Waits until there are no more of each type than given. */
  public static void awaitCount(Map<String, Long> most) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () ->
                assertThat(count(most.keySet().toArray(String[]::new)))
                    .allSatisfy(
                        (type, n) -> assertThat(n).as(type).isLessThanOrEqualTo(most.get(type))));
  }
}
