import { expect, test } from "vitest";
import { listAfter, matching, mayMoveTo, type TreeRow, treeRows } from "./tree";

const summary = (path: string, id = path) => ({
  id,
  path,
  format: "ZPLN" as const,
  modifiedAt: 0,
  damage: "",
});

const PATHS = ["/Alone", "/Weeks/Week 10", "/Weeks/Week 9", "/Weeks/Old/Week 1"];
const NOTES = listAfter([], {
  kind: "NoteList",
  notes: PATHS.map((path) => summary(path)),
  owned: [],
});

function outline(notes = NOTES, closed: string[] = []): string[] {
  return treeRows(notes, new Set(closed)).map(({ depth, name }) => "-".repeat(depth) + name);
}

test("folders come first, and numbers in names sort as numbers", () => {
  expect(outline()).toEqual(["Weeks", "-Old", "--Week 1", "-Week 9", "-Week 10", "Alone"]);
});

test("a closed folder hides all that is under it", () => {
  expect(outline(NOTES, ["/Weeks"])).toEqual(["Weeks", "Alone"]);
});

test("a change moves, adds and removes notes, and a whole list replaces them", () => {
  const notes = [summary("/Weeks/Week 2", "/Alone"), summary("/New")];
  const removed = ["/Weeks/Old/Week 1"];
  const changed = listAfter(NOTES, { kind: "NoteListChanged", notes, owned: ["/New"], removed });
  expect(outline(changed)).toEqual(["Weeks", "-Week 2", "-Week 9", "-Week 10", "New"]);
  expect(changed.filter(({ owned }) => owned).map(({ name }) => name)).toEqual(["New"]);
  expect(listAfter(changed, { kind: "NoteList", notes, owned: [] })).toHaveLength(2);
});

test("a folder goes anywhere but where it is and into itself", () => {
  const weeks = treeRows(NOTES, new Set())[0] as TreeRow;
  const targets = ["", "/Weeks", "/Weeks/Old", "/Weeks 2"];
  expect(targets.filter((folder) => mayMoveTo(weeks, folder))).toEqual(["/Weeks 2"]);
});

test.each(["creme", "CRÈME", "cre\u0300me strasse"])("the filter %s ignores accents", (filter) => {
  const notes = [summary("/Straße/Crème"), summary("/Cream")];
  const found = matching(listAfter([], { kind: "NoteList", notes, owned: [] }), filter);
  expect(found.map(({ name }) => name)).toEqual(["Crème"]);
});
