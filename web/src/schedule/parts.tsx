import "./schedule.css";
import {
  CalendarX,
  type LucideIcon,
  Pause,
  Play,
  ServerOff,
  SkipForward,
  TimerOff,
} from "lucide-react";
import type { ScheduledRun, ScheduleInfo, Verdict } from "../generated/messages";
import { STATUS_APPEARANCES } from "../note/RunStatus";
import { Elapsed } from "../ui/Elapsed";
import { age, duration } from "../ui/format";
import { noteAddress } from "../ui/route";
import { showError } from "../ui/Toasts";
import { change } from "./calls";

const STATUS_LABELS: Record<Verdict, { icon: LucideIcon; label: string }> = {
  ...STATUS_APPEARANCES,
  TIMED_OUT: { icon: TimerOff, label: "Timed out" },
  INTERRUPTED: { icon: ServerOff, label: "Interrupted" },
  SKIPPED: { icon: SkipForward, label: "Skipped" },
  MISSED: { icon: CalendarX, label: "Missed" },
};

export function RunStatusLabel({ run }: { run: ScheduledRun }) {
  const { icon: Icon, label } = STATUS_LABELS[run.status];
  return (
    <span className="verdict" data-verdict={run.status}>
      <Icon /> {label}
      {run.firings > 1 && ` ${run.firings.toLocaleString("en")} times`}
    </span>
  );
}

export function RunDuration({ run }: { run: ScheduledRun }) {
  const { status, startedAt, endedAt } = run;
  if (status === "RUNNING")
    return <Elapsed since={startedAt} tickMilliseconds={1000} format={age} />;
  const ran = endedAt > 0 && status !== "SKIPPED" && status !== "MISSED";
  return ran && <time>{duration(endedAt - startedAt)}</time>;
}

function stateOf({ standing, reason, failure, next, timing }: ScheduleInfo) {
  if (standing !== "ON") return { look: standing, label: "Paused" };
  if (reason) return { look: "HELD", label: "Cannot run" };
  if (failure) return { look: "FAILING", label: "Failing" };
  if (next === null && !timing.after) return { look: "PAUSED", label: "Ended" };
  return { look: "ON", label: "On" };
}

export function ScheduleStatusMark({ schedule }: { schedule: ScheduleInfo }) {
  const { look, label } = stateOf(schedule);
  return (
    <span className="standing dotted" data-standing={look}>
      {label}
    </span>
  );
}

/** The note that a schedule runs after, which the viewer may have no right to. */
export function FollowedNote({ schedule: { timing, afterPath } }: { schedule: ScheduleInfo }) {
  if (afterPath === null) return "a note that you cannot open";
  return <a href={noteAddress(timing.after)}>{afterPath.slice(1)}</a>;
}

export function Switch({ schedule: { noteId, standing, mayChange } }: { schedule: ScheduleInfo }) {
  const on = standing === "ON";
  return (
    mayChange && (
      <button
        type="button"
        className="button"
        title={on ? undefined : "It will run as you, with your credentials"}
        onClick={() => change(noteId, on ? "/pause" : "/resume").catch(showError)}
      >
        {on ? <Pause /> : <Play />} {on ? "Pause" : "Turn on"}
      </button>
    )
  );
}
