package aloft.spark.libraries;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.apache.spark.SparkContext;
import org.apache.spark.package$;
import org.apache.spark.util.Utils;

/**
 * Finds out which of a worker's jars holds a class, and which one refers to it. It loads no class.
 */
final class LoadedJars {
  /**
   * Reading a larger jar, such as the bundle of the AWS SDK, would hold up the error for too long.
   */
  private static final long LARGEST_SEARCHED_BYTES = 150L << 20;

  /** These jars only load or call a library's classes, so they are never the library at fault. */
  private static final Pattern PLATFORM =
      Pattern.compile("(aloft-|py4j-|hadoop-client-|scala-(library|reflect|compiler)).*");

  private final ClassLoader loader;
  private final List<Path> entries;
  private final Optional<Path> sparkFolder;

  /** The entries are the loader's whole class path. */
  LoadedJars(ClassLoader loader, List<Path> entries) {
    this.loader = loader;
    this.entries = entries;
    sparkFolder = holding(SparkContext.class.getName()).map(Path::getParent);
  }

  /** Empty for a class of the JDK or of a note, and for one that is missing. */
  Optional<Path> holding(String className) {
    URL file = loader.getResource(className.replace('.', '/') + ".class");
    if (file == null || !file.getProtocol().equals("jar")) {
      return Optional.empty();
    }
    String jar = file.getPath().substring(0, file.getPath().indexOf("!/"));
    return Optional.of(Path.of(Utils.resolveURI(jar).getPath()));
  }

  /** The name may also be that of a class's method or field. */
  Optional<Path> holdingClassOrMember(String name) {
    return holding(name).or(() -> holding(name.substring(0, name.lastIndexOf('.'))));
  }

  /**
   * An added library that refers to the class. The suspects are searched first, then small jars.
   */
  Optional<Path> referringTo(String className, List<Path> suspects) {
    String reference = className.replace('.', '/');
    Comparator<Path> bySize = Comparator.comparingLong(jar -> jar.toFile().length());
    return Stream.concat(suspects.stream(), entries.stream().sorted(bySize))
        .distinct()
        .filter(jar -> jar.toFile().isFile() && jar.toFile().length() <= LARGEST_SEARCHED_BYTES)
        .filter(this::isAddedLibrary)
        .filter(jar -> mentions(jar, reference))
        .findFirst();
  }

  /** A class file holds the name of each class that it uses as plain text. */
  private static boolean mentions(Path jar, String reference) {
    try (ZipFile archive = new ZipFile(jar.toFile())) {
      for (ZipEntry entry : Collections.list(archive.entries())) {
        if (entry.getName().endsWith(".class")
            && new String(archive.getInputStream(entry).readAllBytes(), ISO_8859_1)
                .contains(reference)) {
          return true;
        }
      }
      return false;
    } catch (IOException unreadable) {
      return false;
    }
  }

  static boolean isSpark(Path jar) {
    return name(jar).startsWith("spark-")
        && name(jar).endsWith("-" + package$.MODULE$.SPARK_VERSION() + ".jar");
  }

  static boolean isLibrary(Path jar) {
    return !isSpark(jar) && !PLATFORM.matcher(name(jar)).matches();
  }

  /** A jar in Spark's own folder counts as added if it is named as a library for Spark is. */
  boolean isAddedLibrary(Path jar) {
    return isLibrary(jar) && (!isInSparksFolder(jar) || name(jar).contains("spark"));
  }

  boolean isInSparksFolder(Path jar) {
    return sparkFolder.filter(jar::startsWith).isPresent();
  }

  /** The file's name, without the number that a jar gets when it is added to a running worker. */
  static String name(Path jar) {
    return String.valueOf(jar.getFileName()).replaceFirst("^\\d+-", "");
  }
}
