import { FileX } from "lucide-react";
import { useEffect } from "react";
import type { Note, ScheduledRun } from "../generated/messages";
import { PastHeader } from "../history/PastHeader";
import { PastNote } from "../history/PastNote";
import { useFetched } from "../history/revisions";
import { noteName } from "../server/paths";
import { useConnection } from "../server/useConnection";
import { Notice } from "../ui/Notice";
import { Pending } from "../ui/Pending";
import { decoded, SCHEDULED_RUNS_ADDRESS, useAddress } from "../ui/route";
import { TopBar } from "../ui/TopBar";
import { schedulePath } from "./calls";
import { firingTime } from "./format";
import { RunDuration, RunStatusLabel } from "./parts";

/** The note as one scheduled run left it. */
export default function RunPage() {
  const [noteId = "", runId = ""] = useAddress()
    .slice(SCHEDULED_RUNS_ADDRESS.length)
    .split("/")
    .map((each) => decoded(each) ?? "");
  const base = `${schedulePath(noteId)}/runs/${encodeURIComponent(runId)}`;
  const run = useFetched<ScheduledRun>(base).value;
  const { value: note, problem } = useFetched<Note>(`${base}/note`);
  const name = noteName(note?.path ?? "");
  // For who is signed in, and the languages of the settings.
  useConnection();
  useEffect(() => void scrollTo(0, 0), []);
  return (
    <>
      <TopBar>
        <PastHeader {...{ noteId, name }} kind="Run" />
      </TopBar>
      <main className="note">
        {problem && (
          <Notice icon={FileX} title="This run cannot be shown">
            <p>{problem}</p>
          </Notice>
        )}
        {!problem && !(run && note) && <Pending />}
        {run && note && (
          <>
            <header className="revision-bar">
              <div>
                <h1>The run of {firingTime(run.startedAt)}</h1>
                <small className="muted">
                  {run.byHand ? "Started by" : "On schedule, as"} {run.user} · Read only
                  {run.message && ` · ${run.message.split("\n")[0]}`}
                </small>
                <small className="muted run-input">
                  For {firingTime(run.input.scheduledAt)}
                  {run.attempt.number > 1 && ` · Attempt ${run.attempt.number}`}
                  {Object.entries(run.input.params).map(
                    ([param, values]) => ` · ${param} = ${values.join(", ")}`,
                  )}
                </small>
              </div>
              <RunStatusLabel run={run} />
              <RunDuration run={run} />
            </header>
            <PastNote note={note} base={base} />
          </>
        )}
      </main>
    </>
  );
}
