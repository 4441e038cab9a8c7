import { type RefObject, useEffect, useState } from "react";

/** Turns true once the element is wanted or comes near the screen, and then stays so. */
export function useNearScreen(element: RefObject<Element | null>, wanted: boolean): boolean {
  const [near, setNear] = useState(wanted);
  if (wanted && !near) setNear(true);
  useEffect(() => {
    if (near || !element.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => setNear(entries.some((entry) => entry.isIntersecting)),
      { rootMargin: "600px 0px" },
    );
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [near, element]);
  return near;
}
