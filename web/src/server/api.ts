export const UNREACHABLE = "The server cannot be reached. Try again once it is back.";

const TOO_LARGE = 413;

export interface Call {
  readonly method?: "POST" | "PUT" | "PATCH" | "DELETE";
  readonly headers?: Record<string, string>;
  /** A file is sent as it is, and anything else as JSON. */
  readonly body?: object;
}

export function utf8Bytes(text: string): string {
  return String.fromCharCode(...new TextEncoder().encode(text));
}

/** A header is bytes, given one to a character. */
export function bearer(token: string): string {
  return `Bearer ${utf8Bytes(token)}`;
}

/** Throws only if the server cannot be reached. */
export function fetchWith(token: string, path: string, { method, body, headers }: Call = {}) {
  return fetch(`api/${path}`, {
    method,
    body: body instanceof Blob ? body : JSON.stringify(body),
    headers: { ...headers, Authorization: bearer(token) },
  }).catch(() => {
    throw new Error(UNREACHABLE);
  });
}

/** Throws the server's message, with its code as the cause. A reply that is not JSON is a proxy's. */
export async function accepted(reply: Promise<Response>): Promise<Response> {
  const response = await reply;
  if (response.ok) return response;
  const refusal = await response.json().catch(() => null);
  const remedy = response.status === TOO_LARGE ? "Have its limit on uploads raised." : UNREACHABLE;
  const message = refusal?.message ?? `A proxy answered with status ${response.status}. ${remedy}`;
  throw new Error(message, { cause: refusal?.code });
}

export async function bodyOf<Body>(reply: Promise<Response>): Promise<Body> {
  return (await (await accepted(reply)).json()).body;
}
