import { ChangeSet, Text } from "@codemirror/state";
import type { TextRange } from "../generated/messages";
import { applyRanges, rangesBetween, rangesOf, sizeOf } from "./ranges";

/**
 * One paragraph's text as this browser has it: the server's text, then the one edit that is on its
 * way there, then whatever has been typed since.
 */
export class Draft {
  text: Text;
  private sent: { readonly requestId: string; readonly changes: ChangeSet } | null = null;
  private unsent: ChangeSet;
  private readonly watchers = new Set<(changes: ChangeSet) => void>();

  constructor(serverText: string) {
    this.text = Text.of(serverText.split("\n"));
    this.unsent = ChangeSet.empty(this.text.length);
  }

  get saved(): boolean {
    return this.sent === null && this.unsent.empty;
  }

  /** The watcher hears of other people's edits, as changes to `text`. */
  watch(watcher: (changes: ChangeSet) => void): () => void {
    this.watchers.add(watcher);
    return () => this.watchers.delete(watcher);
  }

  type(changes: ChangeSet): void {
    this.text = changes.apply(this.text);
    this.unsent = this.unsent.compose(changes);
  }

  /** The edit that the server has yet to accept. It stays the same until its fate is known. */
  nextEdit(newRequestId: () => string): { requestId: string; ranges: TextRange[] } | null {
    if (this.sent === null && !this.unsent.empty) {
      this.sent = { requestId: newRequestId(), changes: this.unsent };
      this.unsent = ChangeSet.empty(this.text.length);
    }
    return this.sent && { requestId: this.sent.requestId, ranges: rangesOf(this.sent.changes) };
  }

  /** Takes up an edit that the server made. Anyone else's means that ours came too late. */
  edited(ranges: readonly TextRange[], requestId: string | null): void {
    if (this.sent?.requestId === requestId) {
      this.sent = null;
      return;
    }
    this.withdraw();
    const theirs = ChangeSet.of(ranges, this.unsent.length);
    const shown = theirs.map(this.unsent, true);
    this.unsent = this.unsent.map(theirs);
    this.text = shown.apply(this.text);
    for (const watcher of this.watchers) watcher(shown);
  }

  /** Takes back the edit that was sent, which the server is known not to have applied. */
  withdraw(): void {
    if (this.sent) this.unsent = this.sent.changes.compose(this.unsent);
    this.sent = null;
  }

  /**
   * Moves onto a text that came without the edits that led to it. Nothing tells whether the sent
   * edit was among them, so it counts as applied if that leaves less of a difference to explain.
   */
  rebase(oldServerText: string, newServerText: string): void {
    let difference = rangesBetween(oldServerText, newServerText);
    if (this.sent) {
      const withSent = applyRanges(oldServerText, rangesOf(this.sent.changes));
      const remainder = rangesBetween(withSent, newServerText);
      if (sizeOf(remainder) < sizeOf(difference)) {
        this.sent = null;
        difference = remainder;
      }
    }
    this.edited(difference, null);
  }
}
