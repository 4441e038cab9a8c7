package aloft.spark;

import aloft.api.AllRows;
import aloft.api.Defined;
import aloft.api.LargeTable;
import aloft.api.RunContext;
import aloft.api.Storage;
import aloft.api.Table;
import aloft.repl.z.Display;
import aloft.spark.sql.Fields;
import aloft.spark.sql.Frames;
import aloft.spark.sql.Tables;
import aloft.spark.sql.WholeResult;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Tells {@code z} about Datasets and their rows. */
record SparkDisplay(NoteSession note) implements Display {
  @Override
  public Optional<Table> table(Object value, int limit, RunContext context) {
    return value instanceof Dataset<?> dataset
        ? Optional.of(Tables.firstRows(dataset, limit))
        : Optional.empty();
  }

  @Override
  public Optional<AllRows> allRows(Object value) {
    return Optional.of(new WholeResult(note, (Dataset<?>) value));
  }

  @Override
  public Optional<LargeTable> shared(Object value) {
    return note.shared(value);
  }

  @Override
  public Optional<Map<String, Object>> fields(Object value) {
    if (!(value instanceof Row row)) {
      return Optional.empty();
    }
    Map<String, Object> fields = new LinkedHashMap<>();
    for (int index = 0; index < row.length(); index++) {
      String name = row.schema() == null ? "_" + (index + 1) : row.schema().apply(index).name();
      fields.put(name, row.get(index));
    }
    return Optional.of(fields);
  }

  @Override
  public boolean hasColumns(Object value) {
    return value instanceof Dataset;
  }

  @Override
  public List<Defined> columns(Object value, List<String> path) {
    return Fields.of(((Dataset<?>) value).schema(), path);
  }

  @Override
  public Runnable captureThreadState() {
    SparkSession session = SparkSession.active();
    return () -> SparkSession.setActiveSession(session);
  }

  @Override
  public Storage storage(RunContext context) throws Exception {
    return note.storage(context);
  }

  @Override
  public Optional<Object> sqlResult() {
    return note.sqlResult().map(Object.class::cast);
  }

  @Override
  public String frameType() {
    return "org.apache.spark.sql.DataFrame";
  }

  @Override
  public Object frame(LargeTable table, RunContext context) throws Exception {
    return Frames.of(table, note.awaitSession(context), context);
  }
}
