import "./import.css";
import { FolderUp, Upload } from "lucide-react";
import { useRef } from "react";
import { DATA_EXTENSIONS } from "../files/api";
import { IconButton } from "../ui/IconButton";
import { onDemand } from "../ui/onDemand";
import { useDroppedFiles } from "../ui/useDroppedFiles";
import { type ChosenFile, fromPicker, NOTE_EXTENSIONS } from "./chosenFiles";
import { importAll, needsDialog, useImport } from "./importing";

const ImportDialog = onDemand(() => import("./ImportDialog"));

const onDrop = (files: ChosenFile[]) => void importAll(files);

/** While it is shown, files and folders can also be dropped anywhere on the page. */
export function ImportButton() {
  const picker = useRef<HTMLInputElement>(null);
  const hovering = useDroppedFiles(onDrop) !== null;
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
        accept={`${NOTE_EXTENSIONS},${DATA_EXTENSIONS.join(",")}`}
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
          <Upload /> Drop notebooks, folders of them or data files to import them
        </div>
      )}
    </>
  );
}
