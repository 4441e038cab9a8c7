import { useEffect, useState } from "react";
import { Alert } from "../ui/Alert";
import { Modal } from "../ui/Dialog";
import { bytes } from "../ui/format";
import { showError } from "../ui/Toasts";
import { download, type FileInfo, read } from "./api";
import { imageData, imageType } from "./images";
import { type FileText, TextFileEditor } from "./TextFileEditor";

const MAX_EDITED_BYTES = 1 << 20;
const PREVIEW_BYTES = 64 << 10;

type Content =
  | { readonly kind: "image"; readonly address: string }
  | { readonly kind: "editable"; readonly loaded: FileText }
  | { readonly kind: "text"; readonly text: string; readonly whole: boolean }
  | { readonly kind: "binary" };

async function load({ path, size, writable }: FileInfo): Promise<Content> {
  if (imageType(path)) return { kind: "image", address: await imageData(path) };
  const limit = size > MAX_EDITED_BYTES ? PREVIEW_BYTES : MAX_EDITED_BYTES + 1;
  const reply = await read(path, limit);
  const content = new Uint8Array(await reply.arrayBuffer());
  if (content.includes(0)) return { kind: "binary" };
  const text = new TextDecoder("utf-8", { ignoreBOM: true }).decode(content);
  const whole = content.length < limit;
  // Saving would destroy the bytes that are not UTF-8.
  return whole && writable && !text.includes("\uFFFD")
    ? { kind: "editable", loaded: { text, version: reply.headers.get("ETag") ?? "" } }
    : { kind: "text", text, whole };
}

/** A file is shown only as text or in an img element, so no script in it can run. */
export function FilePreview({ file, onClose }: { file: FileInfo; onClose: () => void }) {
  const [content, setContent] = useState<Content>();
  const [error, setError] = useState<unknown>();
  useEffect(() => void load(file).then(setContent, setError), [file]);
  return (
    <Modal title={`files/${file.path}`} className="file-preview" onClose={onClose}>
      {(close) =>
        content?.kind === "editable" ? (
          <TextFileEditor path={file.path} loaded={content.loaded} onClose={close} />
        ) : (
          <div className="form">
            {content?.kind === "image" && <img src={content.address} alt={file.name} />}
            {content?.kind === "text" && <pre>{content.text}</pre>}
            {content?.kind === "text" && !content.whole && (
              <small className="muted">This is the start of {bytes(file.size)}.</small>
            )}
            {content?.kind === "binary" && (
              <p>This file of {bytes(file.size)} is not text. Download it, or read it in a note.</p>
            )}
            <footer>
              <Alert failure={error} />
              <button
                type="button"
                className="button"
                onClick={() => download(file.path).catch(showError)}
              >
                Download
              </button>
              <button type="button" className="button" onClick={close}>
                Close
              </button>
            </footer>
          </div>
        )
      }
    </Modal>
  );
}
