import { Choice } from "./Choice";
import { LAKEHOUSE_NAMES, type Lakehouse, lakehouseOf, withLakehouse } from "./lakehouse";
import type { PartProps } from "./settings";

const USAGE: Record<Lakehouse, string> = {
  none: "Tables use Spark's own formats, such as Parquet, ORC and Avro.",
  delta: "Make a table with CREATE TABLE name USING delta.",
  iceberg: "Make a table with CREATE TABLE iceberg.default.name.",
  "delta,iceberg":
    "Make a table with CREATE TABLE name USING delta, or with CREATE TABLE iceberg.default.name.",
};

/** Edits the one property that turns on Delta Lake and Iceberg. */
export function LakehouseField({ value, onChange }: PartProps<"properties">) {
  const chosen = lakehouseOf(value);
  return (
    <>
      <Choice
        label="Table formats"
        names={LAKEHOUSE_NAMES}
        value={chosen}
        onChange={(choice) => onChange(withLakehouse(value, choice))}
      />
      <small className="muted">{USAGE[chosen]}</small>
    </>
  );
}
