import "./git.css";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useState } from "react";
import type { GitStatus, UncommittedFile } from "../generated/messages";
import { useServer } from "../server/connection";
import { Alert } from "../ui/Alert";
import { Modal } from "../ui/Dialog";
import { Form } from "../ui/Form";
import { counted, messageOf } from "../ui/format";
import { noteAddress } from "../ui/route";
import { commit, exchange } from "./repository";

const STATES = { NEW: "New", CHANGED: "Changed", DELETED: "Deleted" };
const MAX_LISTED = 500;

interface Props {
  readonly status: GitStatus;
  readonly refresh: () => void;
}

export default function GitDialog({ onClose, ...props }: Props & { onClose: () => void }) {
  const admin = useServer((server) => server.admin);
  const { branch, hasRemote, upstream, ahead, behind } = props.status;
  const standing = upstream
    ? `It is ${counted(ahead, "commit")} ahead of ${upstream}, and ${behind} behind at the last fetch.`
    : `${hasRemote ? "It has not been pushed yet" : "The repository has no remote"}.`;
  return (
    <Modal title="Git" className="git" onClose={onClose}>
      {(close) => (
        <>
          <p>
            {branch
              ? `The notes are on the branch ${branch}. ${standing}`
              : "No branch is checked out."}
          </p>
          <Changes {...props} admin={admin} />
          <Exchange enabled={admin && hasRemote} refresh={props.refresh} close={close} />
        </>
      )}
    </Modal>
  );
}

/** Nothing is ticked at first, since a commit may be pushed to people who cannot read the note. */
function Changes({ status, refresh, admin }: Props & { admin: boolean }) {
  const [ticked, setTicked] = useState<readonly string[]>([]);
  const listed = status.changes.slice(0, MAX_LISTED);
  const files = listed.map(({ file }) => file);
  const chosen = files.filter((file) => ticked.includes(file));
  if (listed.length === 0) return <p className="muted">There are no uncommitted changes.</p>;
  const tick = (file: string, on: boolean) =>
    setTicked(on ? [...chosen, file] : chosen.filter((other) => other !== file));
  async function save(field: (name: string) => string) {
    if (chosen.length === 0) throw new Error("Tick the files to commit.");
    await commit(chosen, field("message")).finally(refresh);
    setTicked([]);
  }
  return (
    <>
      <div className="git-all">
        {admin && (
          <input
            type="checkbox"
            aria-label="Tick all files"
            checked={chosen.length === files.length}
            onChange={({ target }) => setTicked(target.checked ? files : [])}
          />
        )}
        {counted(status.changes.length, "uncommitted change")}
        {status.changes.length > MAX_LISTED && `, of which the first ${MAX_LISTED} are listed`}
      </div>
      <ul aria-label="Uncommitted changes">
        {listed.map((change) => (
          <li key={change.file}>
            {admin && (
              <input
                type="checkbox"
                aria-label={`Commit ${change.file}`}
                checked={chosen.includes(change.file)}
                onChange={({ target }) => tick(change.file, target.checked)}
              />
            )}
            <FileName {...change} />
            <small className="muted">{STATES[change.state]}</small>
          </li>
        ))}
      </ul>
      {admin && (
        <Form action="Commit" onSubmit={save}>
          <input
            name="message"
            aria-label="Commit message"
            placeholder="Commit message"
            autoComplete="off"
            required
          />
        </Form>
      )}
    </>
  );
}

function FileName({ file, note }: UncommittedFile) {
  return note ? (
    <a href={noteAddress(note.id)} title={file}>
      {note.path.slice(1)}
    </a>
  ) : (
    <span>{file}</span>
  );
}

function Exchange({
  enabled,
  refresh,
  close,
}: {
  enabled: boolean;
  refresh: () => void;
  close: () => void;
}) {
  const [busy, setBusy] = useState(false);
  const [report, setReport] = useState<readonly string[]>([]);
  const [failure, setFailure] = useState("");
  async function run(direction: "pull" | "push", done: string) {
    setBusy(true);
    setFailure("");
    setReport([]);
    try {
      const { commits, remarks } = await exchange(direction);
      const summary =
        commits > 0
          ? `${done} ${counted(commits, "commit")}.`
          : `There was nothing to ${direction}.`;
      setReport([summary, ...remarks]);
    } catch (refused) {
      setFailure(messageOf(refused));
    }
    setBusy(false);
    refresh();
  }
  return (
    <>
      <div role="status">
        {report.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
      <Alert failure={failure} />
      <footer className="git-actions">
        {enabled && (
          <>
            <button
              type="button"
              className="button"
              disabled={busy}
              onClick={() => run("pull", "Pulled")}
            >
              <ArrowDown /> Pull
            </button>
            <button
              type="button"
              className="button"
              disabled={busy}
              onClick={() => run("push", "Pushed")}
            >
              <ArrowUp /> Push
            </button>
          </>
        )}
        <button type="button" className="button" onClick={close}>
          Close
        </button>
      </footer>
    </>
  );
}
