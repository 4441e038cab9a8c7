import type { Property } from "../generated/messages";

/** The property of a Spark setting that turns on table formats. */
const PROPERTY = "aloft.spark.lakehouse";

/** The labels of the choices, by the value that each gives the property. */
export const LAKEHOUSE_NAMES = {
  none: "None",
  delta: "Delta Lake",
  iceberg: "Iceberg",
  "delta,iceberg": "Both",
} as const;

export type Lakehouse = keyof typeof LAKEHOUSE_NAMES;

/** The property may also have been typed, with its formats in any order and case. */
export function lakehouseOf(properties: readonly Property[]): Lakehouse {
  const value = properties.find(({ name }) => name === PROPERTY)?.value ?? "";
  const formats = value.toLowerCase().split(/[,\s]+/);
  if (formats.includes("delta")) return formats.includes("iceberg") ? "delta,iceberg" : "delta";
  return formats.includes("iceberg") ? "iceberg" : "none";
}

/** The property keeps its place among the others, and "none" removes it. */
export function withLakehouse(properties: readonly Property[], choice: Lakehouse): Property[] {
  const chosen: Property[] =
    choice === "none" ? [] : [{ name: PROPERTY, value: choice, type: "STRING" }];
  return properties.some(({ name }) => name === PROPERTY)
    ? properties.flatMap((property) => (property.name === PROPERTY ? chosen : [property]))
    : [...properties, ...chosen];
}
