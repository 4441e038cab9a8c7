import "./home.css";
import {
  Activity,
  CalendarClock,
  CornerLeftUp,
  FileText,
  Folder,
  Plus,
  Search,
  Trash2,
} from "lucide-react";
import { useDeferredValue, useMemo } from "react";
import { GitButton } from "../git/GitButton";
import { useServer } from "../server/connection";
import { isInTrash } from "../server/paths";
import type { Requester } from "../server/useConnection";
import { counted } from "../ui/format";
import { Notice } from "../ui/Notice";
import { onDemand } from "../ui/onDemand";
import { FILES_ADDRESS, RUNNING_ADDRESS, SCHEDULES_ADDRESS } from "../ui/route";
import { Reconnecting, TopBar } from "../ui/TopBar";
import { dropTarget, useDrag } from "./dragging";
import { ImportButton } from "./Import";
import { NoteTree } from "./NoteTree";
import { ask, idsOf, moveInto, trash } from "./noteActions";
import { type ListedNote, matching, mayMoveTo, type TreeRow } from "./tree";
import { useHistoryState } from "./useHistoryState";
import { useNoteList } from "./useNoteList";

const SearchResults = onDemand(() => import("../search/SearchResults"));
const ScheduleProblems = onDemand(() => import("../schedule/ScheduleProblems"));

export function HomePage() {
  const { notes, scheduleProblems, offline, request } = useNoteList();
  const version = useServer((server) => server.version);
  const [typed, setTyped] = useHistoryState("search", "");
  const filter = useDeferredValue(typed).trim();
  const [showsTrash, setShowsTrash] = useHistoryState("showsTrash", false);
  const here = useMemo(
    () => (notes ?? []).filter(({ path }) => isInTrash(path) === showsTrash),
    [notes, showsTrash],
  );
  const shown = useMemo(() => matching(here, filter), [here, filter]);
  const overTrash = useDrag(({ over }) => over === "trash");

  return (
    <>
      <title>Aloft</title>
      <TopBar>
        <small className="muted">{version}</small>
        {offline && <Reconnecting />}
        <nav className="home-links" aria-label="Pages">
          <a className="button quiet" href={FILES_ADDRESS}>
            <Folder /> Files
          </a>
          <GitButton notes={notes} />
          <a className="button quiet" href={RUNNING_ADDRESS}>
            <Activity /> Running
          </a>
          <a className="button quiet" href={SCHEDULES_ADDRESS}>
            <CalendarClock /> Schedules
          </a>
        </nav>
      </TopBar>
      <main className="page">
        {scheduleProblems.length > 0 && <ScheduleProblems schedules={scheduleProblems} />}
        <div className="home-tools">
          <div className="segments">
            <button type="button" aria-pressed={!showsTrash} onClick={() => setShowsTrash(false)}>
              Notes
            </button>
            <button
              type="button"
              aria-pressed={showsTrash}
              data-drop={overTrash}
              onClick={() => setShowsTrash(true)}
              {...dropTarget(
                "trash",
                () => true,
                (row) => trash(request, row),
              )}
            >
              Trash
            </button>
          </div>
          <label className="filter">
            <Search />
            <input
              type="search"
              aria-label="Filter notes and search in them"
              placeholder="Search names, code and outputs"
              value={typed}
              onChange={(event) => setTyped(event.target.value)}
            />
          </label>
          {showsTrash ? <EmptyTrashButton notes={here} request={request} /> : <ImportButton />}
          <button
            type="button"
            className="button primary"
            disabled={!notes}
            onClick={() => ask(request, { kind: "create", folder: "" })}
          >
            <Plus /> New note
          </button>
        </div>
        {shown.length > 0 ? (
          <NoteTree notes={shown} filtered={filter !== ""} inTrash={showsTrash} request={request} />
        ) : (
          notes && filter === "" && <NoNotes showsTrash={showsTrash} />
        )}
        {filter !== "" && (
          <SearchResults
            query={filter}
            only={(hit) => hit.paragraphId !== null && isInTrash(hit.path) === showsTrash}
          />
        )}
        <TopLevelTarget notes={here} request={request} />
      </main>
    </>
  );
}

interface Props {
  readonly notes: readonly ListedNote[];
  readonly request: Requester;
}

/** Names the notes that it deletes, so one that arrives while the question is open is spared. */
function EmptyTrashButton({ notes, request }: Props) {
  const own = notes.filter(({ owned }) => owned);
  const what = `${own.length < notes.length ? "your" : "the"} ${counted(own.length, "note")} in the trash`;
  return (
    <button
      type="button"
      className="button"
      disabled={own.length === 0}
      onClick={() => ask(request, { kind: "delete", noteIds: idsOf(own), what })}
    >
      <Trash2 /> Empty trash
    </button>
  );
}

/** The top level has no row of its own to drop on. */
function TopLevelTarget({ notes, request }: Props) {
  const { row, over } = useDrag();
  const accepts = (dragged: TreeRow) => mayMoveTo(dragged, "");
  if (!row || !accepts(row)) return null;
  return (
    <div
      className="top-level-target popup"
      data-drop={over === ""}
      {...dropTarget("", accepts, (dragged) => moveInto(request, dragged, "", notes))}
    >
      <CornerLeftUp /> Move out of all folders
    </div>
  );
}

function NoNotes({ showsTrash }: { showsTrash: boolean }) {
  if (showsTrash) return <Notice icon={Trash2} title="The trash is empty" />;
  return (
    <Notice icon={FileText} title="No notes yet">
      <p>Create one, or drop files from Zeppelin or Jupyter here.</p>
    </Notice>
  );
}
