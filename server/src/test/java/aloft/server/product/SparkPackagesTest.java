package aloft.server.product;

import static aloft.server.product.InterpreterContract.fail;
import static aloft.server.product.InterpreterContract.succeed;
import static org.assertj.core.api.Assertions.assertThat;

import aloft.server.testing.Api;
import aloft.server.testing.Api.TestNote;
import aloft.server.testing.LoopbackOnly;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Where {@code spark.jars.packages} is looked for. Every repository is a folder that is served on
 * loopback: the server's Maven settings mirror the public ones there, and it can resolve no name.
 */
class SparkPackagesTest extends WithSpark {
  private static final String PACKAGES = "spark.jars.packages";
  private static final String MIRROR =
      "<mirror><id>local-%1$s</id><mirrorOf>%1$s</mirrorOf><url>%2$s/%1$s</url></mirror>";

  /** The repository of each request, in order. */
  private final List<String> asked = new CopyOnWriteArrayList<>();

  private HttpServer repositories;
  private Path home;

  @Override
  Api start(Product product) throws IOException {
    home = product.data().resolve("home");
    repositories = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    repositories.createContext("/", this::serve);
    repositories.start();
    Files.writeString(
        Files.createDirectories(home.resolve(".m2")).resolve("settings.xml"),
        "<settings><mirrors>%s%s</mirrors></settings>"
            .formatted(
                MIRROR.formatted("central", url()), MIRROR.formatted("spark-packages", url())));
    String loopbackOnly = LoopbackOnly.javaOption(home);
    ProcessBuilder start = product.command("start", "--port", "0");
    start.environment().put("ALOFT_JAVA_OPTIONS", loopbackOnly + " -Duser.home=" + home);
    Api started = Product.start(start);
    assertThat(product.server().info().commandLine().orElseThrow()).contains(loopbackOnly);
    return started;
  }

  @AfterAll
  void stopRepositories() {
    repositories.stop(0);
  }

  @BeforeEach
  void forgetRequests() {
    asked.clear();
  }

  private String url() {
    return "http://127.0.0.1:" + repositories.getAddress().getPort();
  }

  private void serve(HttpExchange request) throws IOException {
    Path path = Path.of(request.getRequestURI().getPath().substring(1));
    asked.add(path.getName(0).toString());
    Path file = home.resolve(path);
    if (Files.isRegularFile(file)) {
      request.sendResponseHeaders(200, Files.size(file));
      Files.copy(file, request.getResponseBody());
    } else {
      request.sendResponseHeaders(404, -1);
    }
    request.close();
  }

  /** Returns the coordinates of a new package whose {@code name.Price.of(n)} is twice n. */
  private String publish(String repository, String name) throws IOException {
    Path folder = Files.createDirectories(home.resolve(repository + "/example/" + name + "/1"));
    Files.move(Jars.price(home, name, "2 * n"), folder.resolve(name + "-1.jar"));
    Files.writeString(
        folder.resolve(name + "-1.pom"),
        """
        <project><modelVersion>4.0.0</modelVersion>
        <groupId>example</groupId><artifactId>%s</artifactId><version>1</version></project>
        """
            .formatted(name));
    return "example:" + name + ":1";
  }

  /** One package is there at launch, and a conf paragraph adds the other to the running worker. */
  private void assertBothLoad(String repository, String prefix, Map<String, String> properties)
      throws IOException {
    configureLocal("shared", properties);
    TestNote note = note();
    String conf = "%spark.conf\n" + PACKAGES + " " + publish(repository, prefix + "early");
    succeed(note, conf);
    ProcessHandle worker = Jvms.workerOf(note);
    succeed(note, conf + "," + publish(repository, prefix + "late"));

    assertThat(succeed(note, "print(%1$searly.Price.of(%1$slate.Price.of(1)))".formatted(prefix)))
        .isEqualTo("4");
    assertThat(Jvms.workerOf(note)).isEqualTo(worker);
  }

  @Test
  void sparksRepositoryIsAskedForWhatCentralLacks() throws IOException {
    assertBothLoad("spark-packages", "usual", Map.of());
    assertThat(asked).startsWith("central", "spark-packages");
  }

  @Test
  void theEnvironmentCanReplaceIt() throws IOException {
    assertBothLoad("company", "own", Map.of("DEFAULT_ARTIFACT_REPOSITORY", url() + "/company"));
    assertThat(asked).containsOnly("company");
    // A conf paragraph can set the variable, so other users must not be given these downloads.
    assertThat(home.resolve(".m2/repository/example/ownearly")).doesNotExist();
  }

  @Test
  void aPackageThatNoRepositoryHasIsNamed() {
    configureLocal("shared", Map.of(PACKAGES, "example:absent:1"));
    assertThat(fail(note(), "1")).contains("example:absent");
    assertThat(asked).contains("central", "spark-packages");
  }
}
