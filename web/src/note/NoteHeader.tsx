import {
  Check,
  CloudOff,
  Eraser,
  FastForward,
  RotateCcw,
  Square,
  Trash2,
  TriangleAlert,
} from "lucide-react";
import { useState } from "react";
import { foldersOf, isInTrash, noteName } from "../server/paths";
import { Dialog } from "../ui/Dialog";
import { ExportItem } from "../ui/ExportItem";
import { InlineInput } from "../ui/InlineInput";
import { InterpreterSelect } from "../ui/InterpreterSelect";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { clearOutputs, isBusy, runAll, send } from "./actions";
import { useNote, useSession } from "./session";

export function NoteHeader() {
  const session = useSession();
  const { noteId } = session;
  const path = useNote((state) => state.note?.path ?? "");
  const interpreter = useNote((state) => state.note?.defaultInterpreter ?? "");
  const busy = useNote((state) => state.note?.paragraphs.some(isBusy));
  const folders = foldersOf(path);

  return (
    <>
      <title>{`${noteName(path)} · Aloft`}</title>
      <span className="note-folders">{["", ...folders, ""].join(" / ")}</span>
      <InlineInput
        className="note-name"
        aria-label="Note name"
        value={noteName(path)}
        onCommit={(name) =>
          send(session, { kind: "MoveNote", noteId, path: [...folders, name].join("/") })
        }
      />
      <SaveState />
      <InterpreterSelect
        aria-label="Default interpreter"
        title="Runs the paragraphs that have no % prefix"
        value={interpreter}
        onChange={({ target }) =>
          session.sync.edit({ kind: "SetDefaultInterpreter", setting: target.value })
        }
      />
      {busy && (
        <button
          type="button"
          className="button"
          onClick={() => send(session, { kind: "CancelAll", noteId })}
        >
          <Square /> Cancel all
        </button>
      )}
      <button type="button" className="button primary" onClick={() => runAll(session)}>
        <FastForward /> Run all
      </button>
      <NoteMenu path={path} interpreter={interpreter} />
    </>
  );
}

function SaveState() {
  const offline = useNote((state) => state.link === "offline");
  const saved = useNote((state) => state.saved);
  const stuck = useNote((state) => (state.unsavedBecause ?? state.goneBecause) !== null);
  if (stuck || offline) {
    const waiting = saved ? "Reconnecting…" : "Reconnecting… Your changes are kept in this tab";
    return (
      <span className="save-state warning" role="status">
        {stuck ? <TriangleAlert /> : <CloudOff />} {stuck ? "Not saved" : waiting}
      </span>
    );
  }
  // Most edits are saved within milliseconds, so the styles hold "Saving" back for a moment.
  return (
    <span className="save-state muted" data-saved={saved}>
      <span className="when-saved">
        <Check /> Saved
      </span>
      {!saved && <span className="when-saving">Saving…</span>}
    </span>
  );
}

function NoteMenu({ path, interpreter }: { path: string; interpreter: string }) {
  const session = useSession();
  const { noteId, store, connection } = session;
  const [restarting, setRestarting] = useState(false);
  return (
    <>
      <Menu label="Note actions">
        <MenuItem
          icon={Eraser}
          label="Clear all outputs"
          onSelect={() => clearOutputs(session, [...store.getState().paragraphs.values()])}
        />
        <MenuItem
          icon={RotateCcw}
          label="Restart interpreter"
          onSelect={() => setRestarting(true)}
        />
        <ExportItem noteId={noteId} path={path} />
        <MenuSeparator />
        <MenuItem
          icon={Trash2}
          label="Move to trash"
          danger
          disabled={isInTrash(path)}
          onSelect={() => send(session, { kind: "TrashNote", noteId })}
        />
      </Menu>
      {restarting && (
        <Dialog
          title={`Restart ${interpreter}?`}
          action="Restart"
          danger
          onSubmit={() => connection.request({ kind: "RestartInterpreter", group: interpreter })}
          onClose={() => setRestarting(false)}
        >
          <p>
            This stops what it is running and drops its variables, for every note that uses it.
            Saved tables stay.
          </p>
        </Dialog>
      )}
    </>
  );
}
