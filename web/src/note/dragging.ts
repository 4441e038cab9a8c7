import type { PointerEvent as Press } from "react";
import type { ParagraphId } from "../generated/messages";
import { indexOf } from "./actions";
import { moveTo } from "./paragraphEdits";
import type { NoteSession } from "./session";

/** The page scrolls while the pointer is this near its top or bottom. */
const EDGE = 90;

/** Where a paragraph would go if it were dropped at this point. */
export function dropAt(x: number, y: number) {
  const sections = [...document.querySelectorAll<HTMLElement>(".paragraphs > .paragraph")];
  const places = sections.map((section, index) => {
    const box = section.getBoundingClientRect();
    const away =
      Math.max(box.top - y, y - box.bottom, 0) * 1e4 + Math.max(box.left - x, x - box.right, 0);
    return { section, index, box, away };
  });
  const { section, index, box } = places.reduce((one, other) =>
    other.away < one.away ? other : one,
  );
  const beside = box.width < (section.parentElement?.clientWidth ?? 0) - 1;
  const after = beside ? x > box.left + box.width / 2 : y > box.top + box.height / 2;
  const side = beside ? (after ? "right" : "left") : after ? "below" : "above";
  return { section, side, gap: after ? index + 1 : index };
}

/** With pointer events, so that a finger can drag too. Escape gives it up. */
export function drag(session: NoteSession, id: ParagraphId, press: Press<HTMLElement>): void {
  if (press.button !== 0) return;
  const dragged = press.currentTarget.closest(".paragraph");
  const listening = new AbortController();
  let { clientX: x, clientY: y } = press;
  let drop: ReturnType<typeof dropAt> | undefined;

  function aim() {
    drop?.section.removeAttribute("data-drop");
    drop = dropAt(x, y);
    drop.section.setAttribute("data-drop", drop.side);
  }
  function scroll() {
    if (listening.signal.aborted) return;
    const depth = Math.min(0, y - EDGE) + Math.max(0, y - innerHeight + EDGE);
    if (depth !== 0) scrollBy(0, depth / 3);
    aim();
    requestAnimationFrame(scroll);
  }
  function onMove({ clientX, clientY }: PointerEvent) {
    if (!drop && Math.hypot(clientX - x, clientY - y) < 4) return;
    [x, y] = [clientX, clientY];
    dragged?.setAttribute("data-dragged", "");
    if (!drop) scroll();
  }
  function end() {
    listening.abort();
    drop?.section.removeAttribute("data-drop");
    dragged?.removeAttribute("data-dragged");
  }
  function onDrop() {
    if (drop) aim();
    end();
    if (drop) moveTo(session, id, drop.gap > indexOf(session, id) ? drop.gap - 1 : drop.gap);
  }

  press.currentTarget.setPointerCapture(press.pointerId);
  addEventListener("pointermove", onMove, listening);
  addEventListener("pointerup", onDrop, listening);
  addEventListener("pointercancel", end, listening);
  addEventListener("keydown", ({ key }) => key === "Escape" && end(), listening);
}
