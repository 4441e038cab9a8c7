import { readFile } from "node:fs/promises";
import { expect, type Locator } from "@playwright/test";
import { test } from "./fixtures";
import { button, choose, code, confirm, createNote, expectRows, paragraph, run } from "./steps";

const SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="30" height="20"><script>throw "ran"</script></svg>`;

async function drop(target: Locator, name: string, content: string): Promise<void> {
  const dataTransfer = await target.page().evaluateHandle(
    ([name = "", content = ""]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([content], name));
      return transfer;
    },
    [name, content],
  );
  await target.dispatchEvent("drop", { dataTransfer });
}

test.use({ excused: /status of 412/ });

test("a dropped file is read, and the panel edits, renames, downloads and deletes", async ({
  page,
  otherPage,
}) => {
  await createNote(page, "Dropped", "jdbc");
  await drop(code(page), "sales.csv", "\uFEFFSales\nzip;price\n01067;1,5\n80331;2,25\n");
  await expect(code(paragraph(page, 0))).toContainText("files/sales.csv");
  await page.keyboard.press("Control+Enter");
  await expectRows(paragraph(page, 0), [
    ["01067", "1.5"],
    ["80331", "2.25"],
  ]);

  await button(page, "Side panel").click();
  await page.getByRole("tab", { name: "Files" }).click();
  const panel = page.locator(".files-panel");
  await drop(panel, "helpers.py", "a = 1\r\n");
  await drop(panel, "logo.svg", SVG);
  await expect(panel.getByRole("listitem")).toHaveCount(3);
  await panel.getByText("helpers.py").click();
  await code(page.getByRole("dialog")).fill("a = 2\n");

  await otherPage.getByRole("link", { name: "Files", exact: true }).click();
  await expect(otherPage.getByText("helpers.py")).toBeVisible();
  await drop(otherPage.locator("main"), "helpers.py", "b = 3\n");
  const replaced = otherPage.waitForResponse((reply) => reply.request().method() === "PUT");
  await confirm(otherPage, "Replace");
  await replaced;
  await button(page.getByRole("dialog"), "Save").click();
  await expect(page.getByRole("dialog").locator("pre")).toHaveText("b = 3");
  await confirm(page, "Replace it");

  await choose(panel, "Actions for helpers.py", "Rename or move");
  await page.getByLabel("Path").fill("lib/tools.py");
  await confirm(page, "Rename");
  await panel.getByText("lib", { exact: true }).click();
  const downloading = page.waitForEvent("download");
  await choose(panel, "Actions for tools.py", "Download");
  expect(await readFile(await (await downloading).path(), "utf8")).toBe("a = 2\r\n");
  await choose(panel, "Actions for tools.py", "Delete");
  await confirm(page, "Delete");
  await expect(panel.getByRole("listitem")).toHaveCount(0);

  const markdown = await run(page, "%md ![logo](files/logo.svg)");
  await expect(markdown.getByAltText("logo")).toHaveJSProperty("naturalWidth", 30);
  const html = await run(page, "%sh echo '%html <img src=files/logo.svg>'");
  await expect(html.frameLocator("iframe").locator("img")).toHaveJSProperty("naturalWidth", 30);

  await page.getByRole("link", { name: "all notes" }).click();
  await expect(button(page, "Import")).toBeVisible();
  await drop(page.locator("main"), "rows.json", '[{"n": 1}]');
  await page.getByRole("link", { name: "rows", exact: true }).click();
  await expect(code(page)).toContainText('.json("files/rows.json")');
});
