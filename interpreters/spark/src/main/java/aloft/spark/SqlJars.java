package aloft.spark;

import aloft.repl.Workspace;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.util.Utils;
import org.slf4j.LoggerFactory;

/**
 * Gives the driver the jars of {@code ADD JAR} and {@code USING JAR}. Spark sends them to the
 * executors itself, but on the driver it changes only the current thread's class loader, and each
 * run starts with the workspace as its loader again.
 */
final class SqlJars {
  private final Workspace workspace;
  private final Set<URI> added = new HashSet<>();

  /** How many of the session's jars {@link #catchUp} has seen. */
  private int known;

  SqlJars(Workspace workspace) {
    this.workspace = workspace;
  }

  /** Adds the session's jars that nothing has announced, as happens with a real metastore. */
  synchronized void catchUp(SparkSession session) {
    URL[] jars = session.sharedState().jarClassLoader().getURLs();
    for (; known < jars.length; known++) {
      add(URI.create(jars[known].toString()));
    }
  }

  synchronized void add(URI jar) {
    if (added.contains(jar)) {
      return;
    }
    // The jar may be on another machine, or be deleted later.
    try (InputStream content = jar.toURL().openStream()) {
      Path folder = Utils.createTempDir(System.getProperty("java.io.tmpdir"), "aloft").toPath();
      Path copy = folder.resolve("added.jar");
      Files.copy(content, copy);
      workspace.addJars(List.of(copy));
      added.add(jar);
    } catch (IOException failure) {
      // Spark decides whether a jar that cannot be read fails the statement.
      LoggerFactory.getLogger(SqlJars.class).warn("Cannot read the jar {}", jar, failure);
    }
  }
}
