import { useState } from "react";
import type { ScheduleInfo } from "../generated/messages";
import { useConnection } from "../server/useConnection";
import { type ListedNote, listAfter } from "./tree";

/** The notes that the user may read, kept up to date. Null until the server has sent them. */
export function useNoteList() {
  const [notes, setNotes] = useState<readonly ListedNote[] | null>(null);
  const [scheduleProblems, setScheduleProblems] = useState<readonly ScheduleInfo[]>([]);
  const connection = useConnection("WatchNotes", (message) => {
    if (message.kind === "NoteList") setScheduleProblems([]);
    if (message.kind === "ScheduleProblems") setScheduleProblems(message.schedules);
    if (message.kind === "NoteList" || message.kind === "NoteListChanged") {
      setNotes((before) => listAfter(before ?? [], message));
    }
  });
  return { notes, scheduleProblems, ...connection };
}
