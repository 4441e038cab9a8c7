import "./import.css";
import { FolderUp, Upload } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { IconButton } from "../ui/IconButton";
import { onDemand } from "../ui/onDemand";
import { showError } from "../ui/Toasts";
import { type ChosenFile, fromDrop, fromPicker, NOTE_EXTENSIONS } from "./chosenFiles";
import { importAll, needsDialog, useImport } from "./importing";

const ImportDialog = onDemand(() => import("./ImportDialog"));

/** While it is shown, files and folders can also be dropped anywhere on the page. */
export function ImportButton() {
  const picker = useRef<HTMLInputElement>(null);
  const hovering = useDroppedFiles(importAll);
  const waiting = useImport((state) => state.waiting);
  const showsDialog = useImport(needsDialog);

  function pick(folder: boolean) {
    picker.current?.toggleAttribute("webkitdirectory", folder);
    picker.current?.click();
  }

  return (
    <>
      <button type="button" className="button" onClick={() => pick(false)}>
        <Upload /> {waiting > 1 ? `Importing, ${waiting} to go` : "Import"}
      </button>
      <IconButton
        className="import-folder"
        icon={FolderUp}
        label="Upload a folder of notebooks"
        onClick={() => pick(true)}
      />
      <input
        ref={picker}
        type="file"
        accept={NOTE_EXTENSIONS}
        multiple
        hidden
        onChange={({ target }) => {
          void importAll(fromPicker(target.files));
          // Or else choosing the same file again would not count as a change.
          target.value = "";
          target.removeAttribute("webkitdirectory");
        }}
      />
      {showsDialog && <ImportDialog />}
      {hovering && (
        <div className="drop-zone">
          <Upload /> Drop notebooks, or folders of them, to import them
        </div>
      )}
    </>
  );
}

/** Returns whether files are being held over the page. */
function useDroppedFiles(onDrop: (files: ChosenFile[]) => void): boolean {
  const [hovering, setHovering] = useState(false);
  useEffect(() => {
    function follow(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // Leaving one element for another is not leaving the page.
      setHovering(event.type === "dragover" || (event.type !== "drop" && !!event.relatedTarget));
      if (event.type === "drop") fromDrop(event.dataTransfer).then(onDrop, showError);
    }
    const hidden = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, follow, { signal: hidden.signal });
    }
    return () => hidden.abort();
  }, [onDrop]);
  return hovering;
}
