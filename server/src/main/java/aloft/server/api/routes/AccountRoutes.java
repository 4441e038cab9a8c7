package aloft.server.api.routes;

import static aloft.server.api.http.Call.requiredText;
import static aloft.server.api.http.Routes.ADMIN;
import static aloft.server.api.http.Routes.PUBLIC;
import static aloft.server.api.http.Routes.USER;
import static aloft.server.platform.ApiException.Reason.BAD_REQUEST;
import static io.javalin.http.HandlerType.DELETE;
import static io.javalin.http.HandlerType.GET;
import static io.javalin.http.HandlerType.POST;
import static io.javalin.http.HandlerType.PUT;

import aloft.server.access.auth.Accounts;
import aloft.server.access.auth.Admissions;
import aloft.server.access.auth.ApiTokens;
import aloft.server.access.auth.Caller;
import aloft.server.access.auth.Grantees;
import aloft.server.access.auth.NameClaims.NameClaim;
import aloft.server.access.auth.Person;
import aloft.server.access.auth.RoleRules.Ability;
import aloft.server.access.auth.ServerAddress;
import aloft.server.access.auth.UserNames;
import aloft.server.api.http.BodyFields;
import aloft.server.api.http.Call;
import aloft.server.api.http.Routes;
import aloft.server.api.service.Services;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The calls about logins, users and API tokens. */
public record AccountRoutes(Services services, Accounts accounts, ServerAddress serverAddress) {
  private static final String LOGIN = "/api/v1/login";
  private static final String USERS = "/api/v1/users";
  private static final String TOKENS = "/api/v1/tokens";
  private static final String CLAIMS = "/api/v1/name-claims";
  private static final int MAX_SUGGESTIONS = 20;

  /** Someone who is not active keeps their name, and cannot log in. */
  private record Profile(
      String user, Person.UserSource source, List<String> roles, boolean admin, boolean active) {}

  /** The mail address is a verified one, or empty. */
  private record ClaimInfo(
      String id,
      String user,
      Person.UserSource source,
      String identity,
      String email,
      List<String> roles,
      String reason,
      long requestedAt) {
    static ClaimInfo of(NameClaim claim) {
      Person person = claim.person();
      return new ClaimInfo(
          claim.id(),
          person.name(),
          person.source(),
          person.identity(),
          person.email(),
          person.roles(),
          claim.reason(),
          claim.requestedAt());
    }
  }

  /** If they are open-ended, a note can be shared with names that are not among them. */
  private record Suggestions(List<String> users, List<String> roles, boolean openEnded) {}

  public void addTo(Routes routes) {
    addLogins(routes);
    addUsers(routes);
    addClaims(routes);
    routes.query(GET, TOKENS, USER, call -> accounts.keys.apiTokens.of(call.user()));
    routes.query(
        POST,
        TOKENS,
        USER,
        BodyFields.named("name", "expiresAt").orReply(ApiTokens.ApiToken.class),
        this::createToken);
    routes.command(
        DELETE,
        TOKENS + "/{token}",
        USER,
        call -> accounts.keys.revokeToken(call.inPath("token"), call.user()));
  }

  private void addLogins(Routes routes) {
    routes.query(
        GET, LOGIN, PUBLIC, call -> Map.of("provider", accounts.logins.provider().isPresent()));
    routes.query(POST, LOGIN, PUBLIC, BodyFields.named("user", "password"), this::logIn);
    routes.query(
        POST,
        LOGIN + "/departure",
        PUBLIC,
        call -> accounts.logins.toProvider(serverAddress.root(call.request())));
    routes.query(
        POST, LOGIN + "/arrival", PUBLIC, BodyFields.named("secret", "query"), this::arrive);
    routes.command(POST, "/api/v1/logout", USER, call -> accounts.keys.logOut(call.caller()));
    routes.query(
        GET,
        "/api/v1/me",
        USER,
        call -> accounts.userRegistry.find(call.user()).map(this::profile));
    routes.query(
        PUT,
        "/api/v1/password",
        USER,
        BodyFields.named("current", "password"),
        this::changePassword);
  }

  private void addUsers(Routes routes) {
    routes.query(GET, USERS, USER, call -> grantees(call).users());
    routes.query(
        GET, "/api/v1/separation", ADMIN, call -> services.workers().separation().spelling());
    routes.query(GET, "/api/v1/names", USER, this::suggest);
    routes.query(
        GET,
        "/api/v1/accounts",
        ADMIN,
        call -> accounts.userRegistry.all().stream().map(this::profile).toList());
    routes.command(
        PUT,
        USERS + "/{user}",
        ADMIN,
        BodyFields.named("password"),
        call ->
            accounts.setPassword(
                call.inPath("user"), requiredText(call.body(), "password"), call.user()));
    routes.command(
        PUT,
        USERS + "/{user}/roles",
        ADMIN,
        BodyFields.named("roles").orReply(Profile.class),
        call ->
            accounts.setRoles(call.inPath("user"), Call.texts(call.body(), "roles"), call.user()));
    routes.query(
        GET,
        USERS + "/{user}/tokens",
        ADMIN,
        call -> accounts.keys.apiTokens.of(call.inPath("user")));
    routes.command(
        DELETE,
        USERS + "/{user}",
        ADMIN,
        call -> services.removeUser(call.inPath("user"), call.user()));
  }

  private void addClaims(Routes routes) {
    Admissions admissions = accounts.admissions;
    routes.query(
        GET, CLAIMS, ADMIN, call -> admissions.claims.all().stream().map(ClaimInfo::of).toList());
    routes.command(
        POST,
        CLAIMS + "/{claim}/approval",
        ADMIN,
        call -> admissions.approve(call.inPath("claim"), call.user()));
    routes.command(
        DELETE,
        CLAIMS + "/{claim}",
        ADMIN,
        call -> admissions.decline(call.inPath("claim"), call.user()));
  }

  private Profile profile(Person person) {
    return new Profile(
        person.name(),
        person.source(),
        person.roles(),
        accounts.userRegistry.isAdmin(person),
        accounts.userRegistry.find(person.name()).isPresent());
  }

  private Caller logIn(Call call) {
    ObjectNode body = call.body();
    return accounts.logins.byPassword(
        requiredText(body, "user"),
        requiredText(body, "password"),
        serverAddress.clientOf(call.request()));
  }

  private Caller arrive(Call call) {
    ObjectNode body = call.body();
    return accounts.logins.fromProvider(
        serverAddress.root(call.request()),
        requiredText(body, "secret"),
        requiredText(body, "query"),
        serverAddress.clientOf(call.request()));
  }

  private Caller changePassword(Call call) {
    ObjectNode body = call.body();
    return accounts.logins.changePassword(
        call.user(),
        requiredText(body, "current"),
        requiredText(body, "password"),
        serverAddress.clientOf(call.request()));
  }

  private Grantees grantees(Call call) {
    services.permissions().require(call.user(), Ability.LIST_USERS);
    return services.permissions().grantees;
  }

  private Suggestions suggest(Call call) {
    Grantees grantees = grantees(call);
    String text = Objects.requireNonNullElse(call.request().queryParam("text"), "");
    UserNames names = grantees.search(text, MAX_SUGGESTIONS);
    return new Suggestions(names.users(), names.roles(), grantees.areOpenEnded());
  }

  private Object createToken(Call call) {
    ObjectNode body = call.body();
    JsonNode expiresAt = body.path("expiresAt");
    if (body.hasNonNull("expiresAt") && !expiresAt.canConvertToLong()) {
      throw BAD_REQUEST.because("\"expiresAt\" has to be a time in milliseconds since the epoch.");
    }
    return accounts.keys.createToken(
        call.caller(), requiredText(body, "name").strip(), expiresAt.asLong(0));
  }
}
