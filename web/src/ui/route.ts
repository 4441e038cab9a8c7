import { useSyncExternalStore } from "react";
import type { NoteId, ParagraphId } from "../generated/messages";

export const HOME_ADDRESS = "#/";
export const ALERTS_ADDRESS = "#/alerts";
export const FILES_ADDRESS = "#/files";
export const INTERPRETERS_ADDRESS = "#/interpreters";
export const RUNNING_ADDRESS = "#/running";
export const SCHEDULES_ADDRESS = "#/schedules";
/** Starts the address of each scheduled run. */
export const SCHEDULED_RUNS_ADDRESS = "#/schedules/";
/** Starts the address of each run that another note has called. */
export const CALLS_ADDRESS = "#/calls/";
export const USERS_ADDRESS = "#/users";
/** Starts the address of each of a worker's own pages. */
export const WORKERS_ADDRESS = "#/workers/";

export function noteAddress(id: NoteId): string {
  return `#/notebook/${encodeURIComponent(id)}`;
}

export function reportAddress(id: NoteId): string {
  return `${noteAddress(id)}/report`;
}

/** The note, scrolled to a paragraph. */
export function paragraphAddress(id: NoteId, paragraphId: ParagraphId): string {
  return `${noteAddress(id)}?paragraph=${encodeURIComponent(paragraphId)}`;
}

/** The report of one paragraph. */
export function aloneAddress(id: NoteId, paragraphId: ParagraphId): string {
  return `${noteAddress(id)}/paragraph/${encodeURIComponent(paragraphId)}`;
}

/** A revision of a note: as it was, or else how it differs from another state. */
export interface RevisionPlace {
  readonly id: string;
  readonly comparedWith?: "current" | "previous";
}

export function revisionAddress(
  id: NoteId,
  revisionId: string,
  other?: RevisionPlace["comparedWith"],
): string {
  return `${noteAddress(id)}/revision/${encodeURIComponent(revisionId)}${other ? `?with=${other}` : ""}`;
}

export function revisionAt(address: string): RevisionPlace | null {
  const [, encoded, other] =
    /^#\/notebook\/[^/?]+\/revision\/([^/?]+)(?:\?with=(current|previous))?/.exec(address) ?? [];
  const id = decoded(encoded);
  // Zeppelin's links call the note itself "Head".
  return id === null || id === "Head"
    ? null
    : { id, comparedWith: other as RevisionPlace["comparedWith"] };
}

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

export function useAddress(): string {
  return useSyncExternalStore(subscribe, () => location.hash);
}

/** The note that an address names, if any. */
export function noteAt(address: string): NoteId | null {
  return decoded(/^#\/notebook\/([^/?]+)/.exec(address)?.[1]);
}

/** How much of a note an address asks for. */
export interface Part {
  /** Whether only outputs and forms are shown. */
  readonly report: boolean;
  /** All that a report shows, or where the note is scrolled to. */
  readonly paragraphId: ParagraphId | null;
}

export function partAt(address: string): Part {
  const report = /^#\/notebook\/[^/?]+\/(?:report\b|paragraph\/([^/?]+))/.exec(address);
  const [, encoded] = report ?? /[?&]paragraph=([^&]+)/.exec(address) ?? [];
  return { report: report !== null, paragraphId: decoded(encoded) };
}

/** Whether it asks for the content without the app around it, as Zeppelin's paragraph links do. */
export function isBare(address: string): boolean {
  return /[?&]asIframe\b/.test(address);
}

/** Unlike decodeURIComponent, this does not throw on a mangled address. */
export function decoded(encoded: string | undefined): string | null {
  return encoded === undefined ? null : new URLSearchParams(`id=${encoded}`).get("id");
}
