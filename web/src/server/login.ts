import { create } from "zustand";

// Not a cookie, which the browser would also send to every other port of this host.
const STORAGE_KEY = "aloft.token";

export const useLogin = create(() => ({ token: localStorage.getItem(STORAGE_KEY) }));

/** Throws if the server cannot be reached, which says nothing about the token. */
async function isRejected(token: string): Promise<boolean> {
  const response = await fetch("api/version", { headers: authorization(token) });
  return response.status === 401;
}

export function authorization(token = useLogin.getState().token): HeadersInit {
  // A header is bytes, given one to a character.
  return { Authorization: `Bearer ${utf8Bytes(token ?? "")}` };
}

/** A browser cannot add headers to a socket, so the token travels as a subprotocol. */
export function socketProtocols(token: string): string[] {
  const encoded = btoa(utf8Bytes(token)).replaceAll("+", "-").replaceAll("/", "_");
  return ["aloft", `token.${encoded.replaceAll("=", "")}`];
}

function utf8Bytes(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

/** A wrong token is never kept, so a stale link cannot displace one that works. */
export async function signIn(token: string): Promise<void> {
  if (await isRejected(token)) {
    throw new Error("The server does not accept this token.");
  }
  localStorage.setItem(STORAGE_KEY, token);
  useLogin.setState({ token });
}

export async function signOutIfRejected(token: string): Promise<void> {
  const rejected = await isRejected(token).catch(() => false);
  if (rejected && useLogin.getState().token === token) {
    useLogin.setState({ token: null });
  }
}

/** Takes the token of a login link out of the address bar and the history. */
export async function signInFromLink(): Promise<void> {
  const encoded = /^#token=(.*)/.exec(location.hash)?.[1];
  if (encoded !== undefined) {
    history.replaceState(null, "", "#/");
    await signIn(new URLSearchParams(`token=${encoded}`).get("token") ?? "");
  }
}

// Signing in again in one tab serves the others, which may hold unsaved typing.
addEventListener("storage", (event) => {
  if (event.key === STORAGE_KEY) useLogin.setState({ token: event.newValue });
});
