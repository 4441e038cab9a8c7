import { X } from "lucide-react";
import { useState } from "react";
import { entryNamed, GranteeIcon, NamePicker } from "../account/NamePicker";
import { EVERYONE, ROLE, shownName } from "../server/rights";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { IconButton } from "../ui/IconButton";
import { type FileInfo, joined, move, remove, share, write } from "./api";

interface Props {
  readonly file: FileInfo;
  readonly onClose: () => void;
}

const FOLDER_HINT = "A slash makes a folder, as in data/sales.csv.";

export function NewFileDialog({ folder, onClose }: { folder: string; onClose: () => void }) {
  return (
    <Dialog
      title="New text file"
      action="Create"
      onSubmit={(field) => write(joined(folder, field("name")), "")}
      onClose={onClose}
    >
      <Field label="Name" name="name" placeholder="helpers.py" hint={FOLDER_HINT} required />
    </Dialog>
  );
}

export function MoveFileDialog({ file, onClose }: Props) {
  return (
    <Dialog
      title="Rename or move"
      action="Rename"
      onSubmit={(field) => move(file.path, field("path"))}
      onClose={onClose}
    >
      <Field label="Path" name="path" defaultValue={file.path} hint={FOLDER_HINT} required />
    </Dialog>
  );
}

export function DeleteFileDialog({ file, onClose }: Props) {
  return (
    <Dialog
      title="Delete for good?"
      action="Delete"
      danger
      onSubmit={() => remove(file.path)}
      onClose={onClose}
    >
      <p>
        This deletes files/{file.path}
        {file.folder && " and all that is in it"}. It cannot be undone.
      </p>
    </Dialog>
  );
}

export function ShareFileDialog({ file, onClose }: Props) {
  const [readers, setReaders] = useState(new Set(file.readers));
  const [typed, setTyped] = useState("");

  async function save() {
    const entries = [...readers, ...(typed.trim() ? [await entryNamed(typed.trim())] : [])];
    // A user and a role may have the same name.
    const isUser = (entry: string) => entry !== EVERYONE && !entry.startsWith(ROLE);
    await share(
      file.path,
      entries.map((entry) => (isUser(entry) ? `user:${entry}` : entry)),
    );
  }

  return (
    <Dialog title={`Share ${file.name}`} action="Save" onSubmit={save} onClose={onClose}>
      <NamePicker
        {...{ typed, setTyped }}
        taken={readers}
        onPick={(name) => setReaders(new Set(readers).add(name))}
      />
      <ul className="grants">
        {[...readers].map((name) => (
          <li key={name}>
            <GranteeIcon entry={name} />
            <span>{shownName(name)}</span>
            <IconButton
              icon={X}
              label={`Remove ${shownName(name)}`}
              onClick={() => setReaders(new Set([...readers].filter((each) => each !== name)))}
            />
          </li>
        ))}
      </ul>
      <small className="muted">
        They can read it but not change it, and so can those with whom a folder around it is shared.
      </small>
    </Dialog>
  );
}
