import type { Converted, NoteFormat, NoteId } from "../generated/messages";
import { bodyOf } from "../server/api";
import { call } from "../server/login";
import { counted } from "../ui/format";
import { showError, toast } from "../ui/Toasts";

export const FORMAT_NAMES: Record<NoteFormat, string> = { TEXT: "Markdown", ZPLN: ".zpln" };

export function otherFormat(format: NoteFormat): NoteFormat {
  return format === "TEXT" ? "ZPLN" : "TEXT";
}

export function formatPath(noteId: NoteId): string {
  return `v1/notes/${encodeURIComponent(noteId)}/format`;
}

/** Stores a note, or all the notes in a folder, in another format, and says how that went. */
export async function convert(what: { noteId: NoteId } | { folder: string }, format: NoteFormat) {
  const [path, body] =
    "noteId" in what
      ? [formatPath(what.noteId), { format }]
      : ["v1/folders/format", { ...what, format }];
  try {
    const { count, failures } = await bodyOf<Converted>(call(path, { method: "PUT", body }));
    toast({ text: `Stored ${counted(count, "note")} as ${FORMAT_NAMES[format]}.` });
    for (const failure of failures) showError(failure);
  } catch (refused) {
    showError(refused);
  }
}
