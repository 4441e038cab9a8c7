import { existsSync } from "node:fs";
import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { sharedTest as test } from "./fixtures";
import type { Server } from "./server";
import { button, choose, code, paragraph } from "./steps";

const ROOT = join(import.meta.dirname, "../..");
const NOTEBOOK = join(ROOT, "server/src/test/resources/jupyter/every-kind.ipynb");

/** Notes saved by many versions of Zeppelin, which are not ours to ship. */
const PUBLIC_NOTES = join(ROOT, "../shared/notes");

/** An untrusted note loads nothing from outside, and its scripts then miss their libraries. */
const OUTSIDE_BLOCKED = /Content Security Policy|failed to load https:|\b(L|Morris) is not defined/;

// Recording a page of each public note would take longer than drawing them.
test.use({ trace: "off" });

async function put(server: Server, name: string, content: string | Buffer): Promise<void> {
  const file = join(server.folder, "data/notebook", name);
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content);
}

async function awaitListed(page: Page, name: string): Promise<void> {
  await page.getByRole("searchbox").fill(name);
  await expect(page.locator(".note-tree").getByRole("link", { name })).toBeVisible();
}

const NETWORK = {
  nodes: [{ id: 1, label: "User", data: { name: "Ada" } }, { id: 2 }],
  edges: [{ source: 1, target: 2, label: "KNOWS" }],
};

const OLD_NOTE = {
  name: "Team/Old report",
  config: { looknfeel: "report" },
  paragraphs: [
    {
      id: "first",
      text: "%neo4j match (n) return n",
      status: "FINISHED",
      config: { fontSize: 18 },
      result: { type: "NETWORK", msg: JSON.stringify(NETWORK) },
    },
    { id: "second", text: "%md Second", result: { type: "HTML", msg: "<p>Second</p>" } },
  ],
};

test("a bookmark leads to an old note, which shows what it showed", async ({
  page,
  visitor,
  server,
}) => {
  await put(server, "2OLD00001/note.json", JSON.stringify(OLD_NOTE));
  await awaitListed(page, "Old report");

  await visitor.goto(`${server.address}classic/#/notebook/2OLD00001/paragraph/second?asIframe`);
  await expect(button(visitor, "Sign in")).toBeVisible();
  await visitor.goto(server.link);
  await expect(visitor.locator(".paragraph")).toHaveText("Second");
  await expect(visitor.locator(".top-bar")).toBeHidden();

  await page.goto(`${server.address}#/notebook/2OLD00001`);
  await page.getByRole("link", { name: "Show the note" }).click();
  const first = paragraph(page, 0);
  await expect(code(first)).toHaveCSS("font-size", "26px");
  await expect(first).toContainText("No interpreter %neo4j here");
  await button(first, "Run").click();
  await expect(first.locator(".failure")).toContainText("Interpreter neo4j not found");
  await expect(first.getByRole("img", { name: "graph" }).locator("svg")).toBeVisible();
  await button(first, "Nodes").click();
  await expect(first.locator("td")).toHaveText(["1", "User", "Ada", "2", "", ""]);
});

test.describe(() => {
  test.use({ excused: /status of 40[09]/ });

  test("files are dropped in, a damaged one says why, and a notebook goes back", async ({
    page,
    server,
  }) => {
    await put(server, "Broken_2BROKEN01.zpln", '{"paragraphs": [\n{"text": "cut');
    const files = {
      "Cut.zpln": "{",
      "Sales.ipynb": await readFile(NOTEBOOK, "utf8"),
      "Costs.json": '{"paragraphs": []}',
    };
    const dataTransfer = await page.evaluateHandle((contents) => {
      const held = new DataTransfer();
      for (const [name, text] of Object.entries(contents)) held.items.add(new File([text], name));
      return held;
    }, files);
    await page.dispatchEvent("main", "dragover", { dataTransfer });
    await expect(page.locator(".drop-zone")).toBeVisible();
    await page.dispatchEvent("main", "drop", { dataTransfer });
    await page.getByLabel("JDBC").check();
    await button(page.getByRole("dialog"), "Import").click();
    await expect(page.locator(".toast")).toHaveText([/Cut.zpln: .*JSON/, "Imported 2 notes."]);
    await expect(page.getByRole("link", { name: "Costs" })).toBeVisible();

    await page.getByRole("link", { name: /Broken Damaged: .*JSON at line 2/ }).click();
    await expect(page.locator(".notice")).toContainText("Broken_2BROKEN01.zpln");
    await page.goBack();

    await page.getByRole("link", { name: "Sales", exact: true }).click();
    await expect(paragraph(page, 0).getByRole("img", { name: "dot" })).toBeVisible();
    await expect(paragraph(page, 4)).toContainText("ZeroDivisionError");
    const download = page.waitForEvent("download");
    await choose(page, "Note actions", "Export for Jupyter");
    expect((await download).suggestedFilename()).toBe("Sales.ipynb");
    const exported = JSON.parse(await readFile(await (await download).path(), "utf8"));
    expect(exported.cells).toEqual(JSON.parse(files["Sales.ipynb"]).cells);
  });
});

test.describe(() => {
  test.skip(!existsSync(PUBLIC_NOTES) && !process.env.CI, "the public notes are not here");

  test("every public note is drawn", async ({ browser, server }) => {
    // So tall that most of a note is near the screen.
    const page = await browser.newPage({ viewport: { width: 1280, height: 4000 } });
    const names = (await readdir(PUBLIC_NOTES)).filter((name) => /\.(json|zpln)$/.test(name));
    for (const [index, name] of names.entries()) {
      const content = await readFile(join(PUBLIC_NOTES, name));
      await put(server, `Zeppelin/${name}_PUBLIC${index}.zpln`, content);
    }
    await page.goto(server.link);
    await expect(
      page.getByRole("button", { name: `Zeppelin ${names.length} notes` }),
    ).toBeVisible();

    const errors: string[] = [];
    let current = "";
    const note = (error: string) =>
      OUTSIDE_BLOCKED.test(error) || errors.push(`${current}: ${error}`);
    page.on("pageerror", (error) => note(String(error)));
    page.on("console", (message) => message.type() === "error" && note(message.text()));
    for (const [index, name] of names.entries()) {
      current = name;
      await page.goto(`${server.address}#/notebook/PUBLIC${index}`);
      await expect(page).toHaveTitle(new RegExp(name));
      await expect(paragraph(page, 0)).toBeVisible();
      do await Promise.all(page.frames().map((frame) => frame.waitForLoadState()));
      while (await scrolledOn(page));
      await expect(page.locator('[aria-busy="true"], .waiting')).toHaveCount(0);
      await expect(page.getByText("This output could not be drawn")).toHaveCount(0);
    }
    await page.close();
    expect(errors).toEqual([]);
  });
});

/** Moves down by a screen once the page has been drawn, and says whether there was more. */
function scrolledOn(page: Page): Promise<boolean> {
  return page.evaluate(async () => {
    for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
    const before = scrollY;
    scrollBy(0, innerHeight);
    return scrollY > before;
  });
}
