import "../admin/admin.css";
import { CalendarClock, CalendarOff } from "lucide-react";
import { useState } from "react";
import { Listing, Section } from "../admin/AdminPage";
import type { ScheduleInfo } from "../generated/messages";
import { useConnection } from "../server/useConnection";
import { Dialog } from "../ui/Dialog";
import { counted, messageOf } from "../ui/format";
import { Notice } from "../ui/Notice";
import { noteAddress } from "../ui/route";
import { Reconnecting, TopBar } from "../ui/TopBar";
import { change, runAddress } from "./calls";
import { describeCron, firingTime } from "./format";
import { showSchedule } from "./marks";
import { FollowedNote, RunStatusLabel, ScheduleStatusMark, Switch } from "./parts";

export default function SchedulesPage() {
  const [schedules, setSchedules] = useState<readonly ScheduleInfo[]>();
  const { offline } = useConnection("WatchSchedules", (message) => {
    if (message.kind === "ScheduleList") setSchedules(message.schedules);
  });
  return (
    <>
      <title>Schedules · Aloft</title>
      <TopBar>
        <span className="muted">/</span>
        <strong>Schedules</strong>
        {offline && <Reconnecting />}
      </TopBar>
      <main className="page admin schedules">
        {schedules?.length === 0 && (
          <Notice icon={CalendarClock} title="No note has a schedule">
            <p>Open a note, and choose Schedule in its menu.</p>
          </Notice>
        )}
        {!!schedules?.length && (
          <Section title="Schedules">
            <Arrived schedules={schedules.filter(({ user, mayChange }) => !user && mayChange)} />
            <Listing headings={["Note", "When", "State", "Next", "Last run"]}>
              {schedules.map((schedule) => (
                <Row key={schedule.noteId} schedule={schedule} />
              ))}
            </Listing>
          </Section>
        )}
      </main>
    </>
  );
}

/** Those that came with their notes, and that nobody here has turned on. */
function Arrived({ schedules }: { schedules: readonly ScheduleInfo[] }) {
  const [asked, ask] = useState<readonly ScheduleInfo[] | null>(null);

  async function turnOn(all: readonly ScheduleInfo[]) {
    const problems: string[] = [];
    for (const { noteId, path } of all) {
      await change(noteId, "/resume").catch((error) =>
        problems.push(`${path}: ${messageOf(error)}`),
      );
    }
    if (problems.length > 0) throw new Error(`Any others are on. ${problems.join(" ")}`);
  }

  return (
    <>
      {asked && (
        <Dialog
          title={`Turn on ${counted(asked.length, "schedule")}?`}
          action="Turn on"
          onSubmit={() => turnOn(asked)}
          onClose={() => ask(null)}
        >
          <p>Their notes will run as you, with your credentials.</p>
        </Dialog>
      )}
      {schedules.length > 0 && (
        <div className="caution">
          <CalendarOff className="warning" />
          <p>
            {counted(schedules.length, "schedule")} came in a file, an import or a clone, and so
            started paused. First make sure that no other server still runs these notes.
          </p>
          <button type="button" className="button" onClick={() => ask(schedules)}>
            Turn all on
          </button>
        </div>
      )}
    </>
  );
}

function Row({ schedule }: { schedule: ScheduleInfo }) {
  const { noteId, path, timing, standing, user, reason, next, failure } = schedule;
  // While a failing note runs again, its failure is still the latest outcome.
  const last = (schedule.last?.status === "RUNNING" && failure) || schedule.last;
  return (
    <tr>
      <td className="wraps">
        <a href={noteAddress(noteId)} onClick={showSchedule}>
          {path.slice(1)}
        </a>
      </td>
      <td className="wraps">
        {timing.cron && (
          <>
            {describeCron(timing.cron)}
            <small className="muted">
              <code>{timing.cron}</code> {timing.zone || "in the server's time zone"}
            </small>
          </>
        )}
        {timing.after && (
          <div>
            After <FollowedNote schedule={schedule} />
          </div>
        )}
      </td>
      <td className="wraps">
        <ScheduleStatusMark schedule={schedule} />
        <small className="muted">
          {standing === "ON"
            ? reason || `Runs as ${user}`
            : user || standing !== "HELD"
              ? reason
              : "Not yet turned on here"}
        </small>
      </td>
      <td>{next !== null && firingTime(next)}</td>
      <td>
        {last && (
          <>
            <RunStatusLabel run={last} />
            <small>
              <a href={last.hasOutputs ? runAddress(noteId, last.id) : noteAddress(noteId)}>
                {firingTime(last.startedAt)}
              </a>
            </small>
            {last.attempt.retryAt > 0 && (
              <small className="muted">Retry at {firingTime(last.attempt.retryAt)}</small>
            )}
          </>
        )}
      </td>
      <td>
        <Switch schedule={schedule} />
      </td>
    </tr>
  );
}
