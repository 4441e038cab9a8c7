package aloft.spark.catalog;

import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.net.URI;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.catalog.ExternalCatalog;
import org.apache.spark.sql.hive.HiveExternalCatalog;
import org.apache.spark.sql.hive.HiveUtils;
import org.apache.spark.sql.hive.client.HiveClient;
import org.apache.spark.sql.hive.client.IsolatedClientLoader;
import org.apache.spark.sql.internal.SharedState;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;

/**
 * Spark's Hive support goes past its catalog to the metastore's client for two things: to ask for
 * Hive's version before it writes a table, and to pass on the jars that SQL adds. This class
 * answers those two calls without a metastore.
 */
final class MetastoreStandIn extends HiveExternalCatalog {
  private final Consumer<URI> onJar;

  private MetastoreStandIn(SharedState shared, Consumer<URI> onJar) {
    super(shared.conf(), shared.hadoopConf());
    this.onJar = onJar;
  }

  /** Its return type keeps the JVM from loading Hive's classes before the first call. */
  static ExternalCatalog create(SharedState shared, Consumer<URI> onJar) {
    return new MetastoreStandIn(shared, onJar);
  }

  @Override
  public HiveClient client() {
    return (HiveClient)
        Proxy.newProxyInstance(
            HiveClient.class.getClassLoader(),
            new Class<?>[] {HiveClient.class},
            (client, method, arguments) -> answer(method, arguments));
  }

  private @Nullable Object answer(Method method, Object[] arguments) {
    return switch (method.getName()) {
      case "version" -> IsolatedClientLoader.hiveVersion(HiveUtils.builtinHiveVersion());
      case "addJar" -> {
        onJar.accept(Utils.resolveURI((String) arguments[0]));
        yield null;
      }
      default ->
          throw new UnsupportedOperationException(
              "This session has no Hive metastore, so its client cannot do %s. To use a metastore, put a hive-site.xml in SPARK_CONF_DIR."
                  .formatted(method.getName()));
    };
  }
}
