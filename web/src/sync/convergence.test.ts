import { expect, test } from "vitest";
import { Browser, Hub, settle } from "../testing/network";
import { noteOf } from "../testing/notes";
import { DEFAULT_DISPLAY } from "./changes";

const SEEDS = Array.from({ length: 300 }, (_, index) => index + 1);
const STEPS = 400;

/** Three browsers edit one note, while messages are delayed, sockets drop and the server restarts. */
function simulate(seed: number, destructive: boolean) {
  let state = seed;
  const below = (bound: number) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
  const hub = new Hub(noteOf({ a: "", b: "" }));
  const browsers = [new Browser(hub), new Browser(hub), new Browser(hub)];
  const lateRequests: (() => void)[] = [];
  // No character is typed twice, so one that is lost or doubled shows.
  const typed: string[] = [];

  for (let step = 0; step < STEPS; step++) {
    const browser = browsers[below(browsers.length)];
    const index = below(browser.ids.length + 1);
    const paragraphId = browser.ids[index];
    const dice = below(200);
    if (dice < 50) {
      browser.sendOne();
    } else if (dice < 140) {
      browser.receiveOne();
    } else if (dice < 144) {
      const dropped = browser.reconnect();
      lateRequests.push(() => browser.sendOne(dropped));
    } else if (dice < 148) {
      lateRequests.shift()?.();
    } else if (dice < 150) {
      hub.forgetHistory();
    } else if (dice < 152) {
      if (below(2)) for (const each of browsers) each.reconnect();
      hub.reload();
    } else if (dice < 155) {
      const blank = { text: "", display: DEFAULT_DISPLAY };
      browser.sync.edit({ kind: "InsertParagraph", paragraphId: `new${step}`, index, ...blank });
    } else if (paragraphId === undefined) {
      browser.receiveOne();
    } else if (dice < 158) {
      browser.sync.edit({ kind: "MoveParagraph", paragraphId, index: below(browser.ids.length) });
    } else if (dice < 160 && destructive) {
      browser.sync.edit({ kind: "RemoveParagraph", paragraphId });
    } else {
      const { length } = browser.texts[index];
      const from = below(length + 1);
      const to = destructive ? Math.min(length, from + below(3)) : from;
      const insert = String.fromCharCode(0x4e00 + step);
      typed.push(insert);
      browser.type(paragraphId, { from, to, insert });
    }
  }

  settle(...browsers);
  for (const browser of browsers) {
    expect(browser.state, `seed ${seed}`).toMatchObject({ note: hub.note, saved: true });
    expect(browser.texts, `seed ${seed}`).toEqual(hub.texts);
  }
  return { typed, kept: [...hub.texts.join("")].sort() };
}

test("every browser ends with the server's note", { timeout: 0 }, () => {
  for (const seed of SEEDS) simulate(seed, true);
});

test("where nobody deletes, each typed character is kept exactly once", { timeout: 0 }, () => {
  for (const seed of SEEDS) {
    const { typed, kept } = simulate(seed, false);
    expect(kept, `seed ${seed}`).toEqual(typed);
  }
});
