import { useEffect, useState } from "react";
import type { NoteId, Timing } from "../generated/messages";
import { bodyOf, type Call } from "../server/api";
import { call } from "../server/login";
import { messageOf } from "../ui/format";
import { SCHEDULED_RUNS_ADDRESS } from "../ui/route";

const TYPING_PAUSE_MILLISECONDS = 150;

export function schedulePath(noteId: NoteId): string {
  return `v1/notes/${encodeURIComponent(noteId)}/schedule`;
}

/** What it changes comes back through the socket. */
export function change(noteId: NoteId, rest: string, how: Call = { method: "POST" }) {
  return bodyOf<unknown>(call(schedulePath(noteId) + rest, how));
}

export const DESTINATIONS_PATH = "v1/alert-destinations";

export function runAddress(noteId: NoteId, runId: string): string {
  return `${SCHEDULED_RUNS_ADDRESS}${encodeURIComponent(noteId)}/${runId}`;
}

export interface Preview {
  readonly serverZone: string;
  readonly firings: readonly number[];
  readonly problem: string;
}

/** The server's reading of a timing. It is asked again once the given firing has passed. */
export function usePreview(timing: Timing | undefined, next: number | null = null): Preview | null {
  const { cron, zone, after } = timing ?? {};
  const [preview, setPreview] = useState<Preview | null>(null);
  // biome-ignore lint/correctness/useExhaustiveDependencies: see above.
  useEffect(() => {
    if (cron === undefined) return undefined;
    let wanted = true;
    const timer = setTimeout(async () => {
      const asked = call("v1/schedules/preview", { method: "POST", body: { cron, zone, after } });
      const answer = await bodyOf<Preview>(asked).catch((error) => ({
        serverZone: "",
        firings: [],
        problem: messageOf(error),
      }));
      if (wanted) setPreview(answer);
    }, TYPING_PAUSE_MILLISECONDS);
    return () => {
      wanted = false;
      clearTimeout(timer);
    };
  }, [cron, zone, after, next]);
  return preview;
}
