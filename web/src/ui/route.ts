import { useSyncExternalStore } from "react";
import type { NoteId } from "../generated/messages";

export const HOME_ADDRESS = "#/";
export const INTERPRETERS_ADDRESS = "#/interpreters";
export const USERS_ADDRESS = "#/users";

export function noteAddress(id: NoteId): string {
  return `#/notebook/${encodeURIComponent(id)}`;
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
  const encoded = /^#\/notebook\/([^/?]+)/.exec(address)?.[1];
  // Unlike decodeURIComponent, this does not throw on a mangled address.
  return encoded === undefined ? null : new URLSearchParams(`id=${encoded}`).get("id");
}
