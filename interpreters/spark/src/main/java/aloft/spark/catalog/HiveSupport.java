package aloft.spark.catalog;

import aloft.spark.versions.Internals;
import java.net.URI;
import java.util.function.Consumer;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalogWithListener;
import org.apache.spark.sql.internal.SharedState;

/**
 * Runs a session that has Spark's own support for Hive's syntax, SerDes and functions on the {@link
 * SavedCatalog}. Spark would otherwise start a metastore on Derby, which is slow to start and
 * admits only one worker.
 */
public final class HiveSupport {
  /** The property that is {@code hive} in a session with Hive support. */
  public static final String PROPERTY = "spark.sql.catalogImplementation";

  private HiveSupport() {}

  /**
   * Call this before the session has used its catalog.
   *
   * @param installSavedCatalog installs the saved catalog in the session
   * @param onJar is told of each jar that SQL adds
   */
  public static void install(
      SparkSession session, Consumer<SparkSession> installSavedCatalog, Consumer<URI> onJar) {
    SharedState shared = session.sharedState();
    // One property chooses both the session's rules and its catalog, when each is first needed.
    var unused = session.sessionState();
    shared.conf().set(PROPERTY, "in-memory");
    installSavedCatalog.accept(session);
    shared.conf().set(PROPERTY, "hive");

    HiveTables tables = new HiveTables(shared.externalCatalog().unwrapped(), session);
    ExternalCatalogWithListener catalog =
        new ExternalCatalogWithListener(SavedCatalog.proxyFor(tables)) {
          @Override
          public ExternalCatalog unwrapped() {
            return MetastoreStandIn.create(shared, onJar);
          }
        };
    catalog.addListener(event -> session.sparkContext().listenerBus().post(event));
    Internals.write(shared, "externalCatalog", catalog);
  }
}
