import { Download } from "lucide-react";
import type { NoteId, NotePath } from "../generated/messages";
import { exportAs, exportNote } from "../server/files";
import { MenuItem } from "./Menu";
import { showError } from "./Toasts";

export function ExportItem({ noteId, path }: { noteId: NoteId; path: NotePath }) {
  const download = () => exportNote(noteId, path).catch(showError);
  const convert = (kind: "ipynb" | "markdown") => () =>
    exportAs(kind, noteId, path).catch(showError);
  return (
    <>
      <MenuItem icon={Download} label="Export" onSelect={download} />
      <MenuItem icon={Download} label="Export for Jupyter" onSelect={convert("ipynb")} />
      <MenuItem icon={Download} label="Export as Markdown" onSelect={convert("markdown")} />
    </>
  );
}
