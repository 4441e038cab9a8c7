import { expect, test } from "vitest";
import { inheritedPrefix, languageOf, prefixOf } from "./prefix";

const GROUPS = [
  {
    name: "spark",
    interpreters: [
      { name: "spark", language: "scala" },
      { name: "sql", language: "sql" },
    ],
  },
  { name: "md", interpreters: [{ name: "md", language: "markdown" }] },
];

test.each([
  ["val n = 5 %sql", "scala", ""],
  ["\n %sql(limit=5) select 1", "sql", "%sql\n"],
  ["%spark.sql\nselect 1", "sql", "%spark.sql\n"],
  ["%md # Title", "markdown", "%md\n"],
  ["%spark2.pyspark", "python", "%spark2.pyspark\n"],
  ["%unknown", "text", "%unknown\n"],
])("%j is %s, and hands %j down", (text, language, inherited) => {
  expect(languageOf(prefixOf(text), "spark", GROUPS)).toBe(language);
  expect(inheritedPrefix(text)).toBe(inherited);
});
