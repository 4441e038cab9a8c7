package aloft.server.web;

import aloft.server.auth.Access;
import aloft.server.auth.Gate;
import aloft.server.common.Json;
import aloft.server.common.Threads;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/**
 * The only way to add a route, so none can be added without an access rule. A handler gets the
 * request and the name of its user.
 */
public final class Routes {
  private final RoutesConfig routes;
  private final Gate gate;

  Routes(RoutesConfig routes, Gate gate) {
    this.routes = routes;
    this.gate = gate;
  }

  /** A route that replies with a body. */
  public void query(
      HandlerType method, String path, Access access, BiFunction<Context, String, Object> handler) {
    add(method, path, access, (request, user) -> succeed(request, handler.apply(request, user)));
  }

  /** A route that replies without one. */
  public void command(
      HandlerType method, String path, Access access, BiConsumer<Context, String> handler) {
    add(method, path, access, handler.andThen((request, user) -> succeed(request, null)));
  }

  /** A route that holds no thread while it waits for its reply. */
  public void later(
      HandlerType method,
      String path,
      Access access,
      BiFunction<Context, String, CompletableFuture<Optional<Object>>> handler) {
    add(
        method,
        path,
        access,
        (request, user) -> {
          CompletableFuture<Optional<Object>> body = handler.apply(request, user);
          if (body.isDone()) {
            succeed(request, body.join().orElse(null));
          } else {
            // Not on the thread that ends the run, which a client that reads slowly would hold up.
            request.future(
                () ->
                    body.thenAcceptAsync(
                        value -> succeed(request, value.orElse(null)), Threads.BACKGROUND));
          }
        });
  }

  private void add(
      HandlerType method, String path, Access access, BiConsumer<Context, String> handler) {
    routes.addHttpHandler(
        method, path, request -> handler.accept(request, gate.admit(request, access)));
  }

  private static void succeed(Context request, @Nullable Object body) {
    reply(request, "OK", "", body);
  }

  /** Every reply, failures too, comes in this envelope. */
  static void reply(Context request, String status, String message, @Nullable Object body) {
    ObjectNode envelope = Json.object().put("status", status).put("message", message);
    if (body != null) {
      envelope.putPOJO("body", body);
    }
    request.contentType("application/json").result(Json.MAPPER.writeValueAsBytes(envelope));
  }
}
