import "../home/import.css";
import { Upload } from "lucide-react";
import { useCallback } from "react";
import type { ChosenFile } from "../home/chosenFiles";
import { paragraphsOf } from "../note/actions";
import { dropAt } from "../note/dragging";
import { useSession } from "../note/session";
import { showError } from "../ui/Toasts";
import { useDroppedFiles } from "../ui/useDroppedFiles";
import { addToNote, addToPanel } from "./dropping";

function isInPanel(target: EventTarget | null): boolean {
  return target instanceof Element && target.closest(".files-panel") !== null;
}

/** Takes the files that are dropped on a note's page, also those that are meant for its panel. */
export function NoteDrop() {
  const session = useSession();
  const onDrop = useCallback(
    (files: ChosenFile[], { target, clientX, clientY }: DragEvent) => {
      if (isInPanel(target)) addToPanel(files).catch(showError);
      else if (!session.may("WRITE")) showError("Only a writer can add a file to this note.");
      else addToNote(session, files, paragraphsOf(session).length && dropAt(clientX, clientY).gap);
    },
    [session],
  );
  const over = useDroppedFiles(onDrop);
  return (
    over && (
      <div className="drop-zone">
        <Upload />
        {isInPanel(over)
          ? "Drop files to upload them"
          : "Drop a CSV, Parquet, JSON or xlsx file to read it in a new paragraph"}
      </div>
    )
  );
}
