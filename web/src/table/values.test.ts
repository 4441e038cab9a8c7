import { expect, test } from "vitest";
import type { Kind } from "../generated/messages";
import { sortedBy } from "./values";

test.each<[Kind, string[]]>([
  ["NUMBER", ["-Infinity", "-10", "-9", "1.0E-3", "9", "10", "Infinity", "NaN"]],
  ["NUMBER", ["9223372036854775806", "9223372036854775807"]],
  ["NUMBER", ["0.10000000000000000001", "0.10000000000000000002"]],
  ["TIMESTAMP", ["2024-10-27 02:30:00+02:00", "2024-10-27 02:15:00+01:00"]],
  ["TIMESTAMP", ["2024-01-31 09:30:00", "2024-01-31 09:30:00.000001", "2024-01-31 09:30:00.25"]],
  ["TEXT", ["", "10", "9", "null"]],
])("%s cells sort as %j, with null last either way", (kind, ascending) => {
  const descending = ascending.toReversed();
  expect(sortedBy([null, ...descending], (cell) => cell, kind)).toEqual([...ascending, null]);
  expect(sortedBy([null, ...ascending], (cell) => cell, kind, -1)).toEqual([...descending, null]);
});
