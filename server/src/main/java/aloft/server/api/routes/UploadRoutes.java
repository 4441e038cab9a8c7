package aloft.server.api.routes;

import static aloft.server.api.http.Routes.USER;
import static aloft.server.api.http.Routes.WRITER;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.PATCH;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import aloft.server.access.uploads.StoredFile;
import aloft.server.access.uploads.UploadPath;
import aloft.server.access.uploads.Uploads;
import aloft.server.api.http.BodyFields;
import aloft.server.api.http.Call;
import aloft.server.api.http.DownloadLinks;
import aloft.server.api.http.Routes;
import aloft.server.api.service.DataCopies;
import aloft.server.api.service.DataParagraphs;
import aloft.server.api.service.Services;
import aloft.server.notes.model.Note;
import aloft.server.platform.ApiException;
import io.javalin.http.Context;
import io.javalin.http.HttpStatus;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.jetty.http.ByteRange;
import org.eclipse.jetty.util.IO;
import tools.jackson.databind.node.ObjectNode;

/** The uploaded files, which code reads as {@code files/...}. */
public record UploadRoutes(Services services, DownloadLinks links) {
  private static final String FILES = "/api/v1/files";
  private static final String FILE = FILES + "/<path>";
  private static final BodyFields PATH = BodyFields.named("path");

  /** Whom a file is shared with is told only to those who may change it. */
  private record FileInfo(
      String path,
      String name,
      boolean folder,
      long size,
      long modified,
      String owner,
      boolean writable,
      List<String> readers) {}

  private record FolderListing(List<FileInfo> files, long maxBytes) {}

  private interface FileAction {
    Object apply(Call call) throws IOException;
  }

  public void addTo(Routes routes) {
    routes.query(GET, FILES, USER, call -> list(call.user(), UploadPath.ROOT));
    routes.file(FILE, USER, this::get);
    routes.streamed(PUT, FILE, USER, this::put);
    routes.query(PATCH, FILE, USER, BodyFields.named("path", "readers"), storing(this::change));
    routes.query(DELETE, FILE, USER, storing(this::delete));
    routes.query(POST, "/api/v1/file-links", USER, PATH, this::link);
    routes.query(POST, "/api/v1/notes/{note}/file-reader", WRITER, PATH, storing(this::reader));
  }

  private static Function<Call, Object> storing(FileAction action) {
    return call -> {
      try {
        return action.apply(call);
      } catch (IOException failure) {
        throw ApiException.cannotStore(failure);
      }
    };
  }

  private Uploads uploads() {
    return services.uploads();
  }

  private static UploadPath pathOf(Call call) {
    return UploadPath.parse(call.inPath("path"));
  }

  private static UploadPath pathInBody(Call call) {
    return UploadPath.parse(Call.requiredText(call.body(), "path"));
  }

  private FileInfo describe(String user, StoredFile file) {
    UploadPath path = file.path();
    boolean writable = uploads().rights.mayChange(user, path);
    return new FileInfo(
        path.value(),
        path.name(),
        file.folder(),
        file.size(),
        file.modified(),
        uploads().rights.ownerOf(path).orElse(""),
        writable,
        writable ? uploads().rights.readersOf(path) : List.of());
  }

  private FolderListing list(String user, UploadPath folder) {
    return new FolderListing(
        uploads().list(user, folder).stream().map(file -> describe(user, file)).toList(),
        uploads().maxGigabytes << 30);
  }

  private void get(Call call) {
    if (uploads().get(call.user(), pathOf(call)).folder()) {
      Routes.succeed(call.request(), list(call.user(), pathOf(call)));
    } else {
      send(call.request(), call.user(), pathOf(call));
    }
  }

  /** Whatever the file holds, no browser shows it or runs it. */
  private void send(Context request, String user, UploadPath path) {
    try (Uploads.OpenFile open = uploads().open(user, path)) {
      long size = open.file().size();
      String version = open.file().version();
      List<ByteRange> ranges =
          Objects.requireNonNullElse(request.header("If-Range"), version).equals(version)
              ? ByteRange.parse(
                  Optional.ofNullable(request.header("Range")).stream().toList(), size)
              : List.of();
      long length = size;
      if (ranges.size() == 1) {
        ByteRange range = ranges.get(0);
        request
            .status(HttpStatus.PARTIAL_CONTENT)
            .header("Content-Range", range.toHeaderValue(size));
        open.channel().position(range.first());
        length = range.getLength();
      }
      DownloadLinks.asAttachment(request, path.name(), length)
          .contentType("application/octet-stream")
          .header("Content-Security-Policy", "sandbox; default-src 'none'")
          .header("Accept-Ranges", "bytes")
          .header("ETag", version);
      IO.copy(Channels.newInputStream(open.channel()), request.res().getOutputStream(), length);
    } catch (IOException failure) {
      // Once the reply has begun, the client has gone or sees that the length is short.
      if (!request.res().isCommitted()) {
        throw ApiException.Reason.INTERNAL_SERVER_ERROR.because(
            "Cannot read " + path + ". " + failure);
      }
    }
  }

  private Object put(Call call, InputStream body) throws IOException {
    Context request = call.request();
    Uploads.IfExists ifExists =
        "*".equals(request.header("If-None-Match"))
            ? Uploads.IfExists.REFUSE
            : Uploads.IfExists.REPLACE;
    DataCopies copies = new DataCopies(uploads(), call.user());
    Optional<UploadPath> copy = copies.of(pathOf(call));
    StoredFile stored =
        uploads()
            .put(
                call.user(),
                pathOf(call),
                body,
                request.req().getContentLengthLong(),
                isOn(call, "keepBoth") ? Uploads.IfExists.RENAME : ifExists,
                // A proxy that compresses a reply marks its ETag as weak.
                Optional.ofNullable(request.header("If-Match"))
                    .map(tag -> tag.replaceFirst("^W/", "")));
    if (copy.isPresent() && stored.path().equals(pathOf(call))) {
      copies.renew(stored.path(), copy.get());
    }
    request.header("ETag", stored.version());
    return describe(call.user(), stored);
  }

  private static boolean isOn(Call call, String key) {
    return Boolean.parseBoolean(call.request().queryParam(key));
  }

  private Object change(Call call) throws IOException {
    ObjectNode body = call.body();
    if (body.has("path") == body.has("readers")) {
      throw BAD_REQUEST.because("Send either a new \"path\" or a list of \"readers\".");
    } else if (body.has("path")) {
      return describe(call.user(), uploads().move(call.user(), pathOf(call), pathInBody(call)));
    }
    List<String> readers = Call.texts(body, "readers");
    uploads().share(call.user(), pathOf(call), readers);
    new DataCopies(uploads(), call.user())
        .of(pathOf(call))
        .ifPresent(copy -> uploads().share(call.user(), copy, readers));
    return describe(call.user(), uploads().get(call.user(), pathOf(call)));
  }

  private Object delete(Call call) throws IOException {
    uploads().delete(call.user(), pathOf(call), isOn(call, "recursive"));
    return Map.of("path", pathOf(call).value());
  }

  private Object link(Call call) {
    String user = call.user();
    UploadPath path = uploads().get(user, pathInBody(call)).path();
    return links.offer(
        () -> uploads().get(user, path), request -> send(request, user, path), () -> {});
  }

  private Object reader(Call call) throws IOException {
    Note note = services.notebook().owner(call.noteId()).note();
    return Map.of(
        "text", new DataParagraphs(services, call.user()).textFor(note, pathInBody(call)));
  }
}
