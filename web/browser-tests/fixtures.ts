import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect, type Page } from "@playwright/test";
import { Server } from "./server";

/** What Chromium itself logs when a server is away or refuses a token. */
const TURNED_AWAY = /^WebSocket connection to .* failed|net::ERR_(CONNECTION|EMPTY)|status of 401/;

interface Fixtures {
  server: Server;
  /** Signs a page in by the printed link, and fails the test for errors on its console. */
  signIn: (page: Page) => Promise<Page>;
  otherPage: Page;
}

export const test = base.extend<Fixtures>({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from it.
  server: async ({}, provide) => {
    const server = new Server(await mkdtemp(join(tmpdir(), "aloft-browser-")));
    await server.start();
    await provide(server);
    await server.stop();
    await rm(server.folder, { recursive: true });
  },
  signIn: async ({ server }, provide) => {
    const errors: string[] = [];
    await provide(async (page) => {
      page.on("pageerror", (error) => errors.push(String(error)));
      page.on("console", (message) => {
        const excused = server.wasStopped && TURNED_AWAY.test(message.text());
        if (message.type() === "error" && !excused) errors.push(message.text());
      });
      await page.goto(server.link);
      await expect(page.getByRole("link", { name: "Spark and SQL" })).toBeVisible();
      return page;
    });
    expect(errors).toEqual([]);
  },
  page: async ({ page, signIn }, provide) => provide(await signIn(page)),
  otherPage: async ({ browser, signIn }, provide) => {
    const context = await browser.newContext();
    await provide(await signIn(await context.newPage()));
    await context.close();
  },
});
