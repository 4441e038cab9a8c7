import { useSyncExternalStore } from "react";
import type { NoteId } from "../generated/messages";

export const HOME_ADDRESS = "#/";

export function noteAddress(id: NoteId): string {
  return `#/notebook/${encodeURIComponent(id)}`;
}

function subscribe(onChange: () => void): () => void {
  addEventListener("hashchange", onChange);
  return () => removeEventListener("hashchange", onChange);
}

/** The note that the address names, or null on the home page. */
export function useRoutedNote(): NoteId | null {
  const hash = useSyncExternalStore(subscribe, () => location.hash);
  const encoded = /^#\/notebook\/([^/?]+)/.exec(hash)?.[1];
  // Unlike decodeURIComponent, this does not throw on a mangled address.
  return encoded === undefined ? null : new URLSearchParams(`id=${encoded}`).get("id");
}
