package aloft.server.execution.schedule;

import aloft.server.notes.model.Timing;
import java.util.Set;

/**
 * The server's record of a note's schedule. It is stored in the database, where the component names
 * are the JSON keys.
 *
 * @param timing as the note last had it
 * @param standing its status
 * @param user who last turned it on, and whom it runs as; empty if nobody has
 * @param reason why it is not on
 * @param next its next firing, or 0
 * @param vouched the form values that the user has approved; see {@link ScheduleApproval}
 * @param paramsTrusted whether someone who may edit the note saved its parameters here
 */
record Schedule(
    Timing timing,
    ScheduleStatus standing,
    String user,
    String reason,
    long next,
    Set<String> vouched,
    boolean paramsTrusted) {

  static Schedule arrived(Timing timing, String reason) {
    return new Schedule(timing, ScheduleStatus.HELD, "", reason, 0, Set.of(), false);
  }

  boolean isOn() {
    return standing == ScheduleStatus.ON;
  }

  /** Whether another attempt follows that run, if it fails. */
  boolean retries(ScheduledRun run) {
    return isOn() && user.equals(run.user()) && run.attempt().number() <= timing.retries();
  }

  RunInput inputAt(long time) {
    return RunInput.of(time, timing.zone(), timing.params(), paramsTrusted);
  }

  Schedule off(ScheduleStatus how, String why) {
    return new Schedule(timing, how, user, why, 0, Set.of(), paramsTrusted);
  }

  Schedule withUser(String name) {
    return new Schedule(timing, standing, name, reason, next, vouched, paramsTrusted);
  }

  Schedule nextAt(long time) {
    return new Schedule(timing, standing, user, reason, time, vouched, paramsTrusted);
  }

  Schedule withApproved(Set<String> values) {
    return new Schedule(timing, standing, user, reason, next, values, paramsTrusted);
  }
}
