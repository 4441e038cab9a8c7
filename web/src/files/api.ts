import { create } from "zustand";
import type { NoteId } from "../generated/messages";
import { accepted, bodyOf, type Call } from "../server/api";
import { followDownloadLink } from "../server/files";
import { call } from "../server/login";

export interface FileInfo {
  /** Below `files/`. */
  readonly path: string;
  readonly name: string;
  readonly folder: boolean;
  readonly size: number;
  readonly modified: number;
  readonly owner: string;
  readonly writable: boolean;
  readonly readers: readonly string[];
}

export interface FolderListing {
  readonly files: readonly FileInfo[];
  readonly maxBytes: number;
}

export const DATA_EXTENSIONS = [".csv", ".tsv", ".parquet", ".json", ".jsonl", ".ndjson", ".xlsx"];

/** The folder that the panel shows, and a count of the changes that this page has made. */
export const useFiles = create(() => ({ folder: "", changes: 0 }));

export function filesChanged(): void {
  useFiles.setState(({ changes }) => ({ changes: changes + 1 }));
}

export function isData(name: string): boolean {
  return DATA_EXTENSIONS.some((extension) => name.toLowerCase().endsWith(extension));
}

export function joined(...parts: string[]): string {
  return parts.filter((part) => part !== "").join("/");
}

/** A browser would resolve "..", and so send the request to another route. */
export function addressOf(path: string): string {
  const names = path.split("/");
  if (names.some((name) => name === "." || name === "..")) {
    throw new Error("A file's path cannot hold the names '.' and '..'.");
  }
  return `v1/files/${names.map(encodeURIComponent).join("/")}`;
}

export function list(folder: string): Promise<FolderListing> {
  return bodyOf(call(addressOf(folder)));
}

export async function read(path: string, firstBytes?: number): Promise<Response> {
  const headers = firstBytes ? { Range: `bytes=0-${firstBytes - 1}` } : undefined;
  return accepted(call(addressOf(path), { headers }));
}

async function change(path: string, options: Call, query = ""): Promise<void> {
  await accepted(call(addressOf(path) + query, options)).finally(filesChanged);
}

/** Without a version, it makes a new file. */
export function write(path: string, text: string, version?: string): Promise<void> {
  const headers: Call["headers"] = version ? { "If-Match": version } : { "If-None-Match": "*" };
  return change(path, { method: "PUT", body: new Blob([text]), headers });
}

export function move(from: string, path: string): Promise<void> {
  return change(from, { method: "PATCH", body: { path } });
}

export function share(path: string, readers: readonly string[]): Promise<void> {
  return change(path, { method: "PATCH", body: { readers } });
}

export function remove(path: string): Promise<void> {
  return change(path, { method: "DELETE" }, "?recursive=true");
}

export function download(path: string): Promise<void> {
  return followDownloadLink(call("v1/file-links", { method: "POST", body: { path } }));
}

/** The text of a paragraph that reads the file, in the note's language. */
export async function readerFor(noteId: NoteId, path: string): Promise<string> {
  const address = `v1/notes/${encodeURIComponent(noteId)}/file-reader`;
  const reply = call(address, { method: "POST", body: { path } });
  return (await bodyOf<{ text: string }>(reply).finally(filesChanged)).text;
}
