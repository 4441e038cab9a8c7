package aloft.server.api.service;

import aloft.server.access.auth.Belongings;

/** The rights, credentials, schedules and worker sessions that are kept under a user's name. */
public record UserBelongings(Services services) implements Belongings {
  @Override
  public boolean existFor(String name) {
    return services.permissions().mentions(name)
        || services.uploads().rights.mentions(name)
        || !services.credentials().of(name).isEmpty();
  }

  /** The user's own sessions are closed, since they may run as the OS account of the old name. */
  @Override
  public void rename(String from, String to) {
    services.credentials().rename(from, to);
    services.uploads().rights.rename(from, to);
    services.schedules().rename(from, to, () -> services.permissions().rename(from, to));
    services.workers().release(from);
  }
}
