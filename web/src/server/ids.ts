import type { ParagraphId } from "../generated/messages";

export function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(3)).join("-");
}

/** In the form that Zeppelin gives its own. */
export function newParagraphId(): ParagraphId {
  return `paragraph_${Date.now()}_${crypto.getRandomValues(new Uint32Array(1))}`;
}
