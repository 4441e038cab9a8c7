import { ArchiveRestore, Copy, FileCode, Pencil, Trash2 } from "lucide-react";
import { convert, FORMAT_NAMES, otherFormat } from "../git/formats";
import type { Requester } from "../server/useConnection";
import { ExportItem } from "../ui/ExportItem";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { ask, describeNotes, idsOf, restore, trash } from "./noteActions";
import { notesOf, type TreeRow } from "./tree";

interface Props {
  readonly row: TreeRow;
  readonly inTrash: boolean;
  readonly request: Requester;
}

/** A folder offers everything, and the server says whose note is in the way. */
export function RowMenu({ row, inTrash, request }: Props) {
  const note = row.kind === "note" && { noteId: row.note.id, path: row.note.path };
  const mayArrange = row.kind === "folder" || row.note.owned;
  const move = () =>
    ask(request, note ? { kind: "move", ...note } : { kind: "moveFolder", folder: row.key });
  const remove = () =>
    ask(request, { kind: "delete", noteIds: idsOf(notesOf(row)), what: describeNotes(row) });
  const targets = [...new Set(notesOf(row).map(({ format }) => otherFormat(format)))];
  return (
    <Menu label={`Actions for ${row.name}`}>
      {mayArrange &&
        (inTrash ? (
          <MenuItem icon={ArchiveRestore} label="Restore" onSelect={() => restore(request, row)} />
        ) : (
          <MenuItem icon={Pencil} label="Rename or move" onSelect={move} />
        ))}
      {note && (
        <>
          <MenuItem
            icon={Copy}
            label="Clone"
            onSelect={() => ask(request, { kind: "clone", ...note })}
          />
          <ExportItem {...note} />
        </>
      )}
      {mayArrange &&
        !inTrash &&
        targets.map((format) => (
          <MenuItem
            key={format}
            icon={FileCode}
            label={`Store as ${FORMAT_NAMES[format]}`}
            onSelect={() => convert(note || { folder: row.key }, format)}
          />
        ))}
      {mayArrange && (
        <>
          <MenuSeparator />
          <MenuItem
            icon={Trash2}
            label={inTrash ? "Delete for good" : "Move to trash"}
            danger
            onSelect={inTrash ? remove : () => trash(request, row)}
          />
        </>
      )}
    </Menu>
  );
}
