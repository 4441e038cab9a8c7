import { expect, test } from "vitest";
import { blocksOf, spansOf } from "./ansi";

test.each([
  ["31", "var(--ansi-red)"],
  ["92", "var(--ansi-green)"],
  ["38;5;208", "rgb(255, 135, 0)"],
  ["38;5;244", "rgb(128, 128, 128)"],
  ["38;2;1;2;3", "rgb(1, 2, 3)"],
])("the code %s colours text %s until it is reset", (code, color) => {
  expect(spansOf(`\x1b[${code}m<b>\x1b[0m plain`)).toMatchObject([
    { text: "<b>", style: { color } },
    { text: " plain", style: undefined },
  ]);
});

test("a progress bar leaves only its last state", () => {
  expect(spansOf("start\r\n10%\r90%\r\nend")[0]?.text).toBe("start\n90%\nend");
});

test("blocks hold all of the text, and appending changes only the last", () => {
  const text = "a line of output\n".repeat(2000);
  const blocks = blocksOf(spansOf(text));
  expect(blocks.length).toBeGreaterThan(1);
  expect(blocks.flat().reduce((all, span) => all + span.text, "")).toBe(text);
  expect(blocksOf(spansOf(`${text}more`)).slice(0, -1)).toEqual(blocks.slice(0, -1));
});
