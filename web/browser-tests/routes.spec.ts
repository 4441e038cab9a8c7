import { expect } from "@playwright/test";
import { test } from "./fixtures";
import { button, createNote } from "./steps";

test.use({ excused: /status of 40[04]|Broken on purpose|net::ERR_FAILED|could not be loaded/ });

test("every page can be entered and left", async ({ page }) => {
  await createNote(page, "Visited");
  const note = new URL(page.url()).hash;
  const paragraphId = await page.locator(".paragraph").getAttribute("data-id");
  const noteId = note.split("/").at(-1);
  // Some of these name nothing, which their pages have to say too.
  for (const address of [
    note,
    `${note}/report`,
    `${note}/paragraph/${paragraphId}`,
    `${note}/revision/absent`,
    "#/notebook/absent",
    "#/interpreters",
    "#/running",
    "#/schedules",
    `#/schedules/${noteId}/1`,
    "#/users",
    "#/alerts",
    "#/workers/absent/",
  ]) {
    await test.step(address, async () => {
      await page.evaluate((hash) => location.assign(hash), address);
      await expect(button(page, "New note")).toBeHidden();
      await expect(page.locator("main, .notice").first()).toBeAttached();
      await expect(page.getByText("This page could not be shown")).toBeHidden();
      await page.getByRole("link", { name: "all notes" }).first().click();
      await expect(button(page, "New note")).toBeVisible();
    });
  }
});

test("a page that fails says so, and leaves the rest of the app working", async ({ page }) => {
  await page.evaluate(() => {
    window.scrollTo = () => {
      throw new Error("Broken on purpose.");
    };
  });
  await page.getByRole("link", { name: "Spark and SQL" }).click();
  await expect(page.getByRole("main")).toContainText("This page could not be shown");
  await page.getByRole("link", { name: "All notes", exact: true }).click();

  await page.route("**/assets/UsersPage-*", (request) => request.abort());
  await page.evaluate(() => location.assign("#/users"));
  await expect(page.getByRole("main")).toContainText("Reload the page once it is back.");
  await page.unrouteAll();
  await button(page, "Reload").click();
  await expect(page.getByText("workers.separation is trusted.")).toBeVisible();
});
