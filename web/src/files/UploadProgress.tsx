import "./uploads.css";
import { X } from "lucide-react";
import { bytes } from "../ui/format";
import { IconButton } from "../ui/IconButton";
import { useUploads } from "./uploading";

/** An upload goes on when the user leaves the panel or the note, so this is on every page. */
export function UploadProgress() {
  const { uploads } = useUploads();
  if (uploads.length === 0) return null;
  return (
    <ul className="uploads popup" aria-label="Uploads">
      {uploads.map(({ id, name, size, sent, waiting, cancel }) => (
        <li key={id}>
          <span>{name}</span>
          <IconButton icon={X} label={`Cancel the upload of ${name}`} onClick={cancel} />
          <progress aria-label={`Upload of ${name}`} value={sent} max={size} />
          <small className="muted">
            {bytes(sent)} of {bytes(size)}
            {waiting > 0 && `, and ${waiting} more to come`}
          </small>
        </li>
      ))}
    </ul>
  );
}
