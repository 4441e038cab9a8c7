import { useEffect, useRef, useState } from "react";
import type { Command, Done, NoteSummary } from "../generated/messages";
import { Connection } from "../server/connection";
import { newRequestId } from "../server/ids";

export type Requester = (command: Command) => Promise<Done>;

/** Follows the list of notes, which is null until it first arrives. */
export function useNoteList() {
  const [notes, setNotes] = useState<readonly NoteSummary[] | null>(null);
  const [offline, setOffline] = useState(false);
  const connection = useRef<Connection>(null);

  useEffect(() => {
    const opened = new Connection({
      receive(message) {
        if (message.kind === "Welcome") {
          setOffline(false);
          opened.send({ id: newRequestId(), command: { kind: "WatchNotes" } });
        } else if (message.kind === "NoteList") {
          setNotes(message.notes);
        }
      },
      disconnected: () => setOffline(true),
    });
    connection.current = opened;
    return () => opened.close();
  }, []);

  const request: Requester = (command) => (connection.current as Connection).request(command);
  return { notes, offline, request };
}
