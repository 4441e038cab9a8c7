import { type EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Position } from "../generated/messages";
import { prefixOf } from "./prefix";

/** No prefix ends further into a text than this. */
const HEAD_LENGTH = 1000;

/** Sets the prefix apart, since it is not in the paragraph's language. */
export const prefixMark = EditorView.outerDecorations.compute(["doc"], ({ doc }) => {
  const head = doc.sliceString(0, HEAD_LENGTH);
  const prefix = prefixOf(head);
  if (!prefix) return Decoration.none;
  const from = head.indexOf("%");
  const mark = Decoration.mark({ class: "code-prefix" });
  return Decoration.set(mark.range(from, from + 1 + prefix.length));
});

export const setFailure = StateEffect.define<Position | null>();

/** Marks where the latest run failed, until that line is edited. */
export const failureMark = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, changes, state, startState }) {
    const effect = effects.find((each) => each.is(setFailure));
    if (effect) return marksAt(effect.value, state);
    if (marks.size === 0) return marks;
    const line = startState.doc.lineAt(marks.iter().from);
    return changes.touchesRange(line.from, line.to) ? Decoration.none : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

function marksAt(position: Position | null, state: EditorState): DecorationSet {
  if (!position || position.line < 1 || position.line > state.doc.lines) return Decoration.none;
  const line = state.doc.line(position.line);
  const marks = [Decoration.line({ class: "failed-line" }).range(line.from)];
  if (line.length > 0) {
    const from = line.from + Math.max(0, Math.min(position.column, line.length) - 1);
    const to = Math.max(from + 1, state.wordAt(from)?.to ?? 0);
    marks.push(Decoration.mark({ class: "failed-code" }).range(from, to));
  }
  return Decoration.set(marks);
}
