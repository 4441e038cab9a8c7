import { Compartment } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useRef, useState } from "react";
import { loadLanguage } from "../editor/languages";
import { setup } from "../editor/setup";
import { Form } from "../ui/Form";
import { showError } from "../ui/Toasts";
import { read, write } from "./api";

export interface FileText {
  readonly text: string;
  readonly version: string;
}

interface Props {
  readonly path: string;
  readonly loaded: FileText;
  readonly onClose: () => void;
}

const BYTE_ORDER_MARK = "\uFEFF";

const LANGUAGES = new Map([
  ["py", "python"],
  ["sh", "shell"],
  ["md", "markdown"],
]);

/** The editor has neither a byte-order mark nor CRLF, so the file's are put back. */
function likeOriginal(edited: string, original: string): string {
  const start = original.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : "";
  return start + (original.includes("\r\n") ? edited.replaceAll("\n", "\r\n") : edited);
}

/** A save names the version that was read, so it never replaces a change that was not seen. */
export function TextFileEditor({ path, loaded, onClose }: Props) {
  const host = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);
  const [theirs, setTheirs] = useState<FileText>();

  useEffect(() => {
    const language = new Compartment();
    const editor = new EditorView({
      doc: loaded.text.replace(/^\uFEFF/, ""),
      extensions: [setup, language.of([])],
      parent: host.current ?? undefined,
    });
    view.current = editor;
    editor.focus();
    const extension = path.slice(path.lastIndexOf(".") + 1).toLowerCase();
    loadLanguage(LANGUAGES.get(extension) ?? extension).then(
      (mode) => editor.dispatch({ effects: language.reconfigure(mode) }),
      showError,
    );
    // Once there is typing to lose, only the buttons close the dialog.
    const first = editor.state.doc;
    const listening = new AbortController();
    const guard = (event: Event) => editor.state.doc.eq(first) || event.preventDefault();
    const { signal } = listening;
    addEventListener("keydown", (event) => event.key === "Escape" && guard(event), { signal });
    addEventListener("beforeunload", guard, { signal });
    return () => {
      listening.abort();
      editor.destroy();
    };
  }, [path, loaded]);

  async function save() {
    const text = likeOriginal(view.current?.state.doc.toString() ?? "", loaded.text);
    try {
      await write(path, text, (theirs ?? loaded).version);
    } catch (error) {
      if (!(error instanceof Error) || error.cause !== "PRECONDITION_FAILED") throw error;
      const reply = await read(path);
      setTheirs({ text: await reply.text(), version: reply.headers.get("ETag") ?? "" });
      throw new Error("It has changed meanwhile. Take over what you need, and save again.");
    }
    onClose();
  }

  return (
    <Form action={theirs ? "Replace it" : "Save"} onSubmit={save} onCancel={onClose}>
      <div ref={host} className="file-editor" />
      {theirs && (
        <>
          <strong>The file as it is now</strong>
          <pre>{theirs.text}</pre>
        </>
      )}
    </Form>
  );
}
