import { Pencil, RotateCcw, Trash2 } from "lucide-react";
import { useState } from "react";
import type { DeleteSetting, RestartSetting, Setting } from "../generated/messages";
import type { Requester } from "../server/useConnection";
import { Dialog } from "../ui/Dialog";
import { IconButton } from "../ui/IconButton";
import { Listing } from "./AdminPage";
import { describePlacement, describeStop, MODE_NAMES } from "./settings";

interface Question {
  readonly command: RestartSetting | DeleteSetting;
  readonly verb: string;
  readonly outcome: string;
}

interface Props {
  readonly settings: readonly Setting[];
  readonly inUse: (name: string) => number;
  readonly request: Requester;
  readonly onEdit: (setting: Setting) => void;
}

function restarting({ name }: Setting): Question {
  const outcome = "The next run gets a new worker.";
  return { command: { kind: "RestartSetting", name }, verb: "Restart", outcome };
}

/** A group's own setting is always there. */
function deleting({ name, group }: Setting): Question {
  const command = { kind: "DeleteSetting", name } as const;
  return name === group
    ? { command, verb: "Reset", outcome: "It goes back to its defaults." }
    : { command, verb: "Delete", outcome: "Notes that use it will need another setting." };
}

export function SettingTable({ settings, inUse, request, onEdit }: Props) {
  const [question, ask] = useState<Question | null>(null);
  const asking = (asked: Question) => ({
    label: `${asked.verb} ${asked.command.name}`,
    onClick: () => ask(asked),
  });
  return (
    <>
      <Listing headings={["Name", "Group", "Per note", "Per user", "Runs on", "Workers in use"]}>
        {settings.map((setting) => (
          <tr key={setting.name}>
            <th scope="row">{setting.name}</th>
            <td>{setting.group}</td>
            <td>{MODE_NAMES[setting.sharing.perNote]}</td>
            <td>{MODE_NAMES[setting.sharing.perUser]}</td>
            <td className="wraps">{describePlacement(setting.placement)}</td>
            <td>{inUse(setting.name)}</td>
            <td>
              <IconButton
                icon={Pencil}
                label={`Edit ${setting.name}`}
                onClick={() => onEdit(setting)}
              />
              <IconButton icon={RotateCcw} {...asking(restarting(setting))} />
              <IconButton icon={Trash2} {...asking(deleting(setting))} />
            </td>
          </tr>
        ))}
      </Listing>
      {question && (
        <Dialog
          title={`${question.verb} ${question.command.name}?`}
          action={question.verb}
          danger
          onSubmit={() => request(question.command)}
          onClose={() => ask(null)}
        >
          <p>
            {describeStop(inUse(question.command.name))} {question.outcome}
          </p>
        </Dialog>
      )}
    </>
  );
}
