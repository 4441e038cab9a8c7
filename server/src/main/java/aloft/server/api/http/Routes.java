package aloft.server.api.http;

import static aloft.server.platform.ApiException.Reason.CONTENT_TOO_LARGE;

import aloft.server.access.auth.Access;
import aloft.server.access.auth.Authenticator;
import aloft.server.access.auth.Caller;
import aloft.server.access.auth.Level;
import aloft.server.access.auth.Permissions;
import aloft.server.api.service.Services;
import aloft.server.notes.blob.BlobStore;
import aloft.server.notes.notebook.Notebook;
import aloft.server.platform.ApiException;
import aloft.server.platform.HeapGuard;
import aloft.server.platform.Json;
import aloft.server.platform.Threads;
import io.javalin.config.RoutesConfig;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * Registers HTTP routes and sockets. Every method takes an access rule or applies one, so a route
 * cannot be added without one.
 */
public final class Routes {
  /** Works out who may make a call. */
  public interface Rule extends Function<Call, Access> {}

  /** Reads a request's body as it arrives, and returns the body of the reply. */
  public interface Upload {
    Object take(Call call, InputStream body) throws IOException;
  }

  /** What a handler returns if the envelope's message is part of its answer. */
  public record WithMessage(String message, @Nullable Object body) {}

  /**
   * The method of a socket is {@link #SOCKET}.
   *
   * @param fields null if the body is a file, or if unknown fields are ignored as in Zeppelin
   */
  public record Route(String method, String path, Rule rule, @Nullable BodyFields fields) {
    Route(String method, String path, Rule rule) {
      this(method, path, rule, null);
    }
  }

  public static final String SOCKET = "SOCKET";

  /** Needs no login, and takes only a small body. Its caller is nobody. */
  public static final Rule PUBLIC = call -> Access.PUBLIC;

  public static final Rule USER = call -> Access.USER;
  public static final Rule ADMIN = call -> Access.ADMIN;

  /** These are about the note in the route's path. */
  public static final Rule READER = onNote(Level.READ);

  public static final Rule RUNNER = onNote(Level.RUN);
  public static final Rule WRITER = onNote(Level.WRITE);
  public static final Rule OWNER = onNote(Level.OWN);

  private static final Pattern PARAMETER = Pattern.compile("[{<]([^}>]+)[}>]");

  private static final int MAX_ANONYMOUS_BYTES = 16 * 1024;
  private static final int BRIEF_WAIT_MILLIS = 25;

  public final Authenticator authenticator;
  private final RoutesConfig routes;
  private final Permissions permissions;
  private final Notebook notebook;
  public final Sockets sockets;
  private final List<Route> listed = new ArrayList<>();

  public Routes(RoutesConfig routes, Authenticator authenticator, Services services) {
    this.routes = routes;
    this.authenticator = authenticator;
    permissions = services.permissions();
    notebook = services.notebook();
    sockets = new Sockets(routes, authenticator, services.accounts());
  }

  private static Rule onNote(Level needed) {
    return call -> new Access.OnNote(call.noteId(), needed);
  }

  /** Aloft's own calls take only the fields that they declare. Zeppelin's take any. */
  private static @Nullable BodyFields defaultFields(String path) {
    return path.startsWith("/api/v1/") ? BodyFields.NONE : null;
  }

  /** A route that replies with a body. */
  public void query(HandlerType method, String path, Rule rule, Function<Call, Object> handler) {
    query(method, path, rule, defaultFields(path), handler);
  }

  /** The same for a request whose body may have these fields. */
  public void query(
      HandlerType method,
      String path,
      Rule rule,
      @Nullable BodyFields fields,
      Function<Call, Object> handler) {
    add(method, path, rule, fields, call -> succeed(call.request(), handler.apply(call)));
  }

  /** A {@code POST} whose body is a note's file, which may be larger than the heap. */
  public void upload(String path, Rule rule, BiFunction<Call, ObjectNode, Object> handler) {
    uploadBytes(
        path,
        rule,
        (call, body) ->
            notebook.blobs().withUpload(body, "The file", file -> handler.apply(call, file)));
  }

  /** The same for a file of any kind. */
  public void uploadBytes(String path, Rule rule, Upload handler) {
    streamed(
        HandlerType.POST,
        path,
        rule,
        (call, body) -> {
          BlobStore.checkUpload(call.request().req().getContentLengthLong());
          return handler.take(call, body);
        });
  }

  /** A route that reads its body as a stream of any length. The handler sets the limit. */
  public void streamed(HandlerType method, String path, Rule rule, Upload handler) {
    listed.add(new Route(method.name(), path, rule));
    routes.addHttpHandler(
        method,
        path,
        request -> {
          Call call = admit(request, path, rule);
          try {
            succeed(request, handler.take(call, request.bodyInputStream()));
          } catch (IOException failure) {
            throw ApiException.cannotStore(failure);
          }
        });
  }

  /** A route that replies without a body. */
  public void command(HandlerType method, String path, Rule rule, Consumer<Call> handler) {
    command(method, path, rule, defaultFields(path), handler);
  }

  /** The same for a request whose body may have these fields. */
  public void command(
      HandlerType method,
      String path,
      Rule rule,
      @Nullable BodyFields fields,
      Consumer<Call> handler) {
    add(method, path, rule, fields, handler.andThen(call -> succeed(call.request(), null)));
  }

  /** A route that holds no thread while it waits long for its reply. */
  public void later(
      HandlerType method,
      String path,
      Rule rule,
      Function<Call, CompletableFuture<Optional<Object>>> handler) {
    add(
        method,
        path,
        rule,
        defaultFields(path),
        call -> replyLater(call.request(), handler.apply(call)));
  }

  private static void replyLater(Context request, CompletableFuture<Optional<Object>> body) {
    if (endsSoon(body)) {
      succeed(request, body.join().orElse(null));
    } else {
      // Not on the thread that ends the run, which a client that reads slowly would hold up.
      request.future(
          () ->
              body.thenAcceptAsync(
                  value -> succeed(request, value.orElse(null)), Threads.BACKGROUND));
    }
  }

  /** Most runs end within a moment, and handing the reply to other threads would slow them. */
  private static boolean endsSoon(CompletableFuture<?> work) {
    try {
      work.get(BRIEF_WAIT_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (InterruptedException stopping) {
      Thread.currentThread().interrupt();
      return false;
    } catch (ExecutionException | TimeoutException notThisWay) {
      return false;
    }
  }

  /** A route that replies with plain text, and no envelope. */
  public void download(String path, Rule rule, Function<Call, InputStream> handler) {
    add(
        HandlerType.GET,
        path,
        rule,
        null,
        call ->
            call.request().result(handler.apply(call)).contentType("text/plain; charset=utf-8"));
  }

  /** A route whose handler makes the whole reply. */
  public void raw(HandlerType method, String path, Rule rule, Consumer<Call> handler) {
    add(method, path, rule, null, handler);
  }

  /** The same for a {@code GET}. */
  public void file(String path, Rule rule, Consumer<Call> handler) {
    raw(HandlerType.GET, path, rule, handler);
  }

  /** A socket for users. Its client checks each message. */
  public void socket(String path, SocketClient.Factory clients) {
    listed.add(new Route(SOCKET, path, USER));
    sockets.add(path, clients);
  }

  public List<Route> list() {
    return List.copyOf(listed);
  }

  private void add(
      HandlerType method,
      String path,
      Rule rule,
      @Nullable BodyFields fields,
      Consumer<Call> handler) {
    listed.add(new Route(method.name(), path, rule, fields));
    routes.addHttpHandler(
        method,
        path,
        request -> {
          Call call = rule.equals(PUBLIC) ? admitAnyone(request) : admit(request, path, rule);
          long bytes = request.req().getContentLengthLong();
          if (bytes > Json.MAX_BYTES) {
            throw new ContentTooLargeResponse();
          }
          HeapGuard.withRoomFor(
              bytes,
              "The request",
              () -> {
                if (fields != null) {
                  fields.check(call.body());
                }
                handler.accept(call);
                return call;
              });
        });
  }

  private Call admit(Context request, String path, Rule rule) {
    Call call = new Call(request, authenticator.identify(request), authenticator.serverAddress);
    permissions.requirePath(call.user(), filledIn(path, request));
    permissions.admit(call.user(), rule.apply(call));
    return call;
  }

  /** Made from the route that was chosen, so that no way of spelling a path gets round a rule. */
  private static String filledIn(String path, Context request) {
    return PARAMETER
        .matcher(path)
        .replaceAll(
            name -> Matcher.quoteReplacement(request.pathParam(name.group(1)).replace('/', '_')));
  }

  private Call admitAnyone(Context request) {
    if (request.header("Transfer-Encoding") != null
        || request.req().getContentLengthLong() > MAX_ANONYMOUS_BYTES) {
      throw CONTENT_TOO_LARGE.because("Send a Content-Length of at most 16 KiB.");
    }
    return new Call(request, Caller.NOBODY, authenticator.serverAddress);
  }

  /** Replies with the envelope, for a raw route that does not always send a file. */
  public static void succeed(Context request, @Nullable Object body) {
    if (body instanceof WithMessage withMessage) {
      reply(request, withMessage.message(), withMessage.body());
    } else {
      reply(request, "", body);
    }
  }

  /** Sends the envelope of a successful call. {@link ErrorReplies} sends that of a failed one. */
  private static void reply(Context request, String message, @Nullable Object body) {
    ObjectNode envelope = Json.object().put("status", "OK").put("message", message);
    if (body != null) {
      envelope.putPOJO("body", body);
    }
    ReplyStream.send(
        request, "application/json", out -> Json.write(Json.MAPPER.writer(), envelope, out));
  }
}
