import type { ScheduleInfo } from "../generated/messages";
import { counted } from "../ui/format";
import { noteAddress, SCHEDULES_ADDRESS } from "../ui/route";
import { showSchedule } from "./marks";
import { ScheduleStatusMark } from "./parts";

const MAX_SHOWN = 5;

/** For the home page: the schedules that are failing, cannot run, or that the server has paused. */
export default function ScheduleProblems({ schedules }: { schedules: readonly ScheduleInfo[] }) {
  return (
    <section className="schedule-problems" aria-label="Schedules that need attention">
      <header className="problems-heading">
        <strong>
          {counted(schedules.length, "schedule")} {schedules.length === 1 ? "needs" : "need"}{" "}
          attention
        </strong>
        {schedules.length > MAX_SHOWN && <a href={SCHEDULES_ADDRESS}>Show all</a>}
      </header>
      <ul>
        {schedules.slice(0, MAX_SHOWN).map((schedule) => {
          const cause = schedule.reason || schedule.failure?.message;
          return (
            <li key={schedule.noteId}>
              <ScheduleStatusMark schedule={schedule} />
              <a href={noteAddress(schedule.noteId)} onClick={showSchedule}>
                {schedule.path.slice(1)}
              </a>
              <span className="muted" title={cause}>
                {cause}
              </span>
            </li>
          );
        })}
      </ul>
    </section>
  );
}
