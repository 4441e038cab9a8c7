import { accepted, bodyOf } from "./api";
import { call } from "./login";

function pathOf(user: string): string {
  return `v1/users/${encodeURIComponent(user)}`;
}

export function listUsers(): Promise<readonly string[]> {
  return bodyOf(call("v1/users"));
}

export function setPassword(user: string, password: string): Promise<unknown> {
  return accepted(call(pathOf(user), { method: "PUT", body: { password } }));
}

/** The server would take a name that exists for a change of that user's password. */
export async function addUser(user: string, password: string): Promise<unknown> {
  if ((await listUsers()).includes(user)) throw new Error(`There is already a user named ${user}.`);
  return setPassword(user, password);
}

export function removeUser(user: string): Promise<unknown> {
  return accepted(call(pathOf(user), { method: "DELETE" }));
}
