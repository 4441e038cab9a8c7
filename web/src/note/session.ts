import { createContext, use } from "react";
import { createStore, useStore } from "zustand";
import type { NoteId, Paragraph, ParagraphId } from "../generated/messages";
import { Connection } from "../server/connection";
import { NoteSync, type SyncState } from "../sync/noteSync";
import { showError } from "../ui/Toasts";

interface PageState extends SyncState {
  readonly paragraphs: ReadonlyMap<ParagraphId, Paragraph>;
  /** The paragraph that should take the focus as soon as it is on the page. */
  readonly focusWanted: ParagraphId | null;
}

const sessions = new Map<NoteId, NoteSession>();

/**
 * An open note. It has a socket of its own and outlives its page until the server has all of its
 * edits, so going to another page loses nothing, even while the server is away.
 */
export class NoteSession {
  readonly store = createStore<PageState>(() => ({
    note: null,
    link: "connecting",
    saved: true,
    unsavedBecause: null,
    goneBecause: null,
    paragraphs: new Map(),
    focusWanted: null,
  }));
  readonly sync: NoteSync;
  readonly connection: Connection;
  private shown = true;

  private constructor(readonly noteId: NoteId) {
    this.sync = new NoteSync(noteId, {
      send: (request) => this.connection.send(request),
      publish: (state) => this.publish(state),
      warn: showError,
    });
    this.connection = new Connection(this.sync);
  }

  static show(noteId: NoteId): NoteSession {
    const session = sessions.get(noteId) ?? new NoteSession(noteId);
    sessions.set(noteId, session);
    session.shown = true;
    return session;
  }

  hide(): void {
    this.shown = false;
    this.closeIfDone();
  }

  private publish(state: SyncState): void {
    const paragraphs = new Map(state.note?.paragraphs.map((each) => [each.id, each]));
    this.store.setState({ ...state, paragraphs });
    this.closeIfDone();
  }

  private closeIfDone(): void {
    const { saved, goneBecause } = this.store.getState();
    if (!this.shown && (saved || goneBecause !== null)) {
      this.connection.close();
      sessions.delete(this.noteId);
    }
  }
}

addEventListener("beforeunload", (event) => {
  if ([...sessions.values()].some(({ store }) => !store.getState().saved)) event.preventDefault();
});

export const SessionContext = createContext<NoteSession | null>(null);

export function useSession(): NoteSession {
  return use(SessionContext) as NoteSession;
}

export function useNote<Selected>(selector: (state: PageState) => Selected): Selected {
  return useStore(useSession().store, selector);
}
