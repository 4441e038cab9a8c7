import "katex/dist/katex.min.css";
import katex from "katex";

/** In ems. It stops a formula from covering the page. */
const MAX_SIZE = 50;

export function typeset(formulas: Iterable<Element>): void {
  for (const formula of formulas) {
    if (formula.childElementCount > 0) continue;
    katex.render(formula.textContent, formula as HTMLElement, {
      displayMode: formula.classList.contains("math-display"),
      throwOnError: false,
      strict: false,
      maxSize: MAX_SIZE,
    });
  }
}
