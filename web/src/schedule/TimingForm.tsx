import { useState } from "react";
import type { NoteId, Timing } from "../generated/messages";
import { useFetched } from "../history/revisions";
import { useServer } from "../server/connection";
import { isInTrash } from "../server/paths";
import { Field } from "../ui/Field";
import { Form } from "../ui/Form";
import { type Entry, mapOf } from "../ui/keyValueRows";
import { RowList, TextCell } from "../ui/RowList";
import { change, usePreview } from "./calls";
import { Firings } from "./Firings";
import { describeCron, paramText } from "./format";

const DAILY = "0 0 6 * * ?";

const PRESETS = new Map([
  ["0 0/5 * * * ?", "Every 5 minutes"],
  ["0 0/15 * * * ?", "Every 15 minutes"],
  ["0 0 * * * ?", "Every hour"],
  ["0 0 0/6 * * ?", "Every 6 hours"],
  [DAILY, "Every day"],
  ["0 0 6 ? * MON-FRI", "Every weekday"],
  ["0 0 6 ? * MON", "Every Monday"],
  ["0 0 6 1 * ?", "On the first of the month"],
  ["0 0 6 L * ?", "On the last of the month"],
]);

const NEW_TIMING: Timing = {
  cron: DAILY,
  zone: "",
  limitSeconds: 0,
  after: "",
  params: {},
  retries: 0,
  retryDelaySeconds: 10,
};

/** A value that has not been edited stays the number or the list that it was. */
function paramsOf(rows: readonly Entry[], saved: Timing["params"]): Timing["params"] {
  return Object.fromEntries(
    Object.entries(mapOf(rows)).map(([name, text]) => [
      name,
      paramText(saved[name]) === text ? saved[name] : text,
    ]),
  );
}

interface Props {
  readonly noteId: NoteId;
  readonly saved?: Timing;
  readonly onDone: () => void;
}

export function TimingForm({ noteId, saved, onDone }: Props) {
  const user = useServer((server) => server.user);
  const ownZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const [timing, setTiming] = useState(saved ?? { ...NEW_TIMING, zone: ownZone });
  const [rows, setRows] = useState<readonly Entry[]>(
    Object.entries(timing.params).map(([name, value]) => ({ name, value: paramText(value) })),
  );
  const onlyAfter = timing.cron === "" && timing.after !== "";
  const preview = usePreview(timing);
  const zones = new Set([timing.zone || ownZone, ownZone, "UTC"]);
  const others = Intl.supportedValuesOf("timeZone").filter((zone) => !zones.has(zone));

  async function save(field: (name: string) => string) {
    const limitSeconds = Math.round(60 * Number(field("minutes")));
    const body: Timing = {
      ...timing,
      limitSeconds,
      params: paramsOf(rows, timing.params),
      retries: Number(field("retries")),
      retryDelaySeconds: Number(field("delay")),
    };
    await change(noteId, "", { method: "PUT", body });
    onDone();
  }

  return (
    <Form action="Save and turn on" onSubmit={save} onCancel={onDone}>
      <label>
        Repeat
        <select
          value={PRESETS.has(timing.cron) || onlyAfter ? timing.cron : "custom"}
          onChange={({ target }) => setTiming({ ...timing, cron: target.value })}
        >
          {[...PRESETS].map(([cron, name]) => (
            <option key={cron} value={cron}>
              {name}
            </option>
          ))}
          <option value="" disabled={!timing.after}>
            Only after another note
          </option>
          <option value="custom" disabled>
            As the expression says
          </option>
        </select>
      </label>
      <Field
        label="Cron expression"
        hint="Second, minute, hour, day, month, weekday. Put ? for the day or the weekday."
        className="cron"
        required={!timing.after}
        value={timing.cron}
        onChange={({ target }) => setTiming({ ...timing, cron: target.value })}
      />
      <label>
        Time zone
        <select
          value={timing.zone}
          onChange={({ target }) => setTiming({ ...timing, zone: target.value })}
        >
          <option value="">The server's{preview?.serverZone && ` (${preview.serverZone})`}</option>
          {[...[...zones].sort(), ...others].map((zone) => (
            <option key={zone}>{zone}</option>
          ))}
        </select>
      </label>
      <div className="reading" aria-live="polite">
        {!preview?.problem && (
          <strong>{onlyAfter ? "Only after another note" : describeCron(timing.cron)}</strong>
        )}
        <Firings preview={preview} zone={timing.zone} />
      </div>
      <AfterField
        noteId={noteId}
        value={timing.after}
        onChange={(after) => setTiming({ ...timing, after })}
      />
      <fieldset className="field">
        <legend className="field-name">Parameters</legend>
        <RowList noun="parameter" rows={rows} blank={{ name: "", value: "" }} onChange={setRows}>
          {(row, edit) => (
            <>
              <TextCell
                label="Parameter name"
                placeholder="Form"
                value={row.name}
                onChange={(name) => edit({ name })}
              />
              <TextCell
                label="Parameter value"
                placeholder="Value"
                value={row.value}
                onChange={(value) => edit({ value })}
              />
            </>
          )}
        </RowList>
        <small className="muted">
          They fill the note's forms. A value may hold <code>{"{{scheduledTime}}"}</code>,{" "}
          <code>{"{{scheduledDate}}"}</code> or <code>{"{{scheduledDate - 1}}"}</code>.
        </small>
      </fieldset>
      <div className="pair">
        <Field
          label="Retries"
          name="retries"
          type="number"
          min={0}
          max={20}
          defaultValue={timing.retries}
        />
        <Field
          label="Delay in seconds"
          name="delay"
          type="number"
          min={0}
          max={86_400}
          defaultValue={timing.retryDelaySeconds}
        />
      </div>
      <Field
        label="Time limit in minutes"
        name="minutes"
        type="number"
        min={0}
        max={1_000_000}
        step="any"
        placeholder="None"
        defaultValue={timing.limitSeconds ? timing.limitSeconds / 60 : ""}
      />
      <small className="muted">
        It will run as <strong>{user}</strong>, in fresh workers, and pause if someone else changes
        the code.
      </small>
    </Form>
  );
}

interface AfterProps {
  readonly noteId: NoteId;
  readonly value: string;
  readonly onChange: (noteId: string) => void;
}

function AfterField({ noteId, value, onChange }: AfterProps) {
  const notes = useFetched<readonly { id: NoteId; path: string }[]>("notebook").value ?? [];
  const others = notes.filter(({ id, path }) => id !== noteId && !isInTrash(path));
  return (
    <label>
      Run after this note succeeds
      <select value={value} onChange={({ target }) => onChange(target.value)}>
        <option value="">None</option>
        {value && !others.some(({ id }) => id === value) && <option>{value}</option>}
        {others.map(({ id, path }) => (
          <option key={id} value={id}>
            {path.slice(1)}
          </option>
        ))}
      </select>
    </label>
  );
}
