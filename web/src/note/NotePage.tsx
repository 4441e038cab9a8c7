import "./note.css";
import { CloudOff, FileX, Plus } from "lucide-react";
import { useEffect, useState } from "react";
import { showKeys } from "../commands/overlays";
import { NoteDrop } from "../files/NoteDrop";
import { FormRow } from "../forms/FormRow";
import type { NoteId } from "../generated/messages";
import { RevisionHeader } from "../history/RevisionHeader";
import { SidePanel } from "../panel/SidePanel";
import { useReadyToPrint } from "../print/useReadyToPrint";
import { useLinkedParagraph } from "../report/links";
import { ScheduleBanner } from "../schedule/marks";
import { Notice } from "../ui/Notice";
import { onDemand, readyForKeys } from "../ui/onDemand";
import { HOME_ADDRESS, isBare, partAt, revisionAt, useAddress } from "../ui/route";
import { TopBar } from "../ui/TopBar";
import { focus, insertParagraph } from "./actions";
import { NoteBanner, NoteNotice } from "./NoteBanner";
import { NoteHeader } from "./NoteHeader";
import { ParagraphList } from "./ParagraphList";
import { NoteSession, SessionContext, useMay, useNote, useSession } from "./session";
import { useSavedLook } from "./useSavedLook";

const FindBar = readyForKeys(onDemand(() => import("../find/FindBar")));
const Report = onDemand(() => import("../report/Report"));
const RevisionView = onDemand(() => import("../history/RevisionView"));

export function NotePage({ noteId }: { noteId: NoteId }) {
  const [session] = useState(() => NoteSession.show(noteId));
  useEffect(() => {
    scrollTo(0, 0);
    return () => session.hide();
  }, [session]);
  return (
    <SessionContext value={session}>
      <Content />
    </SessionContext>
  );
}

function Content() {
  const arrived = useNote((state) => state.note !== null && state.access !== null);
  const { report, paragraphId } = partAt(useAddress());
  const revision = revisionAt(useAddress());
  const paragraphs = report ? <Report only={paragraphId} /> : <Paragraphs />;
  const bare = isBare(useAddress());
  useSavedLook();
  useReadyToPrint();
  return (
    <>
      {!bare && <TopBar>{arrived && (revision ? <RevisionHeader /> : <NoteHeader />)}</TopBar>}
      {arrived && !bare && <SidePanel />}
      <div className="beside-panel">
        <main className="note">
          {revision ? <RevisionView {...revision} /> : arrived ? paragraphs : <Missing />}
        </main>
      </div>
    </>
  );
}

function Missing() {
  const goneBecause = useNote((state) => state.goneBecause);
  const offline = useNote((state) => state.link === "offline");
  if (goneBecause === null) {
    return offline && <Notice icon={CloudOff} title="Waiting for the server…" />;
  }
  return (
    <Notice icon={FileX} title="This note cannot be opened">
      <p>{goneBecause}</p>
      <a className="button" href={HOME_ADDRESS}>
        All notes
      </a>
    </Notice>
  );
}

function Paragraphs() {
  const session = useSession();
  const count = useNote((state) => state.layout.length);
  const writable = useMay("WRITE");
  const finding = useNote((state) => state.finding !== null);
  useLinkedParagraph();
  useEffect(() => {
    // A note that is still blank is there to be typed in.
    const [first, ...others] = session.store.getState().paragraphs.values();
    if (first?.text === "" && others.length === 0) focus(session, first.id);
  }, [session]);
  return (
    <>
      {finding && <FindBar />}
      <NoteBanner />
      <ScheduleBanner />
      <NoteNotice />
      <FormRow paragraphId={null} />
      <ParagraphList />
      <NoteDrop />
      {writable && (
        <footer className="note-end">
          <button
            type="button"
            className="button quiet"
            onClick={() => insertParagraph(session, count)}
          >
            <Plus /> Add paragraph
          </button>
          <small className="muted">
            <kbd>Shift</kbd> <kbd>Enter</kbd> runs and moves on ·{" "}
            <button type="button" onClick={showKeys}>
              All shortcuts
            </button>
          </small>
        </footer>
      )}
    </>
  );
}
