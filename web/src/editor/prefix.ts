const PREFIX = /^\s*%([\w-]+(?:\.\w+)*)/;

/** The name after a paragraph's `%`, or empty. */
export function prefixOf(text: string): string {
  return PREFIX.exec(text)?.[1] ?? "";
}

export function hasCode(text: string): boolean {
  return /\S/.test(text.replace(PREFIX, ""));
}

/** What a paragraph that is added below this text starts with. Code follows a conf paragraph. */
export function inheritedPrefix(text: string): string {
  const prefix = prefixOf(text);
  return prefix && !/(^|\.)conf$/.test(prefix) ? `%${prefix}\n` : "";
}
