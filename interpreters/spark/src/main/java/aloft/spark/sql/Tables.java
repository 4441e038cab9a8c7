package aloft.spark.sql;

import aloft.api.Table;
import aloft.api.Table.Kind;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.NumericType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;

/** Turns a Spark result into a typed table. */
final class Tables {
  /** Keeps a table of few but huge cells within what a note can hold. */
  private static final long MAX_CHARACTERS = 20_000_000;

  private Tables() {}

  static Table firstRows(Dataset<Row> result, int limit) {
    StructField[] fields = result.schema().fields();
    ZoneId zone =
        DateTimeUtils.getZoneId(result.sparkSession().conf().get("spark.sql.session.timeZone"));
    CellText text = new CellText(zone);
    List<Row> fetched = result.takeAsList(limit + 1);
    List<List<String>> rows = new ArrayList<>();
    long characters = 0;
    for (Row row : fetched) {
      String[] cells = new String[fields.length];
      for (int index = 0; index < cells.length; index++) {
        if (!row.isNullAt(index)) {
          cells[index] = text.of(row.get(index));
          characters += cells[index].length();
        }
      }
      if (rows.size() == limit || characters > MAX_CHARACTERS) {
        break;
      }
      rows.add(Arrays.asList(cells));
    }
    return new Table(
        Arrays.stream(fields).map(Tables::column).toList(), rows, rows.size() < fetched.size());
  }

  private static Table.Column column(StructField field) {
    return new Table.Column(field.name(), kind(field.dataType()), field.dataType().simpleString());
  }

  private static Kind kind(DataType type) {
    if (type instanceof NumericType) {
      return Kind.NUMBER;
    } else if (type instanceof BooleanType) {
      return Kind.BOOLEAN;
    } else if (type instanceof DateType) {
      return Kind.DATE;
    } else if (type instanceof TimestampType || type instanceof TimestampNTZType) {
      return Kind.TIMESTAMP;
    } else if (type instanceof ArrayType || type instanceof MapType || type instanceof StructType) {
      return Kind.NESTED;
    }
    return type instanceof BinaryType ? Kind.BINARY : Kind.TEXT;
  }
}
