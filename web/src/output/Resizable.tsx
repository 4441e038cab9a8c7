import { type ReactNode, useRef, useState } from "react";

const MIN_HEIGHT = 120;
const MAX_HEIGHT = 1600;
const KEY_STEPS: Record<string, number> = { ArrowUp: -40, ArrowDown: 40 };

interface Props {
  readonly height: number;
  /** Whether shorter content takes only the room that it needs. */
  readonly shrinks: boolean;
  readonly onResize: (height: number) => void;
  readonly children: ReactNode;
}

function bounded(height: number): number {
  return Math.round(Math.max(MIN_HEIGHT, Math.min(MAX_HEIGHT, height)));
}

export function Resizable({ height, shrinks, onResize, children }: Props) {
  const box = useRef<HTMLDivElement>(null);
  const [dragged, setDragged] = useState<number | null>(null);
  const shown = bounded(dragged ?? height);
  return (
    <div ref={box} className="resizable" style={shrinks ? { maxHeight: shown } : { height: shown }}>
      {children}
      <hr
        aria-label="Height"
        aria-valuenow={shown}
        aria-valuemin={MIN_HEIGHT}
        aria-valuemax={MAX_HEIGHT}
        tabIndex={0}
        onKeyDown={(event) => {
          const step = KEY_STEPS[event.key];
          if (!step) return;
          event.preventDefault();
          onResize(bounded(shown + step));
        }}
        onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
        onPointerMove={({ currentTarget, pointerId, clientY }) => {
          if (box.current && currentTarget.hasPointerCapture(pointerId)) {
            setDragged(clientY - box.current.getBoundingClientRect().top);
          }
        }}
        onLostPointerCapture={() => {
          if (dragged !== null) onResize(shown);
          setDragged(null);
        }}
      />
    </div>
  );
}
