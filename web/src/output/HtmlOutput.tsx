import { useEffect, useRef, useState } from "react";

/** Also ends the growth of content that sizes itself by its frame. */
const MAX_HEIGHT = 4000;

/** Nobody has checked this HTML, so it lives in a frame with no origin and no network. */
export function HtmlOutput({ html }: { html: string }) {
  const frame = useRef<HTMLIFrameElement>(null);
  const [height, setHeight] = useState(20);

  useEffect(() => {
    function onMessage({ source, data }: MessageEvent) {
      if (source === frame.current?.contentWindow && Number.isFinite(data)) {
        setHeight(Math.min(data, MAX_HEIGHT));
      }
    }
    addEventListener("message", onMessage);
    return () => removeEventListener("message", onMessage);
  }, []);

  return (
    <iframe
      ref={frame}
      title="HTML output"
      sandbox="allow-scripts"
      src="frame.html"
      style={{ height }}
      onLoad={() => frame.current?.contentWindow?.postMessage(html, "*")}
    />
  );
}
