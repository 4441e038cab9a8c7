import { create } from "zustand";
import type { ChosenFile } from "../home/chosenFiles";
import { bearer, bodyOf, UNREACHABLE } from "../server/api";
import { useLogin } from "../server/login";
import { bytes, messageOf } from "../ui/format";
import { showError, toast } from "../ui/Toasts";
import { addressOf, type FileInfo, filesChanged, joined, list } from "./api";

export interface Upload {
  readonly id: number;
  readonly name: string;
  readonly size: number;
  readonly sent: number;
  /** How many files are to follow it. */
  readonly waiting: number;
  /** Stops those too. */
  readonly cancel: () => void;
}

export const useUploads = create(() => ({ uploads: [] as readonly Upload[] }));
let lastId = 0;

function show(id: number, upload?: Upload): void {
  useUploads.setState(({ uploads }) => ({
    uploads: [...uploads.filter((each) => each.id !== id), ...(upload ? [upload] : [])].sort(
      (one, other) => one.id - other.id,
    ),
  }));
}

/** Unlike fetch, XMLHttpRequest reports how much has been sent. */
function send(
  address: string,
  file: File,
  signal: AbortSignal,
  onProgress: (sent: number) => void,
): Promise<Response> {
  return new Promise((done, fail) => {
    const request = new XMLHttpRequest();
    request.open("PUT", `api/${address}`);
    request.setRequestHeader("Authorization", bearer(useLogin.getState().login?.token ?? ""));
    request.upload.onprogress = ({ loaded }) => onProgress(loaded);
    request.onload = () => done(new Response(request.responseText, { status: request.status }));
    request.onerror = request.onabort = () => fail(new Error(UNREACHABLE));
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
  });
}

/**
 * Uploads the files one after the other. A file whose name is taken gets a numbered one, unless
 * the caller has asked the user and passes `replace`.
 */
export async function uploadAll(
  chosen: readonly ChosenFile[],
  folder: string,
  { replace = false, onStored = async (_stored: FileInfo) => {} } = {},
): Promise<void> {
  const id = ++lastId;
  const cancelled = new AbortController();
  const { maxBytes } = await list("");
  for (const [index, { file, folder: inner }] of chosen.entries()) {
    const waiting = chosen.length - index - 1;
    const { name, size } = file;
    const progress = (sent: number) =>
      show(id, { id, name, size, sent, waiting, cancel: () => cancelled.abort() });
    try {
      if (size > maxBytes) throw new Error(`A file may have at most ${bytes(maxBytes)}.`);
      progress(0);
      const address = `${addressOf(joined(folder, inner, name))}?keepBoth=${!replace}`;
      const stored = await bodyOf<FileInfo>(send(address, file, cancelled.signal, progress));
      filesChanged();
      if (stored.name !== name) toast({ text: `${name} was stored as files/${stored.path}.` });
      await onStored(stored);
    } catch (error) {
      if (!cancelled.signal.aborted) showError(`${name}: ${messageOf(error)}`);
    }
    if (cancelled.signal.aborted) break;
  }
  show(id);
}

addEventListener("beforeunload", (event) => {
  if (useUploads.getState().uploads.length > 0) event.preventDefault();
});
