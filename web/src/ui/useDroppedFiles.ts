import { useEffect, useState } from "react";
import { type ChosenFile, fromDrop } from "../home/chosenFiles";
import { showError } from "./Toasts";

/**
 * Takes the files that are dropped anywhere on the page, before an editor could paste their text.
 * Returns the element over which files are being held, or null.
 */
export function useDroppedFiles(
  onDrop: (files: ChosenFile[], event: DragEvent) => void,
): Element | null {
  const [over, setOver] = useState<Element | null>(null);
  useEffect(() => {
    function follow(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      // Leaving one element for another is not leaving the page.
      const next = event.type === "dragleave" ? event.relatedTarget : event.target;
      setOver(event.type !== "drop" && next instanceof Element ? next : null);
      if (event.type !== "drop") return;
      event.stopPropagation();
      fromDrop(event.dataTransfer).then((files) => onDrop(files, event), showError);
    }
    const hidden = new AbortController();
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, follow, { signal: hidden.signal, capture: true });
    }
    return () => hidden.abort();
  }, [onDrop]);
  return over;
}
