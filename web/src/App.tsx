import { TriangleAlert } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { ErrorBoundary, type FallbackProps } from "react-error-boundary";
import { listenForShortcuts } from "./commands/shortcuts";
import { UploadProgress } from "./files/UploadProgress";
import { HomePage } from "./home/HomePage";
import { SignInPage } from "./home/SignInPage";
import { NotePage } from "./note/NotePage";
import { useLogin } from "./server/login";
import { Announcer } from "./ui/Announcer";
import { messageOf } from "./ui/format";
import { Notice } from "./ui/Notice";
import { Overlay } from "./ui/Overlay";
import {
  ALERTS_ADDRESS,
  CALLS_ADDRESS,
  FILES_ADDRESS,
  HOME_ADDRESS,
  INTERPRETERS_ADDRESS,
  noteAt,
  RUNNING_ADDRESS,
  SCHEDULED_RUNS_ADDRESS,
  SCHEDULES_ADDRESS,
  USERS_ADDRESS,
  useAddress,
  WORKERS_ADDRESS,
} from "./ui/route";
import { Toasts } from "./ui/Toasts";
import { TopBar } from "./ui/TopBar";

const PAGES = new Map([
  [ALERTS_ADDRESS, lazy(() => import("./schedule/DestinationsPage"))],
  [FILES_ADDRESS, lazy(() => import("./files/FilesPage"))],
  [INTERPRETERS_ADDRESS, lazy(() => import("./admin/InterpretersPage"))],
  [RUNNING_ADDRESS, lazy(() => import("./running/RunningPage"))],
  [SCHEDULES_ADDRESS, lazy(() => import("./schedule/SchedulesPage"))],
  [SCHEDULED_RUNS_ADDRESS, lazy(() => import("./schedule/RunPage"))],
  [CALLS_ADDRESS, lazy(() => import("./history/CallPage"))],
  [USERS_ADDRESS, lazy(() => import("./admin/UsersPage"))],
  [WORKERS_ADDRESS, lazy(() => import("./jobs/WorkerPage"))],
]);

export function App() {
  const user = useLogin((state) => state.login?.user);
  const address = useAddress();
  return (
    <>
      <ErrorBoundary FallbackComponent={PageFailure} resetKeys={[user, address]}>
        {user === undefined ? <SignInPage /> : <Page key={user} />}
      </ErrorBoundary>
      {user !== undefined && <Overlay />}
      <UploadProgress />
      <Toasts />
      <Announcer />
    </>
  );
}

function Page() {
  const address = useAddress();
  useEffect(listenForShortcuts, []);
  const family = [WORKERS_ADDRESS, SCHEDULED_RUNS_ADDRESS, CALLS_ADDRESS].find((each) =>
    address.startsWith(each),
  );
  const FixedPage = PAGES.get(family ?? address);
  if (FixedPage) {
    return (
      <Suspense key={address} fallback={<TopBar />}>
        <FixedPage />
      </Suspense>
    );
  }
  const noteId = noteAt(address);
  return noteId === null ? <HomePage /> : <NotePage key={noteId} noteId={noteId} />;
}

/** It uses no part of a page, since any of those may be what failed. */
function PageFailure({ error }: FallbackProps) {
  return (
    <main>
      <Notice icon={TriangleAlert} title="This page could not be shown">
        <p>{messageOf(error)}</p>
        <button type="button" className="button primary" onClick={() => location.reload()}>
          Reload
        </button>
        <a className="button" href={HOME_ADDRESS}>
          All notes
        </a>
      </Notice>
    </main>
  );
}
