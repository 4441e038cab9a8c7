/** A file to import. Its folder is empty unless it was found in a folder that was chosen. */
export interface ChosenFile {
  readonly file: File;
  readonly folder: string;
}

export const NOTE_EXTENSIONS = ".zpln,.json,.ipynb,.md,.markdown,.dbc,.py,.python,.scala,.sql,.r";

/** These hold a program's own files, such as `.git` and `.ipynb_checkpoints`. */
const IGNORED = /^(\..*|node_modules|__pycache__|__MACOSX)$/;

export function pathOf({ file, folder }: ChosenFile): string {
  return folder ? `${folder}/${file.name}` : file.name;
}

export function fromPicker(files: FileList | null): ChosenFile[] {
  return [...(files ?? [])].flatMap((file) => {
    const [top = "", ...below] = file.webkitRelativePath.split("/");
    const folder = top ? [top, ...below].slice(0, -1).join("/") : "";
    return below.some((part) => IGNORED.test(part)) ? [] : [{ file, folder }];
  });
}

/** Has to be called during the drop, since the browser hides its items afterwards. */
export async function fromDrop({ items }: DataTransfer): Promise<ChosenFile[]> {
  const found = [...items].map((item) => {
    const entry = item.webkitGetAsEntry();
    const file = item.getAsFile();
    if (entry?.isDirectory) return walk(entry, "");
    return file ? [{ file, folder: "" }] : [];
  });
  return (await Promise.all(found)).flat();
}

async function walk(entry: FileSystemEntry, folder: string): Promise<ChosenFile[]> {
  if (entry.isFile) {
    const file = await new Promise<File>((done, fail) =>
      (entry as FileSystemFileEntry).file(done, fail),
    );
    return [{ file, folder }];
  }
  const inside = folder ? `${folder}/${entry.name}` : entry.name;
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: ChosenFile[][] = [];
  // A reader gives the entries in batches, and an empty one at the end.
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((done, fail) =>
      reader.readEntries(done, fail),
    );
    if (batch.length === 0) return found.flat();
    for (const each of batch) if (!IGNORED.test(each.name)) found.push(await walk(each, inside));
  }
}

/** Returns why a file of a folder is not sent, or nothing if it is. */
export function reasonToSkip({ file, folder }: ChosenFile): string | undefined {
  const name = file.name.toLowerCase();
  if (!folder) return undefined;
  if (name === "readme.md") return "It describes the folder. Import it alone to make it a note.";
  const known = NOTE_EXTENSIONS.split(",").some((extension) => name.endsWith(extension));
  return known ? undefined : "It is not a notebook.";
}

/** Old versions of Zeppelin, and Fabric, give each note a folder that stands for the note itself. */
export function placeOf(chosen: ChosenFile): { folder: string; fileName: string } {
  const own = /(?:^|\/)([A-Z0-9]{9}\/note\.json|[^/]+\.Notebook\/notebook-content\.\w+)$/;
  const found = own.exec(pathOf(chosen));
  return found?.[1]
    ? { folder: pathOf(chosen).slice(0, found.index), fileName: found[1] }
    : { folder: chosen.folder, fileName: chosen.file.name };
}
