import type { NoteId, NotePath } from "../generated/messages";
import { accepted, bodyOf } from "./api";
import { call } from "./login";
import { noteName } from "./paths";

export function save(content: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
  URL.revokeObjectURL(link.href);
}

export type Engine = "spark" | "jdbc";

export interface ImportedNote {
  readonly id: NoteId;
  readonly path: NotePath;
  /** What could not be carried over. */
  readonly warnings: readonly string[];
}

export function importFile(
  file: File,
  options: { fileName: string; folder: string; engine: Engine | "ask" },
): Promise<{ notes: ImportedNote[]; skipped: string[] }> {
  const query = new URLSearchParams({ ...options, report: "true" });
  return bodyOf(call(`v1/notes?${query}`, { method: "POST", body: file }));
}

/** The reply holds a link that needs no token, so the browser saves the file straight to disk. */
export async function followDownloadLink(reply: Promise<Response>): Promise<void> {
  const { url } = await bodyOf<{ url: string }>(reply);
  Object.assign(document.createElement("a"), { href: `.${url}`, download: "" }).click();
}

export async function exportNote(id: NoteId, path: NotePath): Promise<void> {
  const content = await bodyOf<string>(call(`notebook/export/${encodeURIComponent(id)}`));
  save(new Blob([content]), `${noteName(path)}.zpln`);
}

export async function exportAs(
  kind: "ipynb" | "markdown",
  id: NoteId,
  path: NotePath,
): Promise<void> {
  const reply = await accepted(call(`v1/notes/${encodeURIComponent(id)}/${kind}`));
  // With the reply's type, of plain text, a browser may add .txt to the name.
  save(new Blob([await reply.blob()]), `${noteName(path)}.${kind === "markdown" ? "md" : kind}`);
}

export async function downloadFullText(noteId: NoteId, wholeId: string): Promise<void> {
  const path = `v1/notes/${encodeURIComponent(noteId)}/texts/${encodeURIComponent(wholeId)}`;
  save(await (await accepted(call(path))).blob(), "output.txt");
}

export async function workerLog(workerId: string): Promise<string> {
  return (await accepted(call(`v1/workers/${workerId}/log`))).text();
}
