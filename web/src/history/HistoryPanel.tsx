import "./history.css";
import { History, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useMay, useSession } from "../note/session";
import { uncoverNote } from "../panel/SidePanel";
import { announce } from "../ui/Announcer";
import { Form } from "../ui/Form";
import { moment } from "../ui/format";
import { Notice } from "../ui/Notice";
import { Pending } from "../ui/Pending";
import { noteAddress, revisionAddress, revisionAt, useAddress } from "../ui/route";
import { FormatLine } from "./FormatLine";
import { saveRevision, subjectOf, useRevisions } from "./revisions";

export default function HistoryPanel() {
  const { noteId } = useSession();
  const { value: revisions, problem } = useRevisions(noteId);
  const shown = revisionAt(useAddress());
  return (
    <div className="history">
      {useMay("WRITE") && <SaveForm />}
      {!revisions && !problem && <Pending />}
      {problem && (
        <Notice icon={TriangleAlert} title="The history cannot be read">
          <p>{problem}</p>
        </Notice>
      )}
      {revisions?.length === 0 && (
        <Notice icon={History} title="No revisions yet">
          <p>A revision keeps the note and its outputs as they are.</p>
        </Notice>
      )}
      {!!revisions?.length && (
        <ol aria-label="Revisions">
          <li>
            <a href={noteAddress(noteId)} aria-current={!shown} onClick={uncoverNote}>
              <strong>Now</strong>
              <small>The note as it is</small>
            </a>
          </li>
          {revisions.map((revision) => (
            <li key={revision.id}>
              <a
                href={revisionAddress(noteId, revision.id, shown?.comparedWith)}
                title={revision.message}
                aria-current={revision.id === shown?.id}
                onClick={uncoverNote}
              >
                <strong>{subjectOf(revision)}</strong>
                <small>
                  {revision.author} · {moment(revision.time)}
                </small>
              </a>
            </li>
          ))}
        </ol>
      )}
      <FormatLine />
    </div>
  );
}

function SaveForm() {
  const session = useSession();
  const [name, setName] = useState("");
  async function save() {
    await saveRevision(session, name);
    setName("");
    announce("Saved the revision.");
  }
  return (
    <Form action="Save revision" onSubmit={save}>
      <input
        aria-label="Name of the revision"
        placeholder="Name this state of the note"
        autoComplete="off"
        required
        value={name}
        onChange={({ target }) => setName(target.value)}
      />
    </Form>
  );
}
