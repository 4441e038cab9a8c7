import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

const COMMAND = join(import.meta.dirname, "../../bin/aloft");

/** The real server. After a restart it has the same port and data, so open pages find it again. */
export class Server {
  link = "";
  /** Whether it has been stopped, after which browsers report refused requests as errors. */
  wasStopped = false;
  private child: ChildProcess | undefined;

  constructor(readonly folder: string) {}

  get address(): string {
    return new URL("/", this.link).href;
  }

  /** The token has characters that each of its encodings must escape. */
  async start(token = "s3cret+/=&?~~~"): Promise<void> {
    const port = this.link ? new URL(this.link).port : "0";
    const child = spawn(COMMAND, ["serve", "--port", port, "--data", join(this.folder, "data")], {
      env: { ...process.env, ALOFT_TOKEN: token },
      stdio: ["ignore", "pipe", "inherit"],
    });
    this.child = child;
    for await (const line of createInterface(child.stdout)) {
      const [link] = /http:\S+#token=\S+/.exec(line) ?? [];
      if (link) {
        this.link = link;
        child.stdout.resume();
        return;
      }
    }
    throw new Error("The server ended without printing its link.");
  }

  /** Leaves its sockets open, but unread and unanswered. */
  freeze(): void {
    this.child?.kill("SIGSTOP");
  }

  thaw(): void {
    this.child?.kill("SIGCONT");
  }

  async stop(signal: NodeJS.Signals = "SIGTERM"): Promise<void> {
    this.wasStopped = true;
    if (!this.child?.kill(signal)) return;
    this.thaw();
    await once(this.child, "exit");
  }
}
