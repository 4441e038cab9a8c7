import { flushSync } from "react-dom";
import { hasCode, inheritedPrefix, prefixOf } from "../editor/prefix";
import { languageOf } from "../editor/target";
import type {
  Command,
  Display,
  Paragraph,
  ParagraphId,
  RunParagraph,
  View,
} from "../generated/messages";
import { useServer } from "../server/connection";
import { newParagraphId } from "../server/ids";
import { DEFAULT_DISPLAY } from "../sync/changes";
import { showError } from "../ui/Toasts";
import { passwordsFor, saveTyped } from "./formInput";
import type { Mode, NoteSession, OwnAppearance } from "./session";

export type ParagraphAction = (session: NoteSession, paragraph: Paragraph) => void;

export function paragraphsOf(session: NoteSession): readonly Paragraph[] {
  return session.store.getState().note?.paragraphs ?? [];
}

export function indexOf(session: NoteSession, id: ParagraphId): number {
  return paragraphsOf(session).findIndex((paragraph) => paragraph.id === id);
}

export function textOf(session: NoteSession, id: ParagraphId): string {
  return session.sync.draft(id).text.toString();
}

export function send(session: NoteSession, command: Command): void {
  session.connection.request(command).catch(showError);
}

export function setTrust(session: NoteSession, trusted: boolean): void {
  send(session, { kind: "TrustNote", noteId: session.noteId, trusted });
}

/** Scrolls to the paragraph too. One whose code is hidden is always selected as a whole. */
export function focus(session: NoteSession, id: ParagraphId, mode: Mode = "edit"): void {
  session.store.setState({ current: id, focusWanted: mode });
}

/** Selects the paragraph that is nearest to the index. */
export function focusAt(session: NoteSession, index: number): void {
  const paragraphs = paragraphsOf(session);
  const nearest = paragraphs[Math.max(0, Math.min(index, paragraphs.length - 1))];
  if (nearest) focus(session, nearest.id, "command");
  else document.querySelector<HTMLElement>(".note-end button")?.focus();
}

export function modeNow(): Mode {
  return document.activeElement?.matches(".paragraph") ? "command" : "edit";
}

export function step(session: NoteSession, id: ParagraphId, by: 1 | -1): void {
  focusAt(session, indexOf(session, id) + by);
}

/** Takes the cursor on to the nearest code that is shown. */
export function focusAdjacent(session: NoteSession, id: ParagraphId, by: 1 | -1): void {
  const [paragraphs, index] = [paragraphsOf(session), indexOf(session, id)];
  const beyond = by > 0 ? paragraphs.slice(index + 1) : paragraphs.slice(0, index).reverse();
  const next = beyond.find((each) => !displayOf(session, each).codeHidden);
  if (!next) return;
  const buffer = session.buffer(next.id);
  buffer.dispatch({ selection: { anchor: by > 0 ? 0 : buffer.state.doc.length } });
  focus(session, next.id);
}

/** Selects a paragraph, and puts it or one of its headings at the top of the screen. */
export function jumpTo(session: NoteSession, id: ParagraphId, heading?: string): void {
  flushSync(() => focus(session, id, "command"));
  const section = document.querySelector(`.paragraph[data-id="${CSS.escape(id)}"]`);
  const headings = [...(section?.querySelectorAll(".markdown :is(h1,h2,h3,h4,h5,h6)") ?? [])];
  (headings.find((each) => each.textContent.trim() === heading) ?? section)?.scrollIntoView();
}

export function editCode(session: NoteSession, paragraph: Paragraph): void {
  if (displayOf(session, paragraph).codeHidden) {
    changeDisplay(session, paragraph, { codeHidden: false });
  }
  focus(session, paragraph.id);
}

/** In the paragraph that had the focus last, or else in the note's last. */
export function insertAtCursor(session: NoteSession, text: string): void {
  const { paragraphs, current } = session.store.getState();
  const paragraph = paragraphs.get(current ?? "") ?? paragraphsOf(session).at(-1);
  if (!paragraph || !session.may("WRITE")) return;
  const buffer = session.buffer(paragraph.id);
  buffer.dispatch(buffer.state.replaceSelection(text));
  editCode(session, paragraph);
}

function displayOf(session: NoteSession, { id, display }: Paragraph): Display {
  const own = session.may("WRITE") ? undefined : session.store.getState().own.get(id);
  return { ...display, ...own?.display };
}

function changeOwn({ store }: NoteSession, id: ParagraphId, change: Partial<OwnAppearance>): void {
  const { own } = store.getState();
  const display = { ...own.get(id)?.display, ...change.display };
  const views = { ...own.get(id)?.views, ...change.views };
  store.setState({ own: new Map(own).set(id, { display, views }) });
}

export function changeDisplay(
  session: NoteSession,
  { id, display }: Paragraph,
  change: Partial<Display>,
): void {
  if (!session.may("WRITE")) changeOwn(session, id, { display: change });
  else {
    // The caller's copy may be from an earlier render.
    const before = session.store.getState().paragraphs.get(id)?.display ?? display;
    const after = { ...before, ...change };
    session.sync.edit({ kind: "SetDisplay", paragraphId: id, before, after });
  }
}

export function changeView(session: NoteSession, id: ParagraphId, index: number, view: View): void {
  if (!session.may("WRITE")) changeOwn(session, id, { views: { [index]: view } });
  else {
    const before = session.store.getState().paragraphs.get(id)?.views[index] ?? null;
    session.sync.edit({
      kind: "SetView",
      paragraphId: id,
      outputIndex: index,
      before,
      after: view,
    });
  }
}

export function toggling(
  part: "codeHidden" | "outputHidden" | "titleShown" | "enabled",
): ParagraphAction {
  return (session, paragraph) => {
    const next = !displayOf(session, paragraph)[part];
    changeDisplay(session, paragraph, { [part]: next });
    if (part === "codeHidden") focus(session, paragraph.id, next ? "command" : "edit");
  };
}

export function widening(by: 1 | -1): ParagraphAction {
  return (session, paragraph) => {
    const width = Math.max(1, Math.min(12, displayOf(session, paragraph).width + by));
    changeDisplay(session, paragraph, { width });
  };
}

export function insertParagraph(session: NoteSession, index: number, mode: Mode = "edit") {
  const above = paragraphsOf(session)[index - 1];
  const text = above ? inheritedPrefix(textOf(session, above.id)) : "";
  return insertText(session, index, text, mode);
}

export function insertText(session: NoteSession, index: number, text: string, mode: Mode = "edit") {
  const paragraphId = newParagraphId();
  session.sync.edit({
    kind: "InsertParagraph",
    paragraphId,
    index,
    text,
    display: DEFAULT_DISPLAY,
  });
  focus(session, paragraphId, mode);
  return paragraphId;
}

/** Markdown is there to be read, so its source steps aside when it is run. */
function hideIfMarkdown(session: NoteSession, paragraph: Paragraph): void {
  const { note, link } = session.store.getState();
  const { codeHidden, enabled } = paragraph.display;
  if (!note || link !== "online" || codeHidden || !enabled || !session.may("WRITE")) return;
  const text = textOf(session, paragraph.id);
  const language = languageOf(prefixOf(text), note.interpreters, useServer.getState().settings);
  if (language === "markdown" && hasCode(text)) {
    changeDisplay(session, paragraph, { codeHidden: true, outputHidden: false });
  }
}

/** Every run comes through here, so that it sees what the forms show. */
function withForms(session: NoteSession, start: () => void): void {
  if (!session.may("RUN")) return;
  saveTyped(session);
  try {
    start();
  } catch (clash) {
    showError(clash);
  }
}

function runOf(session: NoteSession, { id }: Paragraph): RunParagraph {
  const passwords = passwordsFor(session, id);
  return { kind: "RunParagraph", noteId: session.noteId, paragraphId: id, passwords };
}

export function runParagraph(session: NoteSession, paragraph: Paragraph): void {
  withForms(session, () => {
    session.buffer(paragraph.id).closeCompletion();
    session.sync.run(runOf(session, paragraph));
    hideIfMarkdown(session, paragraph);
  });
}

export function setUpAndRun(session: NoteSession, paragraph: Paragraph): void {
  withForms(session, () => session.sync.run({ ...runOf(session, paragraph), kind: "SetUpAndRun" }));
}

/** For forms and templates, which may ask faster than paragraphs run. */
export function rerun(session: NoteSession, isWanted: (paragraph: Paragraph) => boolean): void {
  withForms(session, () => {
    const wanted = paragraphsOf(session).filter((each) => each.display.enabled && isWanted(each));
    const own = wanted.filter(({ id }) => session.report.has(id));
    if (own.length > 0) session.report.refresh(own.map(({ id }) => id));
    session.sync.rerun(
      wanted.filter((each) => !own.includes(each)).map((each) => runOf(session, each)),
    );
  });
}

export function refreshReport(session: NoteSession): void {
  try {
    session.report.refresh();
  } catch (clash) {
    showError(clash);
  }
}

/** One paragraph's runs, or else all. A viewer's own runs in a report go first, and alone. */
export function cancel(session: NoteSession, paragraphId?: ParagraphId): void {
  const { noteId, report } = session;
  if (report.busy) {
    report.cancel();
    return;
  }
  session.sync.forgetReruns(paragraphId);
  send(
    session,
    paragraphId ? { kind: "CancelParagraph", noteId, paragraphId } : { kind: "CancelAll", noteId },
  );
}

export function runInPlace(session: NoteSession, paragraph: Paragraph): void {
  runParagraph(session, paragraph);
  const { id, display } = paragraph;
  const hidden = session.store.getState().paragraphs.get(id)?.display.codeHidden;
  if (hidden && !display.codeHidden) focus(session, id, "command");
}

export function runAndInsert(session: NoteSession, paragraph: Paragraph): void {
  if (paragraph.display.enabled) runParagraph(session, paragraph);
  insertParagraph(session, indexOf(session, paragraph.id) + 1);
}

export function runAndAdvance(session: NoteSession, paragraph: Paragraph): void {
  if (paragraph.display.enabled) runParagraph(session, paragraph);
  const nextIndex = indexOf(session, paragraph.id) + 1;
  const next = paragraphsOf(session)[nextIndex];
  if (next) focus(session, next.id, modeNow());
  else if (session.may("WRITE") && hasCode(textOf(session, paragraph.id))) {
    insertParagraph(session, nextIndex);
  }
}

export function runAll(session: NoteSession): void {
  withForms(session, () => {
    session.sync.run({ kind: "RunAll", noteId: session.noteId, passwords: passwordsFor(session) });
    for (const paragraph of paragraphsOf(session)) hideIfMarkdown(session, paragraph);
  });
}

/** Those above the paragraph, or else it and those below. */
export function running(part: "above" | "below"): ParagraphAction {
  return (session, { id }) => {
    const [all, index] = [paragraphsOf(session), indexOf(session, id)];
    const wanted = part === "above" ? all.slice(0, index) : all.slice(index);
    withForms(session, () => {
      const { noteId } = session;
      const paragraphIds = wanted.map((each) => each.id);
      session.sync.run({
        kind: "RunParagraphs",
        noteId,
        paragraphIds,
        passwords: passwordsFor(session),
      });
      for (const paragraph of wanted) hideIfMarkdown(session, paragraph);
    });
  };
}

/** It starts with what is selected in the code, if that is a piece of one line. */
export function find(session: NoteSession): void {
  const { current, inCode } = session.store.getState();
  const state = current !== null && inCode ? session.buffer(current).state : undefined;
  const text = state?.sliceDoc(state.selection.main.from, state.selection.main.to) ?? "";
  session.store.setState({ finding: { text: text.includes("\n") ? "" : text } });
}

export function clearOutputs(session: NoteSession, paragraphs = paragraphsOf(session)): void {
  const edits = paragraphs
    .filter(({ run, outputs }) => run !== null || outputs.length > 0)
    .map(({ id }) => ({ kind: "ClearOutputs", paragraphId: id }) as const);
  session.sync.edit(...edits);
}
