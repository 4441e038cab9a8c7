import type { NoteId, NotePath } from "../generated/messages";
import { authorization } from "./login";
import { noteName } from "./paths";

async function call(path: string, options: RequestInit = {}): Promise<string> {
  const response = await fetch(path, { ...options, headers: authorization() });
  const reply: { message: string; body: string } = await response.json();
  if (!response.ok) throw new Error(reply.message);
  return reply.body;
}

export function importNote(file: File): Promise<NoteId> {
  return call("api/notebook/import", { method: "POST", body: file });
}

export async function exportNote(id: NoteId, path: NotePath): Promise<void> {
  const content = await call(`api/notebook/export/${encodeURIComponent(id)}`);
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([content]));
  link.download = `${noteName(path)}.zpln`;
  link.click();
  URL.revokeObjectURL(link.href);
}
