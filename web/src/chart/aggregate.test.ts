import { expect, test } from "vitest";
import type { Aggregate, Table, View } from "../generated/messages";
import { tableOf } from "../testing/notes";
import { aggregate, countUnreadable, labelOf, pivot } from "./aggregate";
import { viewFor } from "./view";

test.each<[Aggregate, (string | null)[], string | null]>([
  ["SUM", ["0.1", "0.2"], "0.3"],
  ["SUM", ["9007199254740992", "1"], "9007199254740993"],
  ["SUM", ["1.0E10", "+5", null], "10000000005"],
  ["SUM", ["1.0E300", "1.0E300"], "2e+300"],
  ["SUM", ["1", "NaN"], "NaN"],
  ["SUM", ["1", "Infinity"], "Infinity"],
  ["SUM", ["Infinity", "-Infinity"], "NaN"],
  ["SUM", [null], null],
  ["COUNT", [null, "", "text"], "2"],
  ["COUNT", [null], "0"],
  ["AVG", ["1", null, "2"], "1.5"],
  ["AVG", ["1", "0", "0"], "0.333333333333333"],
  ["AVG", ["1E-30", "2E-30"], "0.0000000000000000000000000000015"],
  ["AVG", ["9007199254740993", "9007199254740994"], "9007199254740993.5"],
  ["AVG", [null], null],
  ["MIN", ["10", "9.50", "NaN", null], "9.50"],
  ["MAX", ["9007199254740992", "9007199254740993"], "9007199254740993"],
  ["MAX", ["Infinity", "NaN", "1"], "NaN"],
  ["MAX", ["text", null], null],
])("%s of %j is %s", (operation, cells, expected) => {
  expect(aggregate(operation, cells)).toBe(expected);
});

function pivoted(table: Table, change: Partial<View> = {}) {
  const { keys, series } = pivot(table, { ...viewFor(table.columns, null), ...change });
  return series.map(({ name, values }) => {
    const points = [...values].map(([index, value]) => `${labelOf(keys[index])}=${value}`);
    return `${name}: ${points.join(" ")}`;
  });
}

test("labels keep the query's order, and null is a key of its own", () => {
  const rows = ["z", null, "null", "", "z"].map((key) => [key, "1"]);
  expect(pivoted(tableOf({ key: "TEXT", n: "NUMBER" }, ...rows))).toEqual([
    'sum(n): z=2 null=1 "null"=1 ""=1',
  ]);
});

test("each group is a series, in which missing rows differ from a null", () => {
  const table = tableOf(
    { key: "NUMBER", n: "NUMBER", group: "NUMBER" },
    ["10", "1", "7"],
    ["9", null, "7"],
    ["10", "3", "6"],
  );
  const groups = [{ name: "group", index: 2 }];
  expect(pivoted(table, { groups })).toEqual(["6: 10=3", "7: 9=null 10=1"]);
});

test("text that is no number is skipped, and counted", () => {
  const table = tableOf({ n: "TEXT" }, ["2"], ["n/a"], [null], ["4"]);
  const values = [{ field: { name: "n", index: 0 }, aggregate: "AVG" } as const];
  expect(pivoted(table, { keys: [], values })).toEqual(["avg(n): =3"]);
  expect(countUnreadable(table, { ...viewFor(table.columns, null), values })).toBe(1);
});
