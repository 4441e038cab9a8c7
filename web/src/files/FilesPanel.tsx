import { paragraphsOf } from "../note/actions";
import { useMay, useSession } from "../note/session";
import { uncoverNote } from "../panel/SidePanel";
import { showError } from "../ui/Toasts";
import type { FileInfo } from "./api";
import { insertReader } from "./dropping";
import { FileBrowser } from "./FileBrowser";

export default function FilesPanel() {
  const session = useSession();
  const read = ({ path }: FileInfo) =>
    insertReader(session, path, paragraphsOf(session).length).then(uncoverNote, showError);
  return <FileBrowser onRead={useMay("WRITE") ? read : undefined} />;
}
