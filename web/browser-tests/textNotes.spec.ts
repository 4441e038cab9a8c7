import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { button, choose, code, createNote, expectFinished, expectSaved, paragraph } from "./steps";

test("a Markdown note is committed, changed by one line, and pushed", async ({ page, server }) => {
  const git = (...words: string[]) =>
    execFileSync("git", words, { cwd: join(server.data, "notebook"), encoding: "utf8" });
  const remote = join(server.folder, "remote.git");
  await createNote(page, "Sales", "jdbc");
  await page.keyboard.type("%md\n# Sales");
  await page.keyboard.press("Shift+Enter");
  await expect(page.getByRole("heading", { name: "Sales", level: 1 }).last()).toBeVisible();
  await code(paragraph(page, 1)).fill("select 6 * 7 as answer");
  await page.keyboard.press("Shift+Enter");
  await expectFinished(paragraph(page, 1));

  await choose(page, "Note actions", "History");
  await button(page, "Store as Markdown").click();
  await expect(page.getByText("This note is a Markdown file.")).toBeVisible();
  await page.getByLabel("Name of the revision").fill("First");
  await button(page, "Save revision").click();
  await expect(page.getByRole("link", { name: "First" })).toBeVisible();
  expect(git("show", "--format=")).toMatch(
    /\+# Sales\n\+\n\+```sql id=\S+\n\+select 6 \* 7 as answer\n\+```\n$/,
  );

  await code(paragraph(page, 1)).click();
  await page.keyboard.press("End");
  await page.keyboard.type("s");
  await page.keyboard.press("Shift+Enter");
  await expect(paragraph(page, 1).getByRole("columnheader", { name: "answers" })).toBeVisible();
  await expectSaved(page);
  git("init", "--bare", "--quiet", remote);
  git("remote", "add", "origin", remote);
  await page.goto(server.link);
  await page.getByRole("button", { name: /^master \d+ changes$/ }).click();
  expect(git("diff", "--numstat")).toMatch(/^1\t1\tSales_\w+\.md\n$/);

  await page.getByLabel(/^Commit Sales/).check();
  await page.getByLabel("Commit message").fill("Rename the column");
  await button(page, "Commit").click();
  await expect(page.getByLabel(/^Commit Sales/)).toBeHidden();
  await button(page, "Push").click();
  await expect(page.getByText("Pushed 2 commits.")).toBeVisible();
  expect(git("-C", remote, "log", "--format=%s", "master")).toBe("Rename the column\nFirst\n");
});
