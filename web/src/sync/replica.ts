import type {
  Changed,
  Edit,
  InsertParagraph,
  Note,
  ParagraphId,
  Revision,
  Snapshot,
} from "../generated/messages";
import { newParagraphId, newRequestId } from "../server/ids";
import { applyChange, findParagraph, type LayoutEdit, predict } from "./changes";
import { Draft } from "./draft";

export interface Outgoing<Kind extends Edit = Edit> {
  readonly requestId: string;
  readonly edit: Kind;
}

/** A note as the server last described it, and this browser's edits on top. It does no I/O. */
export class Replica {
  revision: Revision;
  private confirmed: Note;
  private queue: Outgoing<LayoutEdit>[] = [];
  private readonly drafts = new Map<ParagraphId, Draft>();

  constructor({ note, revision }: Snapshot) {
    this.confirmed = note;
    this.revision = revision;
  }

  /** What the page shows. Its paragraphs' texts are the server's; the drafts have the latest. */
  get note(): Note {
    return this.queue.reduce((note, { edit }) => predict(note, edit), this.confirmed);
  }

  draft(id: ParagraphId): Draft {
    const draft = this.drafts.get(id) ?? new Draft(findParagraph(this.note, id)?.text ?? "");
    this.drafts.set(id, draft);
    return draft;
  }

  /** Whether the server has the layout, and the text of one paragraph or else of all. */
  saved(id?: ParagraphId): boolean {
    const drafts = id === undefined ? [...this.drafts.values()] : [this.drafts.get(id)];
    return this.queue.length === 0 && drafts.every((draft) => draft?.saved ?? true);
  }

  edit(edit: LayoutEdit): void {
    this.queue.push({ requestId: newRequestId(), edit });
    if (edit.kind === "RemoveParagraph") this.drafts.delete(edit.paragraphId);
  }

  /**
   * What the server should have next: the oldest layout edit, and one edit for each text. An edit
   * keeps its request id until its fate is known, so sending it again cannot apply it twice.
   */
  outgoing(): Outgoing[] {
    const outgoing: Outgoing[] = this.queue
      .slice(0, 1)
      .map(({ requestId, edit }) => ({ requestId, edit: this.withinBounds(edit) }));
    for (const [paragraphId, draft] of this.drafts) {
      const paragraph = !draft.saved && findParagraph(this.confirmed, paragraphId);
      const next = paragraph && draft.nextEdit(newRequestId);
      if (paragraph && next) {
        const { requestId, ranges } = next;
        const baseVersion = paragraph.textVersion;
        outgoing.push({ requestId, edit: { kind: "EditText", paragraphId, baseVersion, ranges } });
      }
    }
    return outgoing;
  }

  /** Someone else may have removed paragraphs since the index was chosen. */
  private withinBounds(edit: LayoutEdit): LayoutEdit {
    if (!("index" in edit)) return edit;
    const others = this.confirmed.paragraphs.filter(({ id }) => id !== edit.paragraphId);
    return { ...edit, index: Math.min(edit.index, others.length) };
  }

  /** Forgets a layout edit that needs no more sending. */
  settle(requestId: string | null): void {
    this.queue = this.queue.filter((queued) => queued.requestId !== requestId);
  }

  changed({ changes, requestId, version }: Changed): void {
    const before = this.note;
    this.settle(requestId);
    for (const change of changes) {
      this.confirmed = applyChange(this.confirmed, change);
      if (change.kind === "TextEdited") {
        this.drafts.get(change.paragraphId)?.edited(change.ranges, requestId);
      }
    }
    this.revision = { ...this.revision, version };
    if (changes.some(({ kind }) => kind === "ParagraphRemoved")) this.rescueTyping(before);
  }

  replace({ note, revision }: Snapshot): void {
    const before = this.note;
    const sameEpoch = revision.epoch === this.revision.epoch;
    this.confirmed = note;
    this.revision = revision;
    // An edit sent in an earlier epoch will be refused, and that refusal must not match it.
    this.queue = this.queue
      .filter(({ edit }) => !(isInsertion(edit) && findParagraph(note, edit.paragraphId)))
      .map((queued) => (sameEpoch ? queued : { ...queued, requestId: newRequestId() }));
    for (const [id, draft] of this.drafts) {
      const old = findParagraph(before, id);
      const current = findParagraph(note, id);
      if (old && current && !(sameEpoch && old.textVersion === current.textVersion)) {
        draft.rebase(old.text, current.text);
      }
    }
    this.rescueTyping(before);
  }

  /** A paragraph that someone removed while it held unsaved typing comes back as a new one. */
  private rescueTyping(before: Note): void {
    const remaining = new Set(this.note.paragraphs.map(({ id }) => id));
    before.paragraphs.forEach(({ id, display }, index) => {
      const draft = this.drafts.get(id);
      if (!draft || remaining.has(id)) return;
      this.drafts.delete(id);
      if (!draft.saved) {
        const text = draft.text.toString();
        this.edit({ kind: "InsertParagraph", paragraphId: newParagraphId(), index, text, display });
      }
    });
  }
}

function isInsertion(edit: Edit): edit is InsertParagraph {
  return edit.kind === "InsertParagraph";
}
