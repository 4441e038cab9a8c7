import { Check, RotateCcw } from "lucide-react";
import { useState } from "react";
import type { Offer } from "../generated/messages";
import { showError } from "../ui/Toasts";

interface Props {
  readonly offer: Offer;
  readonly onAccept?: (workerId: string) => Promise<unknown>;
}

export function OfferOutput({ offer, onAccept }: Props) {
  const [accepted, setAccepted] = useState(false);
  const accept = () => onAccept?.(offer.workerId).then(() => setAccepted(true), showError);
  return (
    <div className="offer">
      <p>{offer.message}</p>
      {onAccept && (
        <button type="button" className="button" disabled={accepted} onClick={accept}>
          {accepted ? <Check /> : <RotateCcw />} {accepted ? "Restarted" : "Restart the worker"}
        </button>
      )}
    </div>
  );
}
