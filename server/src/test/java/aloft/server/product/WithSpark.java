package aloft.server.product;

import static aloft.server.testing.Api.eventually;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Tests of one setting with real Spark. All classes that extend this share one server. */
@Tag("product")
@Timeout(300)
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
@ExtendWith(WithSpark.SharedServer.class)
abstract class WithSpark {
  /** JUnit closes it after the last test of all. */
  private record Running(Product product, Api api) implements AutoCloseable {
    static Running start() {
      try {
        Path target = Path.of("target").toAbsolutePath();
        Product product = new Product(Files.createTempDirectory(target, "data"));
        return new Running(product, product.start());
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }

    @Override
    public void close() throws IOException {
      product.close();
    }
  }

  static final class SharedServer implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
      ExtensionContext.Store store = context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL);
      ((WithSpark) context.getRequiredTestInstance()).api =
          store.computeIfAbsent(Running.class, none -> Running.start(), Running.class).api();
    }
  }

  Api api;
  String setting = getClass().getSimpleName();

  /** Adds the class's setting, with two cores on any machine so that a test can fill them. */
  void addSetting(String perNote, Map<String, String> properties) {
    Map<String, String> all = new HashMap<>(properties);
    all.put("spark.master", "local[2]");
    Map<String, Object> option = Map.of("perNote", perNote, "spare", false);
    Map<String, Object> body =
        Map.of("name", setting, "group", "spark", "option", option, "properties", all);
    api.call("POST", "/interpreter/setting", body).body();
  }

  @AfterAll
  void stopWorkers() {
    api.call("PUT", "/interpreter/setting/restart/" + setting).body();
  }

  TestNote note() {
    return api.noteFor(setting, "", "");
  }

  /** Starts the code in the second paragraph of a note whose first has run. */
  static void startSecond(TestNote note, String code) {
    note.write(1, code);
    note.api().call("POST", note.jobPath(1)).body();
  }

  /** The same, and returns once the code has printed "started". */
  static void startSecondUntilItPrints(TestNote note, String code) {
    startSecond(note, code);
    eventually().until(() -> note.output(1).contains("started"));
  }

  static void cancelSecond(TestNote note) {
    note.api().call("DELETE", note.jobPath(1)).body();
    note.awaitStatuses("FINISHED", "ABORT");
  }
}
