import type { Group } from "../generated/messages";

const PREFIX = /^\s*%([\w-]+(?:\.\w+)*)/;

/** The name after a paragraph's `%`, or empty. */
export function prefixOf(text: string): string {
  return PREFIX.exec(text)?.[1] ?? "";
}

export function hasCode(text: string): boolean {
  return /\S/.test(text.replace(PREFIX, ""));
}

/** What a paragraph that is added below this text starts with. */
export function inheritedPrefix(text: string): string {
  const prefix = prefixOf(text);
  return prefix && `%${prefix}\n`;
}

/** Notes from elsewhere name interpreters that this server lacks, and should still read well. */
const USUAL_LANGUAGES: readonly (readonly [RegExp, string])[] = [
  [/(sql|^hive|^jdbc)$/, "sql"],
  [/(python|pyspark|pyflink)$/, "python"],
  [/^(spark\d*|scalding|flink|dep)$/, "scala"],
  [/^sh$/, "shell"],
];

/** Finds the interpreter as the server does: in the default group, by full name, then by group. */
export function languageOf(prefix: string, defaultGroup: string, groups: readonly Group[]): string {
  const name = prefix || defaultGroup;
  const all = groups.flatMap((group) =>
    group.interpreters.map(({ name: member, language }) => ({
      group: group.name,
      fullName: `${group.name}.${member}`,
      language,
    })),
  );
  const found =
    all.find(({ fullName }) => fullName === `${defaultGroup}.${prefix}`) ??
    all.find(({ fullName }) => fullName === name) ??
    all.find(({ group }) => group === name);
  return found?.language ?? USUAL_LANGUAGES.find(([names]) => names.test(name))?.[1] ?? "text";
}
