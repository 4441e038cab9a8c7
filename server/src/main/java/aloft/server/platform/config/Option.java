package aloft.server.platform.config;

import java.util.Locale;

/** The one table of the server's options. Every source of configuration maps onto it. */
public enum Option {
  PORT("server.port", Kind.NUMBER, "8080"),
  ADDRESS("server.address", Kind.TEXT, "127.0.0.1"),
  CONTEXT_PATH("server.path", Kind.TEXT, "/"),
  PUBLIC_URL("server.publicUrl", Kind.TEXT, ""),
  ALLOWED_ORIGINS("server.allowedOrigins", Kind.TEXT, ""),
  PROXIES("server.proxies", Kind.TEXT, ""),

  TLS_KEY_STORE("tls.keyStore", Kind.TEXT, ""),
  TLS_KEY_STORE_PASSWORD("tls.keyStorePassword", Kind.SECRET, ""),
  TLS_KEY_PASSWORD("tls.keyPassword", Kind.SECRET, ""),
  TLS_CERTIFICATE("tls.certificate", Kind.TEXT, ""),
  TLS_KEY("tls.key", Kind.TEXT, ""),
  TLS_CLIENT_TRUST_STORE("tls.clientTrustStore", Kind.TEXT, ""),
  TLS_CLIENT_TRUST_STORE_PASSWORD("tls.clientTrustStorePassword", Kind.SECRET, ""),

  ADMIN_ROLES("accounts.adminRoles", Kind.TEXT, ""),
  SESSION_HOURS("accounts.sessionHours", Kind.NUMBER, "720"),

  OIDC_ISSUER("oidc.issuer", Kind.TEXT, ""),
  OIDC_CLIENT_ID("oidc.clientId", Kind.TEXT, ""),
  OIDC_CLIENT_SECRET("oidc.clientSecret", Kind.SECRET, ""),
  OIDC_ALLOWED("oidc.allowed", Kind.TEXT, ""),
  OIDC_SCOPES("oidc.scopes", Kind.TEXT, "openid, profile, email, offline_access"),
  OIDC_USER_CLAIM("oidc.userClaim", Kind.TEXT, "preferred_username"),
  OIDC_TRUST_USER_CLAIM("oidc.trustUserClaim", Kind.FLAG, "false"),
  OIDC_ROLES_CLAIM("oidc.rolesClaim", Kind.TEXT, ""),
  OIDC_CONFIRMATION_HOURS("oidc.confirmationHours", Kind.NUMBER, "24"),

  NOTES_FOLDER("notes.folder", Kind.TEXT, ""),
  NOTES_FORMAT("notes.format", Kind.NOTE_FORMAT, "zpln"),
  SHARE_NEW_NOTES("notes.shareNew", Kind.FLAG, "false"),
  DEFAULT_SETTING("notes.defaultSetting", Kind.TEXT, "spark"),

  MAX_FILE_GIGABYTES("files.maxGigabytes", Kind.NUMBER, "10"),
  GROUPS_ONLY("groups.only", Kind.TEXT, ""),
  GROUPS_WITHOUT("groups.without", Kind.TEXT, ""),

  SCHEDULES("schedules.enabled", Kind.FLAG, "true"),
  SCHEDULE_FOLDERS("schedules.folders", Kind.TEXT, ""),

  ALERTS_WEBHOOK("alerts.webhook", Kind.SECRET, ""),

  MAIL_HOST("mail.host", Kind.TEXT, ""),
  MAIL_PORT("mail.port", Kind.NUMBER, "0"),
  MAIL_SECURITY("mail.security", Kind.TEXT, "starttls"),
  MAIL_USER("mail.user", Kind.TEXT, ""),
  MAIL_PASSWORD("mail.password", Kind.SECRET, ""),
  MAIL_FROM("mail.from", Kind.TEXT, ""),

  SESSIONS_PER_USER("sessions.perUser", Kind.NUMBER, "20"),
  SESSIONS_IDLE_SECONDS("sessions.idleSeconds", Kind.NUMBER, "86400"),

  MAX_WORKERS("workers.max", Kind.NUMBER, "0"),
  SPARES("workers.spares", Kind.FLAG, "true"),
  SEPARATION("workers.separation", Kind.SEPARATION, "undecided"),
  WORKER_ACCOUNT("workers.account", Kind.TEXT, ""),
  WORKING_DIRECTORY("workers.workingDirectory", Kind.WORKING_DIRECTORY, ""),
  WORKER_FOLDER("workers.folder", Kind.TEXT, ""),
  SWITCH_COMMAND("workers.switchCommand", Kind.TEXT, "sudo -n -H -u {account} --");

  public enum Kind {
    TEXT,
    SECRET,
    NUMBER,
    FLAG,
    NOTE_FORMAT,
    WORKING_DIRECTORY,
    SEPARATION
  }

  public final String key;
  public final Kind kind;

  /** Empty for an option that is off unless it is given. */
  public final String fallback;

  Option(String key, Kind kind, String fallback) {
    this.key = key;
    this.kind = kind;
    this.fallback = fallback;
  }

  /** That of {@code server.publicUrl} is {@code ALOFT_SERVER_PUBLIC_URL}. */
  public String variable() {
    return "ALOFT_" + key.replaceAll("\\.|(?=[A-Z])", "_").toUpperCase(Locale.ROOT);
  }
}
