import { useWindowVirtualizer } from "@tanstack/react-virtual";
import {
  ArchiveRestore,
  ChevronDown,
  ChevronRight,
  FileText,
  Folder,
  Pencil,
  Plus,
  Trash2,
} from "lucide-react";
import { useMemo } from "react";
import { create } from "zustand";
import type { NoteId, NoteSummary } from "../generated/messages";
import { isInTrash } from "../server/paths";
import type { Requester } from "../server/useConnection";
import { ExportItem } from "../ui/ExportItem";
import { IconButton } from "../ui/IconButton";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { noteAddress } from "../ui/route";
import { showError, toast } from "../ui/Toasts";
import { counted, moment } from "../ui/words";
import type { Question } from "./NoteDialog";
import { type FolderRow, type NoteRow, treeRows } from "./tree";

const ROW_HEIGHT = 36;
const INDENT = 22;

/** Outlives the page, so that the tree is as it was on coming back from a note. */
const useClosedFolders = create<ReadonlySet<string>>(() => new Set());

interface Actions {
  readonly request: Requester;
  readonly ask: (question: Question) => void;
}

interface Props extends Actions {
  readonly notes: readonly NoteSummary[];
  readonly owned: ReadonlySet<NoteId>;
  readonly filtered: boolean;
}

export function NoteTree({ notes, owned, filtered, ...actions }: Props) {
  const closed = useClosedFolders();
  const rows = useMemo(
    () => treeRows(notes, filtered ? new Set() : closed),
    [notes, filtered, closed],
  );
  const virtualizer = useWindowVirtualizer({
    count: rows.length,
    estimateSize: () => ROW_HEIGHT,
    overscan: 20,
  });
  return (
    <ul className="note-tree" aria-label="Notes" style={{ height: virtualizer.getTotalSize() }}>
      {virtualizer.getVirtualItems().map(({ index, start, size }) => {
        const row = rows[index] as FolderRow | NoteRow;
        return (
          <li key={row.key} style={{ top: start, height: size, paddingLeft: row.depth * INDENT }}>
            {row.kind === "folder" ? (
              <FolderLine row={row} {...actions} />
            ) : (
              <NoteLine row={row} owner={owned.has(row.note.id)} {...actions} />
            )}
          </li>
        );
      })}
    </ul>
  );
}

function FolderLine({ row, ask }: Actions & { row: FolderRow }) {
  function toggle() {
    const closed = new Set(useClosedFolders.getState());
    if (!closed.delete(row.path)) closed.add(row.path);
    useClosedFolders.setState(closed, true);
  }
  return (
    <>
      <button type="button" className="tree-entry" aria-expanded={row.open} onClick={toggle}>
        {row.open ? <ChevronDown /> : <ChevronRight />}
        <Folder className="folder-icon" />
        <strong>{row.name}</strong>
        <small className="muted">{counted(row.noteCount, "note")}</small>
      </button>
      <IconButton
        icon={Plus}
        label={`New note in ${row.name}`}
        onClick={() => ask({ kind: "create", folder: row.path })}
      />
    </>
  );
}

function NoteLine({
  row: { note, name },
  owner,
  request,
  ask,
}: Actions & { row: NoteRow; owner: boolean }) {
  const { id: noteId, path } = note;
  async function trash() {
    await request({ kind: "TrashNote", noteId });
    toast({
      text: `Moved “${name}” to the trash.`,
      undo: () => request({ kind: "MoveNote", noteId, path }).catch(showError),
    });
  }
  const asking = (kind: "move" | "restore" | "delete") => () => ask({ kind, note });
  return (
    <>
      <a className="tree-entry" href={noteAddress(noteId)}>
        <FileText />
        <span>{name}</span>
      </a>
      <time className="muted">{moment(note.modifiedAt)}</time>
      <Menu label={`Actions for ${name}`}>
        {!owner ? (
          <ExportItem noteId={noteId} path={path} />
        ) : isInTrash(path) ? (
          <>
            <MenuItem icon={ArchiveRestore} label="Restore" onSelect={asking("restore")} />
            <MenuItem icon={Trash2} label="Delete for good" danger onSelect={asking("delete")} />
          </>
        ) : (
          <>
            <MenuItem icon={Pencil} label="Rename or move" onSelect={asking("move")} />
            <ExportItem noteId={noteId} path={path} />
            <MenuSeparator />
            <MenuItem
              icon={Trash2}
              label="Move to trash"
              danger
              onSelect={() => trash().catch(showError)}
            />
          </>
        )}
      </Menu>
    </>
  );
}
