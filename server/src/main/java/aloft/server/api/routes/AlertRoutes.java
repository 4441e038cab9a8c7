package aloft.server.api.routes;

import static aloft.server.api.http.Routes.ADMIN;
import static aloft.server.api.http.Routes.USER;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import aloft.server.access.audit.AuditEvent;
import aloft.server.api.http.BodyFields;
import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import aloft.server.execution.alert.Alerts;
import aloft.server.execution.alert.Destination;
import aloft.server.execution.alert.Destinations;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** The calls about the destinations of alerts. No reply holds a webhook's URL. */
public record AlertRoutes(Services services) {
  private static final String ALL = "/api/v1/alert-destinations";
  private static final String ONE = ALL + "/{destination}";

  public enum DestinationKind {
    WEBHOOK,
    MAIL
  }

  /**
   * A destination as it is listed. Only admins are told its address, its user and its problem.
   *
   * @param everySchedule whether it is the server's webhook, which no schedule has to choose
   * @param takesReports whether it is a user's own address
   * @param waiting how many messages it has not accepted yet
   * @param problem why the last attempt to send one failed, or empty
   */
  public record DestinationInfo(
      String name,
      DestinationKind kind,
      boolean everySchedule,
      boolean takesReports,
      String address,
      String user,
      int waiting,
      String problem) {}

  public void addTo(Routes routes) {
    routes.query(
        GET,
        ALL,
        USER,
        call -> alerts().destinations.all().stream().map(each -> info(each, call)).toList());
    routes.query(
        PUT,
        ONE,
        ADMIN,
        BodyFields.named("url", "address", "user").orReply(DestinationInfo.class),
        this::put);
    routes.command(DELETE, ONE, ADMIN, this::remove);
    routes.command(POST, ONE + "/test", ADMIN, call -> alerts().test(name(call), call.root()));
  }

  private Alerts alerts() {
    return services.schedules().alerts;
  }

  private static String name(Call call) {
    return call.inPath("destination");
  }

  private DestinationInfo info(Destination destination, Call call) {
    boolean admin = services.permissions().isAdmin(call.user());
    return new DestinationInfo(
        destination.name(),
        destination.url().isEmpty() ? DestinationKind.MAIL : DestinationKind.WEBHOOK,
        destination.name().equals(Destinations.SERVER_WEBHOOK),
        !destination.user().isEmpty(),
        admin ? destination.address() : "",
        admin ? destination.user() : "",
        alerts().outbox.waiting(destination.name()),
        admin ? alerts().outbox.problem(destination.name()) : "");
  }

  private DestinationInfo put(Call call) {
    JsonNode body = call.body();
    Destination destination =
        new Destination(name(call), text(body, "url"), text(body, "address"), text(body, "user"));
    alerts().destinations.put(destination);
    audit(call, "saved");
    return info(destination, call);
  }

  private static String text(JsonNode body, String key) {
    return Call.text(body, key).orElse("").strip();
  }

  private void remove(Call call) {
    services.schedules().removeDestination(name(call));
    audit(call, "deleted");
  }

  private void audit(Call call, String change) {
    services
        .accounts()
        .audit
        .record(
            AuditEvent.DESTINATION_CHANGED,
            call.user(),
            Map.of("destination", name(call), "change", change));
  }
}
