import type { NotePath } from "../generated/messages";

const TRASH = "/~Trash";

export function noteName(path: NotePath): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

export function foldersOf(path: NotePath): string[] {
  return path.split("/").slice(1, -1);
}

export function isInTrash(path: NotePath): boolean {
  return path.startsWith(`${TRASH}/`);
}

export function outOfTrash(path: NotePath): NotePath {
  return isInTrash(path) ? path.slice(TRASH.length) : path;
}
