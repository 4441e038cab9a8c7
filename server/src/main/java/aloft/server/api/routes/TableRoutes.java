package aloft.server.api.routes;

import static aloft.server.api.http.Routes.READER;
import static aloft.server.api.http.Routes.RUNNER;
import static aloft.server.api.http.Routes.USER;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static aloft.server.platform.ApiException.Reason.OUTPUT_NOT_FOUND;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.POST;

import aloft.api.Table;
import aloft.server.access.auth.Access;
import aloft.server.access.auth.Level;
import aloft.server.api.http.BodyFields;
import aloft.server.api.http.Call;
import aloft.server.api.http.DownloadLinks;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.notes.model.Note;
import aloft.server.notes.model.NoteId;
import aloft.server.notes.model.Output;
import aloft.server.notes.model.View;
import aloft.server.platform.Json;
import aloft.server.results.table.ChartDefaults;
import aloft.server.results.table.Export;
import aloft.server.results.table.TableQuery;
import aloft.server.results.table.TableQuery.FileFormat;
import aloft.server.results.table.Tables;
import io.javalin.http.Context;
import java.io.IOException;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import tools.jackson.core.JacksonException;

/** The calls about a table's rows. */
public final class TableRoutes {
  static final BodyFields QUERY_FIELDS = BodyFields.of(TableQuery.class);

  private static final String NOTE = "/api/v1/notes/{note}";
  private static final String IN_NOTE = "/paragraphs/{paragraph}/outputs/{index}/rows";
  private static final String ROWS = NOTE + IN_NOTE;

  /** Of a result that is one viewer's own. */
  private static final String REPORT_ROWS = NOTE + "/reports/{report}" + IN_NOTE;

  /** Ends the name of a file whose rows were read after their run, and may be of other data. */
  private static final DateTimeFormatter READ_AT =
      DateTimeFormatter.ofPattern("' (read 'yyyy-MM-dd HH.mm' UTC)'").withZone(ZoneOffset.UTC);

  private record Named(Export export, String name, String user, NoteId noteId) {}

  private record Chart(List<Table.Column> columns, View view) {}

  private final Services services;
  private final DownloadLinks links;

  public TableRoutes(Services services, DownloadLinks links) {
    this.links = links;
    this.services = services;
  }

  public void addTo(Routes routes) {
    Tables tables = services.tables();
    for (String rows : List.of(ROWS, REPORT_ROWS)) {
      routes.query(
          POST,
          rows,
          READER,
          QUERY_FIELDS,
          call -> tables.query(asked(call), body(call, TableQuery.class)));
      routes.command(DELETE, rows + "/fetch", RUNNER, call -> tables.cancelFetch(asked(call)));
      routes.query(
          POST, rows + "/links", READER, BodyFields.of(TableQuery.Download.class), this::link);
    }
    routes.file(
        ROWS,
        READER,
        call ->
            send(
                call.request(),
                export(call, new TableQuery.Download(TableQuery.Selection.ALL, format(call)))));
    routes.query(
        POST,
        "/api/v1/charts/defaults",
        USER,
        BodyFields.of(Chart.class),
        TableRoutes::chartDefaults);
  }

  private static View chartDefaults(Call call) {
    Chart chart = body(call, Chart.class);
    return new ChartDefaults(chart.columns).complete(chart.view);
  }

  /** Negative unless it is a number. */
  static int index(Call call) {
    String index = call.inPath("index");
    return index.matches("\\d{1,9}") ? Integer.parseInt(index) : -1;
  }

  /** Of an earlier state of the note, which has only the rows that are in it. */
  static Object queryPast(Tables tables, Note note, Call call) {
    List<Output> outputs = note.paragraph(call.paragraphId()).outputs();
    int index = index(call);
    if (index < 0
        || index >= outputs.size()
        || !(outputs.get(index).load() instanceof Output.Rows rows)
        || rows.table().columns().isEmpty()
        || rows.table().truncated()) {
      throw OUTPUT_NOT_FOUND.because("That output is not a whole table.");
    }
    return tables.query(call.noteId(), rows.table(), body(call, TableQuery.class));
  }

  private Tables.TableRequest asked(Call call) {
    String report = call.request().pathParamMap().get("report");
    return new Tables.TableRequest(
        report == null
            ? services.notebook().owner(call.noteId())
            : services.runner().reports.resultsOf(report, call.principal(), call.paragraphId()),
        call.paragraphId(),
        index(call),
        call.user(),
        services.permissions().level(call.user(), call.noteId()));
  }

  static <T> T body(Call call, Class<T> type) {
    try {
      return Json.MAPPER.treeToValue(call.body(), type);
    } catch (JacksonException invalid) {
      throw BAD_REQUEST.because("Not a valid request: " + invalid.getOriginalMessage());
    }
  }

  private static FileFormat format(Call call) {
    String name = Objects.requireNonNullElse(call.request().queryParam("format"), "csv");
    return Arrays.stream(FileFormat.values())
        .filter(format -> format.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(() -> BAD_REQUEST.because("The format has to be csv, parquet or xlsx."));
  }

  private Named export(Call call, TableQuery.Download download) {
    Tables.TableRequest asked = asked(call);
    String title = asked.owner().note().paragraph(asked.paragraphId()).display().title();
    String name = title.isBlank() ? asked.owner().summary().path().name() : title;
    Export export = services.tables().export(asked, download);
    String fileName =
        name.substring(0, Math.min(100, name.length()))
            + services.tables().fetchedAt(asked).map(READ_AT::format).orElse("");
    return new Named(export, fileName, call.user(), call.noteId());
  }

  private Object link(Call call) {
    Named file = export(call, body(call, TableQuery.Download.class));
    return links.offer(
        () -> services.permissions().check(file.user, new Access.OnNote(file.noteId, Level.READ)),
        request -> send(request, file),
        () -> discard(file));
  }

  private static void discard(Named unused) {
    try {
      unused.export.content().close();
    } catch (IOException alreadyClosed) {
      // Closed is all that was wanted.
    }
  }

  private static void send(Context request, Named file) {
    String name = file.name + "." + file.export.extension();
    DownloadLinks.asAttachment(request, name, file.export.bytes())
        .contentType(file.export.mediaType())
        .result(file.export.content());
  }
}
