package aloft.server.platform;

import java.io.IOException;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** A request that cannot be carried out. The message names the cause and, if any, the remedy. */
public final class ApiException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /**
   * The stable error codes, which programs rely on and docs/api.md lists. Each HTTP status has a
   * general code that is named after it, followed here by the specific codes with that status.
   * Never rename a code or change its status.
   */
  public enum Reason {
    BAD_REQUEST(400),
    INVALID_JSON(BAD_REQUEST),

    UNAUTHORIZED(401),

    FORBIDDEN(403),
    LOGIN_FAILED(FORBIDDEN),
    ADMIN_REQUIRED(FORBIDDEN),
    NOTE_ACCESS_DENIED(FORBIDDEN),
    ROLE_REQUIRED(FORBIDDEN),
    APPROVAL_REQUIRED(FORBIDDEN),
    ORIGIN_NOT_ALLOWED(FORBIDDEN),

    NOT_FOUND(404),
    ROUTE_NOT_FOUND(NOT_FOUND),
    NOTE_NOT_FOUND(NOT_FOUND),
    PARAGRAPH_NOT_FOUND(NOT_FOUND),
    FOLDER_NOT_FOUND(NOT_FOUND),
    REVISION_NOT_FOUND(NOT_FOUND),
    OUTPUT_NOT_FOUND(NOT_FOUND),
    INTERPRETER_NOT_FOUND(NOT_FOUND),
    SETTING_NOT_FOUND(NOT_FOUND),
    SCHEDULE_NOT_FOUND(NOT_FOUND),
    RUN_NOT_FOUND(NOT_FOUND),
    WORKER_NOT_FOUND(NOT_FOUND),
    SESSION_NOT_FOUND(NOT_FOUND),
    USER_NOT_FOUND(NOT_FOUND),
    TOKEN_NOT_FOUND(NOT_FOUND),
    CREDENTIAL_NOT_FOUND(NOT_FOUND),
    DESTINATION_NOT_FOUND(NOT_FOUND),
    FILE_NOT_FOUND(NOT_FOUND),

    CONFLICT(409),
    EDIT_CONFLICT(CONFLICT),
    ENGINE_REQUIRED(CONFLICT),
    NOTE_ALREADY_EXISTS(CONFLICT),
    FILE_ALREADY_EXISTS(CONFLICT),
    NOTE_ALREADY_RUNNING(CONFLICT),
    PARAGRAPH_DISABLED(CONFLICT),
    RUN_QUEUE_FULL(CONFLICT),
    FULL_RESULT_UNAVAILABLE(CONFLICT),
    NOTHING_TO_COMMIT(CONFLICT),
    GIT_UNAVAILABLE(CONFLICT),
    SERVER_STOPPING(CONFLICT),

    PRECONDITION_FAILED(412),

    CONTENT_TOO_LARGE(413),

    URI_TOO_LONG(414),

    UNPROCESSABLE_CONTENT(422),
    NOTE_UNREADABLE(UNPROCESSABLE_CONTENT),
    TABLE_QUERY_FAILED(UNPROCESSABLE_CONTENT),
    DELIVERY_FAILED(UNPROCESSABLE_CONTENT),

    TOO_MANY_REQUESTS(429),
    LOGIN_THROTTLED(TOO_MANY_REQUESTS),

    REQUEST_HEADER_FIELDS_TOO_LARGE(431),

    INTERNAL_SERVER_ERROR(500),

    SERVICE_UNAVAILABLE(503),
    MEMORY_LOW(SERVICE_UNAVAILABLE),
    SEARCH_NOT_READY(SERVICE_UNAVAILABLE),
    REALM_UNAVAILABLE(SERVICE_UNAVAILABLE),

    INSUFFICIENT_STORAGE(507),
    STORAGE_FULL(INSUFFICIENT_STORAGE);

    public final int status;
    private final @Nullable Reason general;

    Reason(int status) {
      this.status = status;
      general = null;
    }

    Reason(Reason general) {
      status = general.status;
      this.general = general;
    }

    /** Returns the general code for an HTTP error status, or for its class if it has none. */
    public static Reason forStatus(int status) {
      return Arrays.stream(values())
          .filter(reason -> reason.status == status)
          .findFirst()
          .orElse(status < 500 ? BAD_REQUEST : INTERNAL_SERVER_ERROR);
    }

    /** Returns the general code with the same HTTP status, which may be this one. */
    public Reason general() {
      return general == null ? this : general;
    }

    public ApiException because(String message) {
      return new ApiException(this, message, 0);
    }
  }

  private final Reason reason;
  private final String explanation;

  private final long retrySeconds;

  private ApiException(Reason reason, String explanation, long retrySeconds) {
    super(explanation);
    this.reason = reason;
    this.explanation = explanation;
    this.retrySeconds = retrySeconds;
  }

  /** Returns the failure itself if it is an ApiException. Any other is a bug, and is logged. */
  public static ApiException from(Throwable failure) {
    if (failure instanceof ApiException expected) {
      return expected;
    }
    LoggerFactory.getLogger(ApiException.class).error("A request failed", failure);
    return Reason.INTERNAL_SERVER_ERROR.because("Aloft failed; its log says more. " + failure);
  }

  public static ApiException loginThrottled(String message, long retrySeconds) {
    return new ApiException(Reason.LOGIN_THROTTLED, message, retrySeconds);
  }

  public static ApiException cannotStore(IOException failure) {
    return Reason.STORAGE_FULL.because(
        "The change was not made, since the server cannot store it (%s). Check its disk."
            .formatted(failure));
  }

  public Reason reason() {
    return reason;
  }

  /** After how long the request may succeed, or 0 if that is not known. */
  public long retrySeconds() {
    return retrySeconds;
  }

  @Override
  public String getMessage() {
    return explanation;
  }
}
