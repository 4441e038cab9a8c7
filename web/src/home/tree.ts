import type { NoteSummary } from "../generated/messages";
import { foldersOf, noteName, outOfTrash } from "../server/paths";

interface Row {
  readonly key: string;
  readonly name: string;
  readonly depth: number;
}

export interface FolderRow extends Row {
  readonly kind: "folder";
  readonly path: string;
  readonly open: boolean;
  readonly noteCount: number;
}

export interface NoteRow extends Row {
  readonly kind: "note";
  readonly note: NoteSummary;
}

const NATURAL_ORDER = new Intl.Collator(undefined, { numeric: true });

/** The notes whose paths hold every word of the filter. */
export function matching(notes: readonly NoteSummary[], filter: string): NoteSummary[] {
  const words = filter.toLowerCase().split(/\s+/);
  return notes.filter(({ path }) => words.every((word) => path.toLowerCase().includes(word)));
}

/** The folder tree as a flat list, with each folder's own folders before its notes. */
export function treeRows(
  notes: readonly NoteSummary[],
  closedFolders: ReadonlySet<string>,
  parent = "",
  depth = 0,
): (FolderRow | NoteRow)[] {
  const byFolder = new Map<string | undefined, NoteSummary[]>();
  for (const note of notes) {
    const folder = foldersOf(outOfTrash(note.path))[depth];
    if (!byFolder.has(folder)) byFolder.set(folder, []);
    byFolder.get(folder)?.push(note);
  }
  const folders = [...byFolder.keys()]
    .filter((name) => name !== undefined)
    .sort(NATURAL_ORDER.compare)
    .flatMap((name) => {
      const path = `${parent}/${name}`;
      const inside = byFolder.get(name) ?? [];
      const open = !closedFolders.has(path);
      const noteCount = inside.length;
      const row: FolderRow = { kind: "folder", key: path, name, depth, path, open, noteCount };
      return open ? [row, ...treeRows(inside, closedFolders, path, depth + 1)] : [row];
    });
  const own = (byFolder.get(undefined) ?? [])
    .map(
      (note): NoteRow => ({ kind: "note", key: note.id, name: noteName(note.path), depth, note }),
    )
    .sort((first, second) => NATURAL_ORDER.compare(first.name, second.name));
  return [...folders, ...own];
}
