import { expect, test } from "vitest";
import type { Property } from "../generated/messages";
import { lakehouseOf, withLakehouse } from "./lakehouse";

const MASTER: Property = { name: "spark.master", value: "local", type: "STRING" };

function typed(value: string): Property {
  return { name: "aloft.spark.lakehouse", value, type: "STRING" };
}

test("a typed property shows as the choice that the server will take it for", () => {
  expect(lakehouseOf([MASTER])).toBe("none");
  expect(lakehouseOf([typed(" Iceberg ")])).toBe("iceberg");
  expect(lakehouseOf([typed("iceberg, DELTA")])).toBe("delta,iceberg");
});

test("a choice adds, changes or removes its property and leaves the others alone", () => {
  expect(withLakehouse([MASTER], "delta")).toEqual([MASTER, typed("delta")]);
  expect(withLakehouse([typed("delta"), MASTER], "iceberg")).toEqual([typed("iceberg"), MASTER]);
  expect(withLakehouse([typed("delta"), MASTER], "none")).toEqual([MASTER]);
});
