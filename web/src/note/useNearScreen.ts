import { type RefObject, useLayoutEffect, useState } from "react";

const EVENT = "contentvisibilityautostatechange";

/**
 * Turns true once the element is wanted or comes near the screen, and then stays so. The element
 * has `content-visibility: auto`, so the browser watches it already; an observer would double that
 * work in every frame.
 */
export function useNearScreen(element: RefObject<Element | null>, wanted: boolean): boolean {
  const [near, setNear] = useState(wanted);
  if (wanted && !near) setNear(true);
  useLayoutEffect(() => {
    const watched = element.current;
    const onChange = (event: Event) => {
      if (!(event as ContentVisibilityAutoStateChangeEvent).skipped) setNear(true);
    };
    watched?.addEventListener(EVENT, onChange);
    return () => watched?.removeEventListener(EVENT, onChange);
  }, [element]);
  return near;
}
