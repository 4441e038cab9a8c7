import { useState } from "react";
import type { Existing, Placement, Ssh } from "../generated/messages";
import { Field } from "../ui/Field";
import { Choice } from "./Choice";
import type { PartProps } from "./settings";

const NAMES = { Local: "This machine", Ssh: "SSH hosts", Existing: "Existing process" };

const BLANKS: Record<Placement["kind"], Placement> = {
  Local: { kind: "Local" },
  Ssh: { kind: "Ssh", hosts: [], sshConfig: "", java: "", installation: "", dataFolder: "" },
  Existing: { kind: "Existing", host: "", port: 0, secret: "" },
};

export function PlacementFields({ value, onChange }: PartProps<"placement">) {
  // A look at another kind loses nothing that was typed for this one.
  const [setAside, keep] = useState(BLANKS);
  function choose(kind: Placement["kind"]) {
    const all = { ...setAside, [value.kind]: value };
    keep(all);
    onChange(all[kind]);
  }
  return (
    <>
      <Choice label="Runs on" names={NAMES} value={value.kind} onChange={choose} />
      {value.kind === "Ssh" && <SshFields value={value} onChange={onChange} />}
      {value.kind === "Existing" && <ExistingFields value={value} onChange={onChange} />}
    </>
  );
}

interface Props<Kind> {
  readonly value: Kind;
  readonly onChange: (value: Kind) => void;
}

const SSH_PATHS = [
  ["sshConfig", "SSH config file", "~/.ssh/config"],
  ["java", "Java program there", "As on the server"],
  ["installation", "Aloft's dist folder there", "As on the server"],
  ["dataFolder", "Data folder there", "As on the server"],
] as const;

function SshFields({ value, onChange }: Props<Ssh>) {
  return (
    <>
      <Field
        label="Hosts"
        hint="A new worker goes to the host that has the fewest. Keys and known hosts must be in place."
        placeholder="etl@node1, etl@node2"
        required
        value={value.hosts.join(",")}
        onChange={({ target }) => onChange({ ...value, hosts: target.value.split(",") })}
      />
      <div className="columns">
        {SSH_PATHS.map(([key, label, placeholder]) => (
          <Field
            key={key}
            label={label}
            placeholder={placeholder}
            value={value[key]}
            onChange={({ target }) => onChange({ ...value, [key]: target.value })}
          />
        ))}
      </div>
    </>
  );
}

function ExistingFields({ value, onChange }: Props<Existing>) {
  return (
    <>
      <div className="columns">
        <Field
          label="Host"
          required
          value={value.host}
          onChange={({ target }) => onChange({ ...value, host: target.value.trim() })}
        />
        <Field
          label="Port"
          type="number"
          min={1}
          max={65535}
          required
          value={value.port || ""}
          onChange={({ target }) => onChange({ ...value, port: target.valueAsNumber })}
        />
      </div>
      <Field
        label="Secret"
        hint="“aloft worker” prints all three. Such a setting cannot be isolated, or have variables or dependencies."
        type="password"
        autoComplete="new-password"
        required
        value={value.secret}
        onChange={({ target }) => onChange({ ...value, secret: target.value.trim() })}
      />
    </>
  );
}
