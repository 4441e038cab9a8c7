import type { ComponentProps } from "react";
import { useServer } from "../server/connection";

/** An imported note may name a setting that this server lacks, and that is shown as it is. */
export function InterpreterSelect(select: ComponentProps<"select"> & { value?: string }) {
  const names = useServer((server) => server.settings).map((setting) => setting.name);
  const { value } = select;
  return (
    <select {...select}>
      {value !== undefined && !names.includes(value) && (
        <option value={value}>{value} (not on this server)</option>
      )}
      {names.map((name) => (
        <option key={name}>{name}</option>
      ))}
    </select>
  );
}
