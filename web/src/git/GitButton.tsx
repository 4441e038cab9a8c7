import { GitBranch } from "lucide-react";
import { useState } from "react";
import { counted } from "../ui/format";
import { onDemand } from "../ui/onDemand";
import { useGitStatus } from "./repository";

const GitDialog = onDemand(() => import("./GitDialog"));

/** Shows the notes folder's branch, and nothing if the folder is in no repository. */
export function GitButton({ notes }: { notes: unknown }) {
  const { status, refresh } = useGitStatus(notes);
  const [open, setOpen] = useState(false);
  if (!status) return null;
  const changes = status.changes.length;
  function show() {
    refresh();
    setOpen(true);
  }
  return (
    <>
      <button type="button" className="button quiet" title="Git" onClick={show}>
        <GitBranch /> {status.branch || "No branch"}
        {changes > 0 && <small className="muted">{counted(changes, "change")}</small>}
      </button>
      {open && <GitDialog status={status} refresh={refresh} onClose={() => setOpen(false)} />}
    </>
  );
}
