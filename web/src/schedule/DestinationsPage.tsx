import { Pencil, Send, Trash2 } from "lucide-react";
import { useState } from "react";
import { AdminPage, Listing, Section } from "../admin/AdminPage";
import type { DestinationInfo } from "../generated/messages";
import { useFetched } from "../history/revisions";
import { accepted, type Call } from "../server/api";
import { call } from "../server/login";
import { useConnection } from "../server/useConnection";
import { Dialog } from "../ui/Dialog";
import { Field } from "../ui/Field";
import { IconButton } from "../ui/IconButton";
import { showError, toast } from "../ui/Toasts";
import { DESTINATIONS_PATH } from "./calls";

type Question =
  | { readonly kind: "edit"; readonly destination?: DestinationInfo }
  | { readonly kind: "remove"; readonly destination: DestinationInfo };

function send(name: string, rest: string, how: Call) {
  return accepted(call(`${DESTINATIONS_PATH}/${encodeURIComponent(name)}${rest}`, how));
}

/** Where admins define the webhooks and mail addresses that schedules can choose. */
export default function DestinationsPage() {
  const { offline } = useConnection();
  const [question, ask] = useState<Question | null>(null);
  const all = useFetched<readonly DestinationInfo[]>(DESTINATIONS_PATH, question).value;
  const onClose = () => ask(null);
  return (
    <AdminPage title="Alerts" offline={offline}>
      <Section
        title="Destinations"
        add={{ label: "Add destination", onClick: () => ask({ kind: "edit" }) }}
      >
        {all?.length === 0 && (
          <p className="muted">
            Add a webhook or a mail address. Each schedule can then choose it for its alerts.
          </p>
        )}
        {!!all?.length && (
          <Listing headings={["Name", "Sends to", "Delivery"]}>
            {all.map((destination) => (
              <Row key={destination.name} {...{ destination, ask }} />
            ))}
          </Listing>
        )}
      </Section>
      {question?.kind === "edit" && (
        <DestinationDialog saved={question.destination} all={all ?? []} onClose={onClose} />
      )}
      {question?.kind === "remove" && (
        <Dialog
          title={`Remove ${question.destination.name}?`}
          action="Remove"
          danger
          onSubmit={() => send(question.destination.name, "", { method: "DELETE" })}
          onClose={onClose}
        >
          <p>No schedule will send to it any more, and what is waiting for it is dropped.</p>
        </Dialog>
      )}
    </AdminPage>
  );
}

function Row({
  destination,
  ask,
}: {
  destination: DestinationInfo;
  ask: (question: Question) => void;
}) {
  const { name, kind, everySchedule, address, user, waiting, problem } = destination;
  const test = () =>
    send(name, "/test", { method: "POST" }).then(
      () => toast({ text: `${name} accepted the test.` }),
      showError,
    );
  return (
    <tr>
      <th scope="row">{name}</th>
      <td className="wraps">
        {kind === "MAIL" ? address : "A webhook"}
        <span className="muted">
          {user && ` · belongs to ${user}`}
          {everySchedule && " · hears of every schedule"}
        </span>
      </td>
      <td className={problem ? "wraps danger" : "wraps muted"}>
        {waiting > 0 ? `${waiting} waiting.` : "Nothing is waiting."} {problem}
      </td>
      <td>
        <IconButton icon={Send} label={`Send a test to ${name}`} onClick={test} />
        <IconButton
          icon={Pencil}
          label={`Edit ${name}`}
          disabled={everySchedule}
          onClick={() => ask({ kind: "edit", destination })}
        />
        <IconButton
          icon={Trash2}
          label={`Remove ${name}`}
          disabled={everySchedule}
          onClick={() => ask({ kind: "remove", destination })}
        />
      </td>
    </tr>
  );
}

interface DialogProps {
  readonly saved?: DestinationInfo;
  readonly all: readonly DestinationInfo[];
  readonly onClose: () => void;
}

function DestinationDialog({ saved, all, onClose }: DialogProps) {
  const [isMail, setMail] = useState(saved?.kind === "MAIL");

  async function save(field: (name: string) => string) {
    const name = saved?.name ?? field("name").trim();
    if (!saved && all.some((each) => each.name === name)) {
      throw new Error(`There is already a destination named “${name}”.`);
    }
    const body = isMail
      ? { address: field("address"), user: field("user") }
      : { url: field("url") };
    await send(name, "", { method: "PUT", body });
  }

  return (
    <Dialog
      title={saved ? `Edit ${saved.name}` : "Add a destination"}
      action="Save"
      onSubmit={save}
      onClose={onClose}
    >
      {!saved && <Field label="Name" hint="Every user can see it." name="name" required />}
      <label>
        Kind
        <select
          value={isMail ? "MAIL" : "WEBHOOK"}
          onChange={({ target }) => setMail(target.value === "MAIL")}
        >
          <option value="WEBHOOK">Webhook</option>
          <option value="MAIL">Mail</option>
        </select>
      </label>
      {isMail ? (
        <>
          <Field
            label="Address"
            name="address"
            type="email"
            required
            defaultValue={saved?.address}
          />
          <Field
            label="User"
            hint="Whose address it is, if anyone's. It then hears only of notes that they may read, and can get reports."
            name="user"
            defaultValue={saved?.user}
          />
        </>
      ) : (
        <Field
          label="URL"
          hint="Such as Slack's incoming webhook. It is a secret, and is never shown again."
          name="url"
          type="url"
          required
        />
      )}
    </Dialog>
  );
}
