import { copyFile, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { sharedTest as test } from "./fixtures";
import { button, code, paragraph } from "./steps";

const ORDERS = join(import.meta.dirname, "../../server/src/test/resources/databricks/Orders.py");

test.use({ excused: /status of 40[09]/ });

test("a folder is imported, with a question about its SQL and a report", async ({ page }) => {
  const folder = test.info().outputPath("lake");
  await mkdir(join(folder, "etl/.ipynb_checkpoints"), { recursive: true });
  await copyFile(ORDERS, join(folder, "etl/Orders.py"));
  const query = JSON.stringify({ cells: [{ cell_type: "code", source: "%%sql\nselect 1" }] });
  for (const [name, text] of Object.entries({
    "Query.ipynb": query,
    "etl/.ipynb_checkpoints/Old.ipynb": query,
    "etl/helper.py": "x = 1",
    "README.md": "# Lake",
  })) {
    await writeFile(join(folder, name), text);
  }
  const chooser = page.waitForEvent("filechooser");
  await button(page, "Upload a folder of notebooks").click();
  await (await chooser).setFiles(folder);

  const dialog = page.getByRole("dialog");
  await expect(dialog.getByRole("group")).toHaveText([/lake\/Query.ipynb/]);
  await expect(dialog.getByRole("radio", { checked: true })).toHaveCount(0);
  await dialog.getByLabel("Spark SQL").check();
  await button(dialog, "Import").click();

  await expect(dialog.getByRole("heading", { name: "Imported 2 notes" })).toBeVisible();
  await expect(dialog).toContainText("Paragraph 4: dbutils.jobs is not supported.");
  await expect(dialog).toContainText("lake/README.md: It describes the folder.");
  await expect(dialog).toContainText("lake/etl/helper.py: The file is a plain script");
  await dialog.getByRole("link", { name: "lake/etl/Orders" }).click();
  await expect(page.getByRole("combobox", { name: "Colour" })).toBeVisible();

  // The report is still there for the other notes that it names.
  await page.goBack();
  await button(dialog, "Close").click();

  // A real drop, since only that gives the page a folder's entries.
  const browser = await page.context().newCDPSession(page);
  const data = { items: [], files: [join(folder, "etl")], dragOperationsMask: 1 };
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await browser.send("Input.dispatchDragEvent", { type, x: 400, y: 400, data });
  }
  await expect(dialog.getByRole("link")).toHaveText(["etl/Orders"]);
  await button(dialog, "Close").click();

  await page.getByRole("searchbox").fill("Query");
  await page.getByRole("link", { name: "Query" }).first().click();
  await expect(code(paragraph(page, 0))).toContainText("%spark.sql");
});
