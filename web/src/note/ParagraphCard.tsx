import { Plus } from "lucide-react";
import { type CSSProperties, type KeyboardEvent, memo, useLayoutEffect, useRef } from "react";
import { Editor, type EditorHandle, PlainCode } from "../editor/Editor";
import { languageOf, prefixOf } from "../editor/prefix";
import type { Paragraph, ParagraphId } from "../generated/messages";
import { Outputs } from "../output/Outputs";
import { useServer } from "../server/connection";
import { IconButton } from "../ui/IconButton";
import {
  focus,
  indexOf,
  insertParagraph,
  runAndAdvance,
  runParagraph,
  setDisplay,
} from "./actions";
import { ParagraphBar } from "./ParagraphBar";
import { statusOf } from "./RunStatus";
import { useNote, useSession } from "./session";
import { useLingeringOutputs } from "./useLingeringOutputs";
import { useNearScreen } from "./useNearScreen";

/** Follows its own paragraph alone, so a change to another does not render it. */
export const ParagraphCard = memo(({ id, eager }: { id: ParagraphId; eager: boolean }) => {
  const paragraph = useNote((state) => state.paragraphs.get(id));
  return paragraph && <Card paragraph={paragraph} eager={eager} />;
});

function Card({ paragraph, eager }: { paragraph: Paragraph; eager: boolean }) {
  const { id, display, outputs } = paragraph;
  const session = useSession();
  const section = useRef<HTMLElement>(null);
  const card = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorHandle>(null);
  const focusWanted = useNote((state) => state.focusWanted === id);
  const near = useNearScreen(card, eager || focusWanted);
  const groups = useServer((server) => server.groups);
  const defaultGroup = useNote((state) => state.note?.defaultInterpreter ?? "");
  const language = languageOf(prefixOf(paragraph.text), defaultGroup, groups);
  const status = statusOf(paragraph);
  const shownOutputs = useLingeringOutputs(paragraph);
  const showsOutput = !display.outputHidden && shownOutputs.length > 0;
  const prose = display.codeHidden && showsOutput && shownOutputs[0]?.kind === "Markdown";

  useLayoutEffect(() => {
    if (!focusWanted) return;
    (editor.current ?? section.current)?.focus();
    focus(session, null);
  }, [focusWanted, session]);

  function editSource() {
    if (display.codeHidden) setDisplay(session, paragraph, { codeHidden: false });
    focus(session, id);
  }

  // In the capture phase, so that the editor does not take these for line breaks.
  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
    if (event.shiftKey) {
      runAndAdvance(session, paragraph);
    } else if (event.ctrlKey || event.metaKey) {
      runParagraph(session, paragraph);
      if (language === "markdown") focus(session, id);
    } else if (event.target === section.current) {
      editSource();
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  const code = near ? (
    <Editor
      ref={editor}
      draft={session.sync.draft(id)}
      language={language}
      failure={outputs.find((output) => output.kind === "Failure")?.position ?? null}
      onType={(changes) => session.sync.type(id, changes)}
    />
  ) : (
    <PlainCode text={paragraph.text} />
  );

  return (
    <section
      ref={section}
      className={prose ? "paragraph prose" : "paragraph"}
      style={{ "--width": display.width } as CSSProperties}
      aria-label={display.title || "Paragraph"}
      data-status={status}
      data-outdated={status === "QUEUED" || shownOutputs !== outputs}
      tabIndex={-1}
      onKeyDownCapture={onKeyDown}
    >
      {near && (
        <IconButton
          icon={Plus}
          label="Insert a paragraph here"
          className="insert-here"
          tabIndex={-1}
          onClick={() => insertParagraph(session, indexOf(session, id))}
        />
      )}
      <div ref={card} className="card">
        <ParagraphBar paragraph={paragraph} language={language} near={near} />
        {!display.codeHidden && code}
        {showsOutput && (
          <Outputs
            outputs={shownOutputs}
            views={paragraph.views}
            running={status === "RUNNING"}
            near={near}
            onEditSource={editSource}
            onView={(outputIndex, view) =>
              session.sync.edit({ kind: "SetView", paragraphId: id, outputIndex, view })
            }
          />
        )}
      </div>
    </section>
  );
}
