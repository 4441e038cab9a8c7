import { expect, test } from "vitest";
import { allows, grantsOf, rightsOf } from "./rights";

test("a name that is listed twice keeps its highest right", () => {
  const listed = { owners: ["lead"], writers: [], runners: ["*"], readers: ["lead", "*", "guest"] };
  expect(rightsOf(grantsOf(listed))).toEqual({ ...listed, readers: ["guest"] });
});

test("a level allows what is below it, and an unknown one nothing", () => {
  expect([allows("RUN", "READ"), allows("RUN", "RUN")]).toEqual([true, true]);
  expect([allows("RUN", "WRITE"), allows("NONE", "READ"), allows(undefined, "READ")]).not.toContain(
    true,
  );
});
