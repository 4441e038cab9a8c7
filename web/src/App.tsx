import { HomePage } from "./home/HomePage";
import { SignInPage } from "./home/SignInPage";
import { NotePage } from "./note/NotePage";
import { useLogin } from "./server/login";
import { useRoutedNote } from "./ui/route";
import { Toasts } from "./ui/Toasts";

export function App() {
  return (
    <>
      <Page />
      <Toasts />
    </>
  );
}

function Page() {
  const signedIn = useLogin((login) => login.token !== null);
  const noteId = useRoutedNote();
  if (!signedIn) return <SignInPage />;
  return noteId === null ? <HomePage /> : <NotePage key={noteId} noteId={noteId} />;
}
