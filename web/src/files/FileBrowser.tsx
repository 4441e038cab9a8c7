import "./files.css";
import {
  Copy,
  Download,
  File,
  FilePlus,
  Folder,
  Pencil,
  Table,
  Trash2,
  Upload,
  Users,
} from "lucide-react";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { fromPicker } from "../home/chosenFiles";
import { useLogin } from "../server/login";
import { Alert } from "../ui/Alert";
import { copyText } from "../ui/clipboard";
import { bytes, moment } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { Menu, MenuItem, MenuSeparator } from "../ui/Menu";
import { showOverlay } from "../ui/Overlay";
import { showError } from "../ui/Toasts";
import { download, type FileInfo, type FolderListing, isData, list, useFiles } from "./api";
import { DeleteFileDialog, MoveFileDialog, NewFileDialog, ShareFileDialog } from "./dialogs";
import { addToPanel } from "./dropping";
import { FilePreview } from "./FilePreview";

const REFRESH_MILLISECONDS = 5000;
const FIRST_ROWS = 500;

interface Props {
  /** Present beside a note that the user may write in. */
  readonly onRead?: ((file: FileInfo) => void) | undefined;
}

/** Code and other people change the files too, so the list is read again while it is seen. */
function useListing(folder: string) {
  const changes = useFiles((state) => state.changes);
  const [state, setState] = useState<{
    folder: string;
    listing?: FolderListing;
    error?: unknown;
  }>();
  // biome-ignore lint/correctness/useExhaustiveDependencies: each change is a reason to read again.
  useEffect(() => {
    let wanted = true;
    const load = () =>
      list(folder).then(
        (listing) => wanted && setState({ folder, listing }),
        (error) => wanted && setState({ folder, error }),
      );
    void load();
    const timer = setInterval(() => document.hidden || load(), REFRESH_MILLISECONDS);
    return () => {
      wanted = false;
      clearInterval(timer);
    };
  }, [folder, changes]);
  return state?.folder === folder ? state : undefined;
}

function enter(folder: string): void {
  useFiles.setState({ folder });
}

export function FileBrowser({ onRead }: Props) {
  const folder = useFiles((state) => state.folder);
  const { listing, error } = useListing(folder) ?? {};
  const [shown, setShown] = useState(FIRST_ROWS);
  const picker = useRef<HTMLInputElement>(null);
  const names = folder ? folder.split("/") : [];
  const files = listing?.files.toSorted((one, other) => +other.folder - +one.folder) ?? [];
  return (
    <div className="files-panel">
      <header>
        <nav aria-label="Folder">
          {["files", ...names].map((name, depth) => {
            const path = names.slice(0, depth).join("/");
            return (
              <button key={path} type="button" onClick={() => enter(path)}>
                {name}/
              </button>
            );
          })}
        </nav>
        <IconButton
          icon={FilePlus}
          label="New text file"
          onClick={() => showOverlay((close) => <NewFileDialog folder={folder} onClose={close} />)}
        />
        <button type="button" className="button" onClick={() => picker.current?.click()}>
          <Upload /> Upload
        </button>
        <input
          ref={picker}
          type="file"
          multiple
          hidden
          onChange={({ target }) => {
            addToPanel(fromPicker(target.files)).catch(showError);
            target.value = "";
          }}
        />
      </header>
      <Alert failure={error} />
      <ul aria-label="Files">
        {files.slice(0, shown).map((file) => (
          <FileRow key={file.path} file={file} onRead={onRead} />
        ))}
      </ul>
      {files.length > shown && (
        <button type="button" className="button quiet" onClick={() => setShown(2 * shown)}>
          Show more of {files.length}
        </button>
      )}
      {listing && (
        <small className="muted">
          Drop files of up to {bytes(listing.maxBytes)} here. Code reads them as{" "}
          <code>files/…</code>, and they are private until you share them.
        </small>
      )}
    </div>
  );
}

function FileRow({ file, onRead }: Props & { readonly file: FileInfo }) {
  const user = useLogin((state) => state.login?.user);
  const opening = (Shown: (props: { file: FileInfo; onClose: () => void }) => ReactNode) => () =>
    showOverlay((close) => <Shown file={file} onClose={close} />);
  return (
    <li>
      <button
        type="button"
        title={`Changed ${moment(file.modified)}`}
        onClick={file.folder ? () => enter(file.path) : opening(FilePreview)}
      >
        {file.folder ? <Folder className="muted" /> : <File className="muted" />}
        <span>{file.name}</span>
      </button>
      {file.readers.length > 0 && <Users className="muted" role="img" aria-label="Shared" />}
      {file.owner !== user && <small className="muted">{file.owner}</small>}
      {!file.folder && <small className="muted">{bytes(file.size)}</small>}
      <Menu label={`Actions for ${file.name}`}>
        {onRead && !file.folder && isData(file.name) && (
          <MenuItem icon={Table} label="Read in this note" onSelect={() => onRead(file)} />
        )}
        <MenuItem icon={Copy} label="Copy path" onSelect={() => copyText(`files/${file.path}`)} />
        {!file.folder && (
          <MenuItem
            icon={Download}
            label="Download"
            onSelect={() => download(file.path).catch(showError)}
          />
        )}
        {file.writable && (
          <>
            <MenuItem icon={Pencil} label="Rename or move" onSelect={opening(MoveFileDialog)} />
            <MenuItem icon={Users} label="Share" onSelect={opening(ShareFileDialog)} />
            <MenuSeparator />
            <MenuItem icon={Trash2} label="Delete" danger onSelect={opening(DeleteFileDialog)} />
          </>
        )}
      </Menu>
    </li>
  );
}
