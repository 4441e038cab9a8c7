import { useEffect, useState } from "react";
import type { GitStatus, SyncResult } from "../generated/messages";
import { bodyOf } from "../server/api";
import { call } from "../server/login";

/** Notes often change in bursts, and each question makes the server run git. */
const DELAY_MS = 300;

/** The state of the notes folder's repository, if it has one. It is asked for anew with each cause. */
export function useGitStatus(cause: unknown) {
  const [status, setStatus] = useState<GitStatus>();
  const [asked, setAsked] = useState(0);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a change of either is the reason to ask.
  useEffect(() => {
    let wanted = true;
    const ask = () =>
      bodyOf<GitStatus | undefined>(call("v1/git")).then(
        (now) => wanted && setStatus(now),
        () => undefined,
      );
    const timer = setTimeout(ask, DELAY_MS);
    addEventListener("focus", ask);
    return () => {
      wanted = false;
      clearTimeout(timer);
      removeEventListener("focus", ask);
    };
  }, [cause, asked]);
  return { status, refresh: () => setAsked((count) => count + 1) };
}

export function exchange(direction: "pull" | "push"): Promise<SyncResult> {
  return bodyOf(call(`v1/git/${direction}`, { method: "POST" }));
}

export function commit(files: readonly string[], message: string): Promise<void> {
  return bodyOf(call("v1/git/commit", { method: "POST", body: { files, message } }));
}
