import { FileX } from "lucide-react";
import { useEffect, useState } from "react";
import type { CallInfo, Note } from "../generated/messages";
import { STATUS_APPEARANCES } from "../note/RunStatus";
import { firingTime } from "../schedule/format";
import { noteName } from "../server/paths";
import { useConnection } from "../server/useConnection";
import { Notice } from "../ui/Notice";
import { Pending } from "../ui/Pending";
import { CALLS_ADDRESS, decoded, useAddress } from "../ui/route";
import { TopBar } from "../ui/TopBar";
import { PastHeader } from "./PastHeader";
import { PastNote } from "./PastNote";
import { useFetched } from "./revisions";

const REFRESH_MILLISECONDS = 2000;

/** A note as one `z.call` left it, or with its outputs so far. */
export default function CallPage() {
  const [noteId = "", callId = ""] = useAddress()
    .slice(CALLS_ADDRESS.length)
    .split("/")
    .map((each) => decoded(each) ?? "");
  const base = `v1/notes/${encodeURIComponent(noteId)}/calls/${encodeURIComponent(callId)}`;
  const [refreshes, setRefreshes] = useState(0);
  const call = useFetched<CallInfo>(base, refreshes).value;
  const running = call?.status === "RUNNING";
  const { value: note, problem } = useFetched<Note>(`${base}/note`, running && refreshes);
  // For who is signed in, and the languages of the settings.
  useConnection();
  useEffect(() => void scrollTo(0, 0), []);
  useEffect(() => {
    if (!running) return undefined;
    const timer = setInterval(() => setRefreshes((count) => count + 1), REFRESH_MILLISECONDS);
    return () => clearInterval(timer);
  }, [running]);
  return (
    <>
      <TopBar>
        <PastHeader noteId={noteId} name={noteName(note?.path ?? "")} kind="Run" />
      </TopBar>
      <main className="note">
        {problem && (
          <Notice icon={FileX} title="This call cannot be shown">
            <p>{problem}</p>
          </Notice>
        )}
        {!problem && !(call && note) && <Pending />}
        {call && note && (
          <>
            <header className="revision-bar">
              <div>
                <h1>The call of {firingTime(call.startedAt)}</h1>
                <small className="muted">
                  Called by {call.user} · {STATUS_APPEARANCES[call.status].label} · Read only
                  {call.message && ` · ${call.message.split("\n")[0]}`}
                </small>
              </div>
            </header>
            <PastNote note={note} base={base} />
          </>
        )}
      </main>
    </>
  );
}
