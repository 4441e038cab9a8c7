import { create } from "zustand";
import { type Engine, type ImportedNote, importFile } from "../server/files";
import { counted, messageOf } from "../ui/format";
import { showError, toast } from "../ui/Toasts";
import { type ChosenFile, pathOf, placeOf, reasonToSkip } from "./chosenFiles";

/** What has come of the files since the dialog was last closed. */
export interface ImportState {
  /** How many files have yet to be sent. */
  readonly waiting: number;
  readonly notes: readonly ImportedNote[];
  /** A sentence for each file that gave no note. */
  readonly skipped: readonly string[];
  /** The notebooks that do not say which engine their SQL is for. */
  readonly uncertain: readonly ChosenFile[];
}

const NOTHING: ImportState = { waiting: 0, notes: [], skipped: [], uncertain: [] };

export const useImport = create(() => NOTHING);

function skip(chosen: ChosenFile, reason: string): void {
  useImport.setState(({ skipped }) => ({ skipped: [...skipped, `${pathOf(chosen)}: ${reason}`] }));
}

async function send(chosen: ChosenFile, engine: Engine | "ask"): Promise<void> {
  try {
    const report = await importFile(chosen.file, { ...placeOf(chosen), engine });
    useImport.setState(({ notes }) => ({ notes: [...notes, ...report.notes] }));
    for (const reason of report.skipped) skip(chosen, reason);
  } catch (error) {
    if (error instanceof Error && error.cause === "ENGINE_REQUIRED") {
      useImport.setState(({ uncertain }) => ({ uncertain: [...uncertain, chosen] }));
    } else if (chosen.folder) {
      skip(chosen, messageOf(error));
    } else {
      showError(`${chosen.file.name}: ${messageOf(error)}`);
    }
  }
}

/** A file that is refused does not keep the others out. The engines go by the files' places. */
export async function importAll(files: readonly ChosenFile[], engines: readonly Engine[] = []) {
  useImport.setState(({ waiting }) => ({ waiting: waiting + files.length }));
  for (const [index, chosen] of files.entries()) {
    const reason = reasonToSkip(chosen);
    if (reason) skip(chosen, reason);
    else await send(chosen, engines[index] ?? "ask");
    useImport.setState(({ waiting }) => ({ waiting: waiting - 1 }));
  }
  const state = useImport.getState();
  if (state.waiting === 0 && !needsDialog(state)) {
    if (state.notes.length > 0) toast({ text: `Imported ${counted(state.notes.length, "note")}.` });
    closeImport();
  }
}

export function needsDialog({ waiting, notes, skipped, uncertain }: ImportState): boolean {
  const reported = skipped.length > 0 || notes.some(({ warnings }) => warnings.length > 0);
  return waiting === 0 && (reported || uncertain.length > 0);
}

/** Without answers, the uncertain notebooks are left out. */
export function answerEngines(engines?: readonly Engine[]): void {
  const { uncertain } = useImport.getState();
  useImport.setState({ uncertain: [] });
  if (engines) void importAll(uncertain, engines);
  else for (const chosen of uncertain) skip(chosen, "No engine was chosen for its SQL.");
}

export function closeImport(): void {
  useImport.setState(NOTHING);
}
