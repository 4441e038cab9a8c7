import { create } from "zustand";
import type { Command, Done, Group, Message, Refused, Request } from "../generated/messages";
import { newRequestId } from "./ids";
import { signOutIfRejected, socketProtocols, useLogin } from "./login";

const FIRST_RETRY_MILLISECONDS = 200;
const LONGEST_RETRY_MILLISECONDS = 4000;

export type Link = "connecting" | "online" | "offline";

interface ServerFacts {
  readonly version: string;
  readonly groups: readonly Group[];
  /** The server's time less this browser's, in milliseconds. */
  readonly clockOffset: number;
}

export const useServer = create<ServerFacts>(() => ({ version: "", groups: [], clockOffset: 0 }));

export interface Listener {
  /** Each new socket starts with a `Welcome`. */
  receive(message: Message): void;
  disconnected(): void;
}

/** A socket to the server, which is opened again whenever it drops. */
export class Connection {
  private socket: WebSocket | undefined;
  private retryTimer: number | undefined;
  private failures = 0;
  private readonly awaited = new Map<string, (answer: Done | Refused | null) => void>();
  private readonly stopWatchingLogin = useLogin.subscribe(() => this.open());

  constructor(private readonly listener: Listener) {
    this.open();
  }

  private open(): void {
    const { token } = useLogin.getState();
    if (this.socket || token === null) return;
    clearTimeout(this.retryTimer);
    const address = new URL("api/v1/socket", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    this.socket = new WebSocket(address, socketProtocols(token));
    this.socket.onmessage = (event) => this.receive(JSON.parse(event.data));
    this.socket.onclose = () => this.dropped(token);
  }

  private receive(message: Message): void {
    if (message.kind === "Welcome") {
      this.failures = 0;
      const { version, groups, now } = message;
      useServer.setState({ version, groups, clockOffset: now - Date.now() });
    } else if (message.kind === "Done" || message.kind === "Refused") {
      this.awaited.get(message.requestId)?.(message);
      this.awaited.delete(message.requestId);
    }
    this.listener.receive(message);
  }

  private dropped(token: string): void {
    this.socket = undefined;
    for (const settle of this.awaited.values()) settle(null);
    this.awaited.clear();
    this.listener.disconnected();
    // A socket does not tell why it was refused.
    void signOutIfRejected(token);
    const delay = FIRST_RETRY_MILLISECONDS * 2 ** this.failures++;
    this.retryTimer = setTimeout(() => this.open(), Math.min(delay, LONGEST_RETRY_MILLISECONDS));
  }

  /** For a caller that follows the answers itself, and sends only while connected. */
  send(request: Request): void {
    this.socket?.send(JSON.stringify(request));
  }

  request(command: Command): Promise<Done> {
    return new Promise((resolve, reject) => {
      if (this.socket?.readyState !== WebSocket.OPEN) {
        throw new Error("The server cannot be reached. Try again once it is back.");
      }
      const id = newRequestId();
      this.awaited.set(id, (answer) =>
        answer?.kind === "Done"
          ? resolve(answer)
          : reject(new Error(answer?.message ?? "The connection dropped before an answer came.")),
      );
      this.send({ id, command });
    });
  }

  close(): void {
    this.stopWatchingLogin();
    clearTimeout(this.retryTimer);
    if (this.socket) {
      this.socket.onclose = null;
      this.socket.close();
    }
  }
}
