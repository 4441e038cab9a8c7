import { Pencil } from "lucide-react";
import { useState } from "react";
import type { DestinationInfo, ScheduleInfo } from "../generated/messages";
import { useFetched } from "../history/revisions";
import { useServer } from "../server/connection";
import { Form } from "../ui/Form";
import { IconButton } from "../ui/IconButton";
import { ALERTS_ADDRESS } from "../ui/route";
import { change, DESTINATIONS_PATH } from "./calls";

/** Who hears of a schedule's failures, and who gets its report. */
export function AlertsSection({ schedule }: { schedule: ScheduleInfo }) {
  const [editing, setEditing] = useState(false);
  const all = useFetched<readonly DestinationInfo[]>(DESTINATIONS_PATH, editing).value ?? [];
  const { alertsTo, reportTo } = schedule.alerts;
  const serverWide = all.some(({ everySchedule }) => everySchedule) ? ["The server's webhook"] : [];
  return (
    <section aria-label="Alerts">
      <header>
        <h3>Alerts</h3>
        {schedule.mayChange && !editing && (
          <IconButton icon={Pencil} label="Edit the alerts" onClick={() => setEditing(true)} />
        )}
      </header>
      {editing ? (
        <AlertsForm
          schedule={schedule}
          destinations={all.filter(({ everySchedule }) => !everySchedule)}
          onDone={() => setEditing(false)}
        />
      ) : (
        <dl>
          <dt>Alerts to</dt>
          <dd>{[...serverWide, ...alertsTo].join(", ") || "Nobody"}</dd>
          <dt>Report to</dt>
          <dd>{reportTo.join(", ") || "Nobody"}</dd>
        </dl>
      )}
    </section>
  );
}

interface FormProps {
  readonly schedule: ScheduleInfo;
  readonly destinations: readonly DestinationInfo[];
  readonly onDone: () => void;
}

function AlertsForm({ schedule, destinations, onDone }: FormProps) {
  const admin = useServer((server) => server.admin);
  const [body, setBody] = useState(schedule.alerts);
  const save = () => change(schedule.noteId, "/alerts", { method: "PUT", body }).then(onDone);
  return (
    <Form action="Save" onSubmit={save} onCancel={onDone}>
      <Choices
        legend="Alert on a failure, time-out, recovery or pause"
        none="No destination is defined yet."
        destinations={destinations}
        chosen={body.alertsTo}
        onChange={(alertsTo) => setBody({ ...body, alertsTo })}
      />
      <Choices
        legend="Mail the report of each run that finishes"
        none="No user's mail address is defined yet."
        destinations={destinations.filter(({ takesReports }) => takesReports)}
        chosen={body.reportTo}
        onChange={(reportTo) => setBody({ ...body, reportTo })}
      />
      {admin ? (
        <a href={ALERTS_ADDRESS}>Define destinations</a>
      ) : (
        <small className="muted">An admin can add destinations.</small>
      )}
    </Form>
  );
}

interface ChoicesProps {
  readonly legend: string;
  readonly none: string;
  readonly destinations: readonly DestinationInfo[];
  readonly chosen: readonly string[];
  readonly onChange: (chosen: readonly string[]) => void;
}

function Choices({ legend, none, destinations, chosen, onChange }: ChoicesProps) {
  // One that was chosen stays in the list even if it no longer fits, so that it can be removed.
  const names = [...new Set([...destinations.map(({ name }) => name), ...chosen])];
  return (
    <fieldset className="field">
      <legend className="field-name">{legend}</legend>
      {names.length === 0 && <p className="muted">{none}</p>}
      {names.map((name) => (
        <label key={name} className="check">
          <input
            type="checkbox"
            checked={chosen.includes(name)}
            onChange={({ target }) =>
              onChange(target.checked ? [...chosen, name] : chosen.filter((each) => each !== name))
            }
          />
          {name}
        </label>
      ))}
    </fieldset>
  );
}
