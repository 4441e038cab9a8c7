import { ShieldCheck } from "lucide-react";
import { type CSSProperties, useEffect, useRef, useState } from "react";
import { useErrorBoundary } from "react-error-boundary";
import { withUploadedImages } from "../files/images";
import type { ParagraphId } from "../generated/messages";
import { setTrust } from "../note/actions";
import { useNote, useSession } from "../note/session";
import type { DrawnOutput } from "../output/bundles";
import { StaticOutput } from "../output/StaticOutput";
import { TextOutput } from "../output/TextOutput";
import { PAPER_WIDTH, TALLEST_UNBROKEN, usePrinting } from "../print/printing";
import { Bridge } from "./bridge";
import { figureIn, librariesOf } from "./figureHtml";
import type { Opening } from "./protocol";
import { hasScripts, scriptsFor } from "./scripts";
import type { HandlerOutput } from "./widgetSender";

/** Until the frame has drawn itself, which it does only once it is on the screen. */
export const FIRST_HEIGHT = 20;

/** Also ends the growth of content that sizes itself by its frame. */
export const MAX_HEIGHT = 4000;

/** The frame tells when it is blocked, but not before a click, nor for a frame within it. */
const CALLS_BACK = /\bng-model\b|\bz\.(?:run|set|unset|angular)/;
const NESTS = /<iframe\b/i;

const KEPT_HANDLER_CHARACTERS = 50_000;

type Framed = Extract<DrawnOutput, { kind: "Html" | "Angular" }>;

interface Props {
  readonly paragraphId: ParagraphId;
  readonly output: Framed;
}

function htmlOf(output: Framed): string {
  return output.kind === "Angular" ? output.template : output.html;
}

/** Whether a frame that started with one output can go on to show the other, with no flicker. */
function canFollow(first: Framed, next: Framed): boolean {
  if (first.kind !== "Html" || next.kind !== "Html") return false;
  if (!first.displayId || first.displayId !== next.displayId) return false;
  const [before, after] = [figureIn(first.html), figureIn(next.html)];
  if (!before || !after) return !hasScripts(first.html) && !hasScripts(next.html);
  const loaded = librariesOf(before);
  return before.library === after.library && librariesOf(after).every((it) => loaded.includes(it));
}

/** Nobody has checked this HTML, so it lives in a frame with no origin. */
export default function FramedOutput({ paragraphId, output }: Props) {
  const session = useSession();
  const trusted = useNote((state) => state.access?.trusted ?? false);
  const [height, setHeight] = useState(FIRST_HEIGHT);
  const [blocked, setBlocked] = useState<Framed>();
  const [handled, setHandled] = useState<HandlerOutput>();
  // Each run starts its scripts afresh, even if it gives the same text.
  const [drawn, setDrawn] = useState({ output, count: 0 });
  if (drawn.output !== output && !canFollow(drawn.output, output)) {
    setDrawn({ output, count: drawn.count + 1 });
    setHandled(undefined);
  }
  const template = output.kind === "Angular";
  const html = htmlOf(output);
  const needsTrust = () =>
    blocked === drawn.output || NESTS.test(html) || (template && CALLS_BACK.test(html));

  const [bridge, setBridge] = useState<Bridge>();
  const replacement = output === drawn.output ? null : html;
  useEffect(() => {
    if (replacement !== null) bridge?.tell({ kind: "replaced", html: replacement });
  }, [bridge, replacement]);

  function connect() {
    const made = new Bridge(session, paragraphId, template, {
      resized: (wanted) => setHeight(Math.min(wanted, MAX_HEIGHT)),
      blocked: () => setBlocked(drawn.output),
      handlerShowed: ({ text, image }) =>
        setHandled((earlier) => ({
          text: ((earlier?.text ?? "") + text).slice(-KEPT_HANDLER_CHARACTERS),
          image: image ?? earlier?.image,
        })),
    });
    setBridge(made);
    return made;
  }

  return (
    <>
      <Frame
        key={`${trusted} ${drawn.count}`}
        html={htmlOf(drawn.output)}
        {...{ template, trusted, height, connect }}
      />
      {handled?.text && <TextOutput text={handled.text} growing />}
      {handled?.image && <StaticOutput output={{ kind: "Image", base64: handled.image }} />}
      {!trusted && needsTrust() && (
        <footer className="output-footer">
          <small className="muted">
            Only a trusted note's outputs can use the network, set its variables, work its widgets
            and run its paragraphs as you.
          </small>
          <button type="button" className="button quiet" onClick={() => setTrust(session, true)}>
            <ShieldCheck /> Trust this note
          </button>
        </footer>
      )}
    </>
  );
}

type Link = Pick<Bridge, "framePort" | "takeChanges" | "close">;

interface FrameProps extends Pick<Opening, "html" | "template"> {
  readonly connect: () => Link;
  readonly trusted: boolean;
  readonly height: number;
}

export function Frame({ html, template, trusted, height, connect }: FrameProps) {
  const { showBoundary } = useErrorBoundary();
  const [scripts, setScripts] = useState<string[]>();
  const shownHtml = useRef(html);
  const element = useRef<HTMLIFrameElement>(null);
  const screenWidth = usePrinting() && element.current?.offsetWidth;
  const served = useRef<{ frame: Window; bridge: Link }>(null);

  useEffect(() => {
    // An untrusted frame's scripts must not get to read the viewer's files.
    (trusted ? withUploadedImages(html) : Promise.resolve(html))
      .then((inlined) => {
        shownHtml.current = inlined;
        return scriptsFor(html, template);
      })
      .then(setScripts, showBoundary);
    return () => served.current?.bridge.close();
  }, [html, template, trusted, showBoundary]);

  // A frame that is moved in the page has a new window. One that loads again in the same window has
  // sent itself elsewhere, perhaps to the trusted address, and gets nothing.
  function serve(frame: Window | null, [main, ...libraries]: string[]) {
    if (!frame || frame === served.current?.frame) return;
    served.current?.bridge.close();
    const bridge = connect();
    served.current = { frame, bridge };
    const opening: Opening = {
      html: shownHtml.current,
      template,
      libraries,
      variables: bridge.takeChanges(),
    };
    frame.postMessage(main, "*");
    frame.postMessage(opening, "*", [bridge.framePort]);
  }

  if (!scripts) return <div style={{ height }} />;
  return (
    <div className="frame-box" style={screenWidth ? onPaper(screenWidth, height) : undefined}>
      <iframe
        ref={element}
        title="HTML output"
        data-drawn={height !== FIRST_HEIGHT && height < MAX_HEIGHT}
        sandbox={`allow-scripts allow-forms${trusted ? " allow-downloads" : ""}`}
        src={trusted ? "frame.html?trusted" : "frame.html"}
        style={{ height }}
        onLoad={({ currentTarget }) => serve(currentTarget.contentWindow, scripts)}
      />
    </div>
  );
}

/** The measures by which print.css scales a frame of this size to the page. */
function onPaper(width: number, height: number): CSSProperties {
  const scale = Math.min(1, PAPER_WIDTH / width);
  return {
    "--screen-width": `${width}px`,
    "--paper-scale": scale,
    "--paper-height": `${height * scale}px`,
    "--paper-break": height * scale > TALLEST_UNBROKEN ? "auto" : "avoid",
  } as CSSProperties;
}
