import type { ChosenFile } from "../home/chosenFiles";
import { insertText, paragraphsOf } from "../note/actions";
import type { NoteSession } from "../note/session";
import { showOverlay } from "../ui/Overlay";
import { onDemand } from "../ui/onDemand";
import { showError, toast } from "../ui/Toasts";
import { isData, list, readerFor, useFiles } from "./api";
import { uploadAll } from "./uploading";

const ReplaceDialog = onDemand(() => import("./ReplaceDialog"));

export async function insertReader(session: NoteSession, path: string, index: number) {
  const text = await readerFor(session.noteId, path);
  insertText(session, Math.min(index, paragraphsOf(session).length), text);
}

/** Each data file gets a paragraph that reads it. A file of a dropped folder gets none. */
export function addToNote(session: NoteSession, files: ChosenFile[], index: number): void {
  let next = index;
  uploadAll(files, "", {
    async onStored({ path, name }) {
      if (path !== name) return;
      if (isData(name)) await insertReader(session, path, next++);
      else toast({ text: `Uploaded. Code reads it as files/${path}.` });
    },
  }).catch(showError);
}

/** Uploads into the folder that the panel shows, and asks before it replaces anything. */
export async function addToPanel(files: ChosenFile[]): Promise<void> {
  const { folder } = useFiles.getState();
  const present = (await list(folder)).files.filter(({ writable }) => writable);
  const incoming = new Set(files.map((each) => each.folder.split("/")[0] || each.file.name));
  const taken = present.map(({ name }) => name).filter((name) => incoming.has(name));
  if (taken.length === 0) return uploadAll(files, folder);
  showOverlay((close) => (
    <ReplaceDialog
      names={taken}
      onChoose={(replace) => void uploadAll(files, folder, { replace }).catch(showError)}
      onClose={close}
    />
  ));
}
