import { Unplug } from "lucide-react";
import { prefixOf } from "../editor/prefix";
import { targetOf } from "../editor/target";
import type { Paragraph } from "../generated/messages";
import { useServer } from "../server/connection";
import { useInterpreters } from "./session";

/** Says so before anyone tries to run a paragraph whose interpreter this server lacks. */
export function MissingInterpreter({ paragraph }: { paragraph: Paragraph }) {
  const interpreters = useInterpreters();
  const settings = useServer((server) => server.settings);
  const prefix = prefixOf(paragraph.text);
  // The server itself carries out a %run.
  const needsNone = paragraph.text === "" || prefix === "run";
  if (settings.length === 0 || needsNone || targetOf(prefix, interpreters, settings)) {
    return null;
  }
  const words = `No interpreter %${prefix || interpreters.defaultSetting} here`;
  return (
    <small
      className="missing-interpreter warning"
      title={`${words}, so it keeps its output. Change its prefix, or map that to a setting.`}
    >
      <Unplug />
      <span>{words}</span>
    </small>
  );
}
