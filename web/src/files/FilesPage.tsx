import "../home/import.css";
import { Upload } from "lucide-react";
import type { ChosenFile } from "../home/chosenFiles";
import { showError } from "../ui/Toasts";
import { TopBar } from "../ui/TopBar";
import { useDroppedFiles } from "../ui/useDroppedFiles";
import { addToPanel } from "./dropping";
import { FileBrowser } from "./FileBrowser";

function onDrop(files: ChosenFile[]): void {
  addToPanel(files).catch(showError);
}

export default function FilesPage() {
  const over = useDroppedFiles(onDrop);
  return (
    <>
      <title>Files · Aloft</title>
      <TopBar />
      <main className="page">
        <h1>Files</h1>
        <FileBrowser />
        {over && (
          <div className="drop-zone">
            <Upload /> Drop files to upload them
          </div>
        )}
      </main>
    </>
  );
}
