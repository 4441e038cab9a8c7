package aloft.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import aloft.api.RunFailure;
import aloft.repl.kit.Jars;
import aloft.repl.kit.Session;
import aloft.spark.libraries.MismatchAdvice;
import com.google.common.base.Throwables;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real linkage errors, from a library that was compiled against a class that has since changed. */
@Timeout(120)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class LibraryAdviceTest {
  private static final String LIBRARY = "shop-1.0.jar";
  private static final String GONE_FROM_SPARK = "org.apache.spark.sql.Gone";

  @TempDir Path folder;

  private static String pathOf(String className) {
    return className.replace('.', '/');
  }

  private static Map<String, String> source(String className, String declaration) {
    String packageName = className.substring(0, className.lastIndexOf('.'));
    return Map.of(
        pathOf(className) + ".java", "package %s; %s".formatted(packageName, declaration));
  }

  /** A jar with a public class in {@code shop}, without the class that it was compiled against. */
  private Path library(String jarName, String declaration, String needed, String neededDeclaration)
      throws IOException {
    String name = "shop." + declaration.split(" ", -1)[2];
    Map<String, String> files = new HashMap<>(source(name, declaration));
    files.putAll(source(needed, neededDeclaration));
    files.put("META-INF/services/java.lang.Runnable", name);
    Path jar = Jars.build(folder.resolve(jarName), files);
    try (FileSystem content = FileSystems.newFileSystem(jar)) {
      Files.delete(content.getPath(pathOf(needed) + ".class"));
    }
    return jar;
  }

  private static URLClassLoader loaderOf(List<Path> jars) throws IOException {
    List<URL> urls = new ArrayList<>();
    for (Path jar : jars) {
      urls.add(jar.toUri().toURL());
    }
    return new URLClassLoader(urls.toArray(URL[]::new), SparkGroup.class.getClassLoader());
  }

  /** Loads the library's class as a service and runs it, which has to fail with the error. */
  private static Optional<String> adviceOnRunning(String error, Path... jars) throws IOException {
    try (URLClassLoader loader = loaderOf(List.of(jars))) {
      Throwable thrown =
          catchThrowable(() -> ServiceLoader.load(Runnable.class, loader).forEach(Runnable::run));
      String trace = Throwables.getStackTraceAsString(thrown);
      assertThat(trace).contains(error);
      return new MismatchAdvice(loader, List.of(jars)).on(trace);
    }
  }

  private static String running(String statements) {
    return "public class Till implements Runnable { public void run() { %s } }"
        .formatted(statements);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          NoSuchMethodError | tax.Rate.of(null); | class Rate { public static scala.Option<?> of(scala.Option<?> o) { return o; } } | class Rate {}
          NoSuchMethodError | new tax.Rate(1); | class Rate { public Rate(int n) {} } | class Rate {}
          IncompatibleClassChangeError | tax.Rate.of(); | class Rate { public static void of() {} } | class Rate { public void of() {} }
          IllegalAccessError | tax.Rate.of(); | class Rate { public static void of() {} } | class Rate { private static void of() {} }
          AbstractMethodError | new tax.Rate() {}.use(); | interface Rate { default void use() {} } | interface Rate { scala.Option<?> of(scala.Option<?> o); default void use() { of(null); } }
          """)
  void aChangedDependencyIsNamedBesideTheLibrary(
      String error, String statements, String before, String after) throws IOException {
    Path library = library(LIBRARY, running(statements), "tax.Rate", "public " + before);
    Path tax = Jars.build(folder.resolve("tax-2.0.jar"), source("tax.Rate", "public " + after));

    assertThat(adviceOnRunning(error, tax, library).orElseThrow())
        .contains("library " + LIBRARY, "built for another version of tax-2.0.jar");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          shop-1.0.jar | org.apache.spark.sql.Gone | another version of Spark, and this is Spark 4.
          shop-1.0.jar | scala.Gone | another version of Scala
          shop_2.12-1.0.jar | tax.Gone | built for Scala 2.12, and this is Spark 4.
          shop_2.13-1.0.jar | tax.Gone | the class tax.Gone, which no jar has
          """)
  void aMissingSuperclassIsTracedToItsLibraryThoughNoFrameNamesThat(
      String jar, String missing, String cause) throws IOException {
    String till = "public class Till extends %s implements Runnable { public void run() {} }";
    Path library = library(jar, till.formatted(missing), missing, "public class Gone {}");
    Path bystander = Jars.build(folder.resolve("a.jar"), source("other.A", "class A {}"));

    assertThat(adviceOnRunning("NoClassDefFoundError", bystander, library).orElseThrow())
        .contains("library " + jar, cause);
  }

  @Test
  void aServiceThatCannotBeMadeIsExplainedByItsCause() throws IOException {
    String till =
        "public class Till implements Runnable { public Till() { org.apache.spark.SparkFiles.gone(); } public void run() {} }";
    Path library =
        library(
            LIBRARY,
            till,
            "org.apache.spark.SparkFiles",
            "public class SparkFiles { public static void gone() {} }");

    assertThat(adviceOnRunning("ServiceConfigurationError", library).orElseThrow())
        .contains("library " + LIBRARY, "another version of Spark");
  }

  @Test
  void aLibrarysOrdinaryExceptionGetsNoAdvice() throws IOException {
    Path library = library(LIBRARY, running("\"\".charAt(1);"), "tax.Rate", "class Rate {}");
    assertThat(adviceOnRunning("IndexOutOfBounds", library)).isEmpty();
  }

  /**
   * Starts Spark with the class as the property's value, and runs code that fails. The jar stays on
   * this JVM's class path, so each class has a new name, and these tests run last.
   */
  private String adviceFromSpark(String property, String name, String rest) throws Exception {
    Path library =
        library(
            LIBRARY, "public class " + name + " " + rest, GONE_FROM_SPARK, "public class Gone {}");
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader loader = loaderOf(List.of(library));
        SparkGroup group = new SparkGroup(1)) {
      thread.setContextClassLoader(loader);
      group.start(folder, Map.of(property, "shop." + name));
      RunFailure failure = new Session(group.open("sql", "session")).failureOf("select own()");
      return group.adviceOn(failure.getMessage() + "\n" + failure.detail()).orElseThrow();
    } finally {
      thread.setContextClassLoader(usual);
    }
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aLibraryThatKeepsSparkFromStartingIsNamed() throws Exception {
    String rest = "extends org.apache.spark.scheduler.SparkListener { Object gone = new %s(); }";
    assertThat(adviceFromSpark("spark.extraListeners", "Listener", rest.formatted(GONE_FROM_SPARK)))
        .contains("library " + LIBRARY, GONE_FROM_SPARK, "another version of Spark");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void anExtensionThatSparkSkippedIsNamedWhenARunFails() throws Exception {
    assertThat(
            adviceFromSpark("spark.sql.extensions", "Rules", "extends " + GONE_FROM_SPARK + " {}"))
        .contains("without the extension shop.Rules", "library " + LIBRARY);
  }
}
