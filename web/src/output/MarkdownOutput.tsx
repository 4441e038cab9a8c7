import "./markdown.css";
import { useEffect, useLayoutEffect, useRef } from "react";
import { uploadedImage } from "../files/images";
import { fitFormulas, paperWidthOf } from "../print/fitting";
import { useParts } from "../print/parts";
import { usePrinting } from "../print/printing";
import { showError } from "../ui/Toasts";

interface Props {
  /** Sanitized by the server. */
  readonly html: string;
  readonly near: boolean;
  readonly onDoubleClick: () => void;
}

export function MarkdownOutput({ html, near, onDoubleClick }: Props) {
  const host = useRef<HTMLElement>(null);
  useLayoutEffect(() => void host.current?.replaceChildren(prepare(html)), [html]);
  useEffect(() => {
    const formulas = html && near ? host.current?.querySelectorAll(".math, .math-display") : null;
    if (formulas?.length) import("./maths").then(({ typeset }) => typeset(formulas), showError);
  }, [html, near]);
  const printing = usePrinting();
  useLayoutEffect(() => {
    const formulas = html && printing && host.current?.querySelectorAll(".math, .math-display");
    if (!formulas) return;
    useParts.getState().maths?.typeset(formulas);
    fitFormulas(formulas);
  }, [html, printing]);
  return <article ref={host} className="markdown" onDoubleClick={onDoubleClick} />;
}

/** A template's content is inert, so its images are replaced before anything is fetched. */
function prepare(html: string): DocumentFragment {
  const template = document.createElement("template");
  template.innerHTML = html;
  for (const image of template.content.querySelectorAll('img:not([src^="data:"])')) {
    const address = image.getAttribute("src") ?? "";
    const link = document.createElement(image.closest("a") || !address ? "span" : "a");
    link.className = "image-link";
    link.textContent = image.getAttribute("alt") || address;
    link.setAttribute("href", address);
    image.replaceWith(link);
    // It stays a link unless it is an uploaded image that the viewer may read.
    void uploadedImage(address).then((data) => {
      if (!data) return;
      image.setAttribute("src", data);
      link.replaceWith(image);
    });
  }
  for (const link of template.content.querySelectorAll('a:not([href^="#/"])')) {
    link.setAttribute("target", "_blank");
    link.setAttribute("rel", "noopener noreferrer");
  }
  for (const cell of template.content.querySelectorAll<HTMLTableCellElement>("th, td")) {
    cell.style.setProperty("--paper-width", paperWidthOf(cell));
  }
  return template.content;
}
