import { CalendarClock, CircleStop, FastForward, Pencil, RotateCw, Trash2 } from "lucide-react";
import { useState } from "react";
import type { NoteId, ScheduledRun, ScheduleInfo } from "../generated/messages";
import { useMay, useNote, useSession } from "../note/session";
import { useServer } from "../server/connection";
import { Dialog } from "../ui/Dialog";
import { age } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Notice } from "../ui/Notice";
import { SCHEDULES_ADDRESS } from "../ui/route";
import { showError } from "../ui/Toasts";
import { AlertsSection } from "./AlertsSection";
import { change, type Preview, runAddress, usePreview } from "./calls";
import { Firings } from "./Firings";
import { describeCron, firingTime, paramText } from "./format";
import { FollowedNote, RunDuration, RunStatusLabel, ScheduleStatusMark, Switch } from "./parts";
import { TimingForm } from "./TimingForm";

export default function SchedulePanel() {
  const { noteId } = useSession();
  const { schedule = null, runs = [] } = useNote((state) => state.scheduling) ?? {};
  const runnable = useMay("RUN");
  const [editing, setEditing] = useState(false);
  const preview = usePreview(schedule?.timing, schedule?.next);
  // Past runs are on the same clock as the next ones.
  const zone = schedule ? schedule.timing.zone || preview?.serverZone : undefined;
  const busy = runs.some(({ status }) => status === "RUNNING");
  return (
    <div className="schedule-panel">
      <section aria-label="Timing">
        {editing ? (
          <TimingForm noteId={noteId} saved={schedule?.timing} onDone={() => setEditing(false)} />
        ) : schedule ? (
          <Summary {...{ schedule, preview }} onEdit={() => setEditing(true)} />
        ) : (
          <Notice icon={CalendarClock} title="This note has no schedule">
            <p>A schedule runs the whole note at set times, and keeps each run's outputs.</p>
            {runnable && (
              <button type="button" className="button primary" onClick={() => setEditing(true)}>
                Add a schedule
              </button>
            )}
          </Notice>
        )}
      </section>
      {schedule && !editing && <AlertsSection schedule={schedule} />}
      {(schedule || runs.length > 0) && (
        <section aria-label="Runs">
          <header>
            <h3>Runs</h3>
            {runnable && (
              <button
                type="button"
                className="button"
                title="As you, in fresh workers"
                disabled={busy}
                onClick={() => change(noteId, "/runs").catch(showError)}
              >
                <FastForward /> Run now
              </button>
            )}
          </header>
          {runs.length === 0 && <p className="muted">None so far.</p>}
          <ol className="scheduled-runs">
            {runs.map((run) => (
              <Run key={run.id} {...{ noteId, run, zone, runnable, busy }} />
            ))}
          </ol>
        </section>
      )}
      <a href={SCHEDULES_ADDRESS}>All schedules</a>
    </div>
  );
}

interface SummaryProps {
  readonly schedule: ScheduleInfo;
  readonly preview: Preview | null;
  readonly onEdit: () => void;
}

function Summary({ schedule, preview, onEdit }: SummaryProps) {
  const { noteId, timing, standing, user, reason, mayChange } = schedule;
  const viewer = useServer((server) => server.user);
  const removable = useMay("OWN") || (mayChange && viewer === user);
  const params = Object.entries(timing.params);
  const [removing, setRemoving] = useState(false);
  return (
    <>
      <header>
        <h3>
          <ScheduleStatusMark schedule={schedule} />
        </h3>
        {removable && (
          <IconButton icon={Trash2} label="Remove the schedule" onClick={() => setRemoving(true)} />
        )}
        {mayChange && <IconButton icon={Pencil} label="Edit the schedule" onClick={onEdit} />}
        <Switch schedule={schedule} />
      </header>
      {reason && (
        <p className={standing === "PAUSED" ? "muted" : "held"}>
          {reason}
          {standing === "HELD" && mayChange && " If you turn it on, it runs as you."}
        </p>
      )}
      {timing.cron && <strong>{!preview?.problem && describeCron(timing.cron)}</strong>}
      <dl>
        {timing.cron && (
          <>
            <dt>Expression</dt>
            <dd>
              <code>{timing.cron}</code>
            </dd>
          </>
        )}
        {timing.after && (
          <>
            <dt>After</dt>
            <dd>
              <FollowedNote schedule={schedule} />
            </dd>
          </>
        )}
        <dt>Time zone</dt>
        <dd>{timing.zone || `The server's${preview ? ` (${preview.serverZone})` : ""}`}</dd>
        <dt>Time limit</dt>
        <dd>{timing.limitSeconds > 0 ? age(1000 * timing.limitSeconds) : "None"}</dd>
        <dt>Retries</dt>
        <dd>
          {timing.retries > 0
            ? `${timing.retries}, after ${age(1000 * timing.retryDelaySeconds)}`
            : "None"}
        </dd>
        {params.length > 0 && (
          <>
            <dt>Parameters</dt>
            <dd>
              {params.map(([name, value]) => (
                <div key={name}>
                  <code>
                    {name} = {paramText(value)}
                  </code>
                </div>
              ))}
            </dd>
          </>
        )}
        {standing === "ON" && (
          <>
            <dt>Runs as</dt>
            <dd>{user}</dd>
          </>
        )}
        {timing.cron && (
          <>
            <dt>{standing === "ON" ? "Next" : "If it were on"}</dt>
            <dd>
              <Firings preview={preview} zone={timing.zone} />
            </dd>
          </>
        )}
      </dl>
      {removing && (
        <Dialog
          title="Remove this schedule?"
          action="Remove"
          danger
          onSubmit={() => change(noteId, "", { method: "DELETE" })}
          onClose={() => setRemoving(false)}
        >
          <p>The note and its past runs stay.</p>
        </Dialog>
      )}
    </>
  );
}

interface RunProps {
  readonly noteId: NoteId;
  readonly run: ScheduledRun;
  readonly zone: string | undefined;
  readonly runnable: boolean;
  /** Whether a run of the note is under way. */
  readonly busy: boolean;
}

function Run({ noteId, run, zone, runnable, busy }: RunProps) {
  const { status, attempt, input } = run;
  const time = firingTime(run.startedAt, zone);
  const waiting = attempt.retryAt > 0;
  const act = (action: string) => change(noteId, `/runs/${run.id}/${action}`).catch(showError);
  const remarks = [
    run.byHand && `Started by ${run.user}.`,
    attempt.number > 1 && `Attempt ${attempt.number}.`,
    attempt.repeats && `For ${firingTime(input.scheduledAt, zone)}.`,
    waiting && `Retry at ${firingTime(attempt.retryAt, zone)}.`,
    run.message,
  ]
    .filter(Boolean)
    .join(" ");
  return (
    <li>
      <RunStatusLabel run={run} />
      {run.hasOutputs ? <a href={runAddress(noteId, run.id)}>{time}</a> : <span>{time}</span>}
      <small className="muted">
        <RunDuration run={run} />
        {runnable && (status === "RUNNING" || waiting) && (
          <IconButton
            icon={CircleStop}
            label={waiting ? "Cancel the retry" : "Cancel this run"}
            onClick={() => act("cancel")}
          />
        )}
        {runnable && status !== "RUNNING" && status !== "FINISHED" && !attempt.retried && (
          <IconButton
            icon={RotateCw}
            label="Run again with the same parameters and time"
            disabled={busy}
            onClick={() => act("repeat")}
          />
        )}
      </small>
      {remarks && (
        <p className="muted" title={run.message}>
          {remarks}
        </p>
      )}
    </li>
  );
}
