package aloft.spark.libraries;

import static aloft.spark.libraries.LoadedJars.name;

import aloft.spark.libraries.LinkageFailure.Kind;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.package$;
import scala.util.Properties;

/**
 * Explains a linkage error, such as a {@code NoClassDefFoundError} or a {@code NoSuchMethodError}.
 * The JVM names only a class, so this names the library at fault and what it does not fit.
 */
public final class MismatchAdvice {
  private static final Pattern SCALA_SUFFIX = Pattern.compile("_(2\\.1\\d|3)-");
  private static final Pattern TABLE_FORMAT = Pattern.compile("(delta|iceberg)-(spark|core)");

  private final LoadedJars jars;

  /** The class path is that of the loader, with all of its parents. */
  public MismatchAdvice(ClassLoader loader, List<Path> classPath) {
    jars = new LoadedJars(loader, classPath);
  }

  /** Empty unless the text holds a linkage error that can be traced to a library. */
  public Optional<String> on(String failureText) {
    return LinkageFailure.in(failureText)
        .flatMap(failure -> libraryAtFault(failure).map(library -> explain(failure, library)));
  }

  private Optional<Path> libraryAtFault(LinkageFailure failure) {
    List<Path> named = namedJars(failure);
    List<Path> callers =
        failure.callers().stream().flatMap(caller -> jars.holding(caller).stream()).toList();
    if (failure.kind() == Kind.MISSING_CLASS) {
      // If the missing class is a superclass, the class that needs it is in no frame.
      return failure.named().stream()
          .findFirst()
          .flatMap(missing -> jars.referringTo(missing, callers))
          .or(() -> callers.stream().filter(jars::isAddedLibrary).findFirst());
    }
    List<Path> suspects =
        switch (failure.kind()) {
          case MISSING_MEMBER -> Stream.concat(callers.stream().limit(1), named.stream()).toList();
          case CHANGED_CLASS -> Stream.concat(named.stream(), callers.stream().limit(1)).toList();
          case OTHER_ANTLR -> Stream.concat(callers.stream(), named.stream()).toList();
          default -> named;
        };
    return Stream.concat(
            suspects.stream().filter(jars::isAddedLibrary),
            suspects.stream().filter(LoadedJars::isLibrary))
        .findFirst();
  }

  private List<Path> namedJars(LinkageFailure failure) {
    return failure.named().stream()
        .flatMap(name -> jars.holdingClassOrMember(name).stream())
        .toList();
  }

  private String explain(LinkageFailure failure, Path library) {
    return "This error comes from the library %s. %s%s"
        .formatted(name(library), cause(failure, library), tableFormatHint(library));
  }

  private String cause(LinkageFailure failure, Path library) {
    String scala = Properties.versionNumberString().replaceFirst("^(\\d+\\.\\d+).*", "$1");
    Optional<String> builtFor =
        SCALA_SUFFIX.matcher(name(library)).results().map(suffix -> suffix.group(1)).findFirst();
    // Code that Scala 3 has compiled runs on the library of Scala 2.13.
    if (builtFor.filter(version -> !version.equals(scala) && !version.equals("3")).isPresent()) {
      return "It was built for Scala %s, and this is %s. %s"
          .formatted(builtFor.get(), platform(), replaceIt());
    }
    return switch (failure.kind()) {
      case NEWER_JAVA ->
          "It was built for a newer Java than the one that loaded it. Use an older release of it, or set JAVA_HOME to a newer JDK.";
      case UNINITIALIZED ->
          "One of its classes failed to initialize, and the JVM does not try again. Restart the setting to see the first error. If its version does not fit %s, replace it."
              .formatted(platform());
      case OTHER_ANTLR -> builtForAnother("Spark");
      case MISSING_CLASS -> missingClass(failure.named().stream().findFirst().orElse(""));
      case MISSING_MEMBER, CHANGED_CLASS -> changedClass(failure, library);
    };
  }

  private String missingClass(String missing) {
    Optional<Path> holder = jars.holding(missing);
    if (holder.isPresent()) {
      return "It cannot see the class %s, although the driver has that class in %s. Name both jars in the setting's dependencies, so that the driver and the executors load them together, and restart the setting."
          .formatted(missing, name(holder.get()));
    } else if (missing.startsWith("org.apache.spark.")) {
      return "It needs the class %s, which this Spark does not have. %s"
          .formatted(missing, builtForAnother("Spark"));
    } else if (missing.startsWith("scala.")) {
      return "It needs the class %s, which this Scala does not have. %s"
          .formatted(missing, builtForAnother("Scala"));
    }
    return "It needs the class %s, which no jar has. Most likely one of its dependencies is missing or has another version than it was built for. Add that dependency, or name the library by its Maven coordinates so that its dependencies are fetched too, and restart the setting."
        .formatted(missing);
  }

  private String changedClass(LinkageFailure failure, Path library) {
    List<Path> named = namedJars(failure);
    Optional<Path> other = named.stream().filter(jar -> !jar.equals(library)).findFirst();
    if (other.isEmpty() && !named.isEmpty()) {
      return "Most likely the code that uses it was built for another version of it. Use the version that that code expects, and restart the setting.";
    } else if (other.isEmpty() || LoadedJars.isSpark(other.get())) {
      return builtForAnother("Spark");
    } else if (name(other.get()).startsWith("scala-")) {
      return builtForAnother("Scala");
    }
    return "Most likely it was built for another version of %s. %s"
        .formatted(
            name(other.get()),
            jars.isInSparksFolder(other.get())
                ? "That jar comes with Spark, whose jars come first, and this is %s. %s"
                    .formatted(platform(), replaceIt())
                : "Use releases of the two that fit each other, and restart the setting.");
  }

  private static String builtForAnother(String product) {
    return "Most likely it was built for another version of %s, and this is %s. %s"
        .formatted(product, platform(), replaceIt());
  }

  private static String platform() {
    return "Spark %s on Scala %s"
        .formatted(package$.MODULE$.SPARK_VERSION(), Properties.versionNumberString());
  }

  private static String replaceIt() {
    return "Replace the library with a release for these versions, and restart the setting.";
  }

  private static String tableFormatHint(Path library) {
    return TABLE_FORMAT
        .matcher(name(library))
        .results()
        .findFirst()
        .map(
            format ->
                " If you remove the library and set aloft.spark.lakehouse to '%s', Aloft chooses a release that fits."
                    .formatted(format.group(1)))
        .orElse("");
  }
}
