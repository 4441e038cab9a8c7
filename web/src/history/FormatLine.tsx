import { useCallback, useEffect, useState } from "react";
import type { NoteFormat } from "../generated/messages";
import { convert, FORMAT_NAMES, formatPath, otherFormat } from "../git/formats";
import { useMay, useSession } from "../note/session";
import { bodyOf } from "../server/api";
import { call } from "../server/login";

const MEANINGS: Record<NoteFormat, string> = {
  TEXT: "This note is a Markdown file. Git gets its code, and its outputs stay on this server.",
  ZPLN: "This note is a .zpln file. Git gets its outputs too.",
};

/** Says what a revision of this note puts in git, and lets an owner change that. */
export function FormatLine() {
  const { noteId } = useSession();
  const owner = useMay("OWN");
  const [format, setFormat] = useState<NoteFormat>();
  const load = useCallback(
    () =>
      bodyOf<{ format: NoteFormat }>(call(formatPath(noteId))).then(
        (reply) => setFormat(reply.format),
        () => setFormat(undefined),
      ),
    [noteId],
  );
  useEffect(() => void load(), [load]);
  if (!format) return null;
  const other = otherFormat(format);
  return (
    <div className="history-format">
      <small className="muted">{MEANINGS[format]}</small>
      {owner && (
        <button
          type="button"
          className="button"
          onClick={() => convert({ noteId }, other).then(load)}
        >
          Store as {FORMAT_NAMES[other]}
        </button>
      )}
    </div>
  );
}
