import { useState } from "react";
import type { Display, Paragraph, View } from "../generated/messages";
import { setDisplay } from "./actions";
import { useMay, useSession } from "./session";

/** How a paragraph is shown. A writer's changes are saved, and anyone else's stay on their page. */
export function useAppearance(paragraph: Paragraph) {
  const session = useSession();
  const writable = useMay("WRITE");
  const [ownDisplay, setOwnDisplay] = useState<Partial<Display>>({});
  const [ownViews, setOwnViews] = useState<Paragraph["views"]>({});
  const { id: paragraphId, display, views } = paragraph;
  if (writable) {
    return {
      display,
      views,
      changeDisplay: (change: Partial<Display>) => setDisplay(session, paragraph, change),
      changeView: (outputIndex: number, view: View) =>
        session.sync.edit({ kind: "SetView", paragraphId, outputIndex, view }),
    };
  }
  return {
    display: { ...display, ...ownDisplay },
    views: { ...views, ...ownViews },
    changeDisplay: (change: Partial<Display>) => setOwnDisplay({ ...ownDisplay, ...change }),
    changeView: (outputIndex: number, view: View) =>
      setOwnViews({ ...ownViews, [outputIndex]: view }),
  };
}
