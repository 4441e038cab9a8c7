package aloft.server.access.audit;

/** What the audit log records. It writes these names in lower case. */
public enum AuditEvent {
  LOGIN,
  LOGIN_FAILED,
  LOGOUT,
  TOKEN_CREATED,
  TOKEN_REVOKED,
  PASSWORD_SET,
  ROLES_CHANGED,
  USER_ADDED,
  USER_REMOVED,
  USER_RENAMED,
  USER_SUSPENDED,
  NAME_APPROVED,
  NAME_DECLINED,
  RIGHTS_CHANGED,
  SETTINGS_CHANGED,
  FILE_UPLOADED,
  FILE_MOVED,
  FILE_SHARED,
  FILE_DELETED,
  DESTINATION_CHANGED,
  RUN
}
