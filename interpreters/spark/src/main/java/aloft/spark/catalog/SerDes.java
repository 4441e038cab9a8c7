package aloft.spark.catalog;

import aloft.spark.versions.Internals;
import java.util.List;
import java.util.stream.Stream;
import org.apache.hadoop.hive.metastore.api.FieldSchema;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.spark.sql.catalyst.catalog.CatalogStorageFormat;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.hive.client.HiveClientImpl$;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** Completes a new Hive table's definition from its SerDe, as a metastore does. */
final class SerDes {
  private static final String FORMAT = "serialization.format";

  private SerDes() {}

  /** Fails if the SerDe or the file format cannot be loaded. */
  static CatalogTable complete(CatalogTable table) {
    Table hive = HiveClientImpl$.MODULE$.toHiveTable(table, Option.empty());
    CatalogStorageFormat storage = table.storage();
    storage = Internals.copy(storage, "serde", Option.apply(hive.getSerializationLib()));
    storage =
        Internals.copy(
            storage,
            "properties",
            Internals.updated(storage.properties(), FORMAT, hive.getSerdeParam(FORMAT)));
    return Internals.copy(Internals.copy(table, "storage", storage), "schema", schema(table, hive));
  }

  /** Some SerDes decide the columns themselves. The one for CSV makes all of them strings. */
  private static StructType schema(CatalogTable table, Table hive) {
    List<FieldSchema> columns = hive.getCols();
    if (columns.isEmpty()) {
      // Hive has only logged why it found no columns. This call throws the cause.
      hive.getDeserializer();
    }
    if (columns.isEmpty() || columns.equals(hive.getSd().getCols())) {
      return table.schema();
    }
    StructType actual =
        new StructType(
            Stream.concat(
                    columns.stream().map(HiveClientImpl$.MODULE$::fromHiveColumn),
                    Stream.of(table.partitionSchema().fields()))
                .toArray(StructField[]::new));
    return DataType.equalsIgnoreCaseAndNullability(actual, table.schema())
        ? table.schema()
        : actual;
  }
}
