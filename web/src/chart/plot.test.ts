import { expect, test } from "vitest";
import type { Table, View } from "../generated/messages";
import { tableOf } from "../testing/notes";
import { pivotPlot } from "./pivotPlot";
import { scatterPlot } from "./scatterPlot";
import { coloursOf } from "./style";
import { viewFor } from "./view";

function plot(table: Table, change: Partial<View>) {
  const view = { ...viewFor(table.columns, null), ...change };
  return (view.mode === "SCATTER" ? scatterPlot : pivotPlot)(table, view, coloursOf("light"));
}

const AWKWARD = tableOf({ x: "NUMBER", y: "NUMBER" }, ["1", "-2"], ["2", "NaN"], [null, "3"]);

test.each([
  ["BAR", ["1 value of NaN"]],
  ["LINE", ["1 key with no place", "1 value of NaN"]],
  ["PIE", ["2 slices below zero"]],
  ["SCATTER", ["2 rows with no place"]],
] as const)("a %s chart says what it leaves out", (mode, expected) => {
  const omissions = expected.map((part) => expect.stringContaining(part));
  expect(plot(AWKWARD, { mode })).toMatchObject({ omissions });
});

test("a time axis reads in the table's offset, and keeps its order when the clocks go back", () => {
  const table = tableOf(
    { at: "TIMESTAMP", n: "NUMBER" },
    ["2024-10-27 02:15:00+01:00", "2"],
    ["2024-10-27 02:30:00+02:00", "1"],
  );
  const data = [
    [Date.UTC(2024, 9, 27, 2, 30), 1],
    [Date.UTC(2024, 9, 27, 3, 15), 2],
  ];
  expect(plot(table, { mode: "LINE" })).toMatchObject({
    option: { xAxis: { type: "time" }, series: [{ data }] },
  });
});

test("too many groups get an explanation in place of a drawing", () => {
  const rows = Array.from({ length: 101 }, (_, index) => ["key", String(index)]);
  const table = tableOf({ key: "TEXT", n: "NUMBER" }, ...rows);
  expect(plot(table, { mode: "BAR", groups: [{ name: "n", index: 1 }] })).toMatchObject({
    title: "101 groups are too many to draw",
  });
});
