import { expect, type Page } from "@playwright/test";
import { addUser, PASSWORD, share, signIn } from "./accounts";
import { sharedTest, test } from "./fixtures";
import {
  button,
  choose,
  code,
  confirm,
  createNote,
  expectRows,
  expectSaved,
  paragraph,
  run,
} from "./steps";

async function expectMenu(page: Page, menu: string, items: string[]): Promise<void> {
  await button(page, menu).click();
  await expect(page.getByRole("menuitem")).toHaveText(items);
  await page.keyboard.press("Escape");
}

sharedTest("an open page follows its user's rights", async ({ page, visitor }) => {
  await addUser(page, "analyst");
  await expect(page.getByText("can run code as the server's OS user")).toBeVisible();
  await createNote(page, "Budget");
  const text = "%sql select 'north' region, 5 amount";
  const query = await run(page, text);
  const seen = paragraph(visitor, 0);

  await signIn(visitor, "analyst", "not the password");
  await expect(visitor.getByRole("alert")).toHaveText("The user name or the password is wrong.");
  await signIn(visitor, "analyst");
  await expect(visitor.getByText("No notes yet")).toBeVisible();
  await expectMenu(visitor, "Account", ["Change password", "API tokens", "Credentials", "Log out"]);
  await visitor.goto(new URL("#/interpreters", page.url()).href);
  await expect(visitor.getByText("This page is for admins")).toBeVisible();
  await visitor.goto(page.url());
  await expect(visitor.getByText("This note cannot be opened")).toBeVisible();
  await visitor.getByRole("link", { name: "All notes", exact: true }).click();

  await share(page, "analyst", "Reader", true);
  await expectMenu(visitor, "Actions for Budget", [
    "Clone",
    "Export",
    "Export for Jupyter",
    "Export as Markdown",
  ]);
  await visitor.getByRole("link", { name: "Budget" }).click();
  await expectRows(seen, [["north", "5"]]);
  await code(seen).pressSequentially("ignored");
  await expect(code(seen)).toHaveText(text);
  const forWriters = /Run|Share|(Add|Insert a) paragraph|Paragraph actions/;
  await expect(visitor.getByRole("button", { name: forWriters })).toHaveCount(0);
  await button(seen, "Bar chart").click();
  await expect(seen.locator(".chart svg")).toBeVisible();

  await share(page, "analyst", "Runner");
  await expect(button(seen, "Run")).toBeVisible();
  await expect(code(seen)).toHaveAttribute("aria-readonly", "true");
  await expectMenu(visitor, "Note actions", [
    "Commands and notes",
    "Find and replace",
    "Keyboard shortcuts",
    "Restart spark",
    "History",
    "Schedule",
    "Clone",
    "Export",
    "Export for Jupyter",
    "Export as Markdown",
    "Export as HTML",
  ]);
  await choose(page, "Note actions", "Clear all outputs");
  await expect(visitor.locator(".output")).toHaveCount(0);
  await button(seen, "Run").click();
  await expectRows(query, [["north", "5"]]);

  await share(page, "analyst", "Writer");
  await expectSaved(visitor);
  await code(seen).fill("by the analyst");
  await expect(code(query)).toHaveText("by the analyst");
  await expect(button(visitor, "Share")).toHaveCount(0);

  await button(page, "Share").click();
  await button(page, "Remove analyst").click();
  await confirm(page, "Save");
  await expect(visitor.getByRole("alert")).toContainText("no longer shared with you");
  await code(query).fill("written in private");
  await expectSaved(page);
  await expect(code(seen)).toHaveText("by the analyst");
  await expect(code(seen)).toHaveAttribute("aria-readonly", "true");

  await share(page, "Everyone", "Reader", true);
  await expect(code(seen)).toHaveText("written in private");
  await expect(visitor.getByRole("alert")).toHaveCount(0);
});

test("unsaved typing outlasts a login, and waits for its author", async ({ page, visitor }) => {
  await addUser(page, "author");
  await addUser(page, "colleague");
  await signIn(visitor, "author");
  await createNote(visitor, "Draft");
  await share(visitor, "colleague", "Writer", true);

  await choose(visitor, "Account", "Change password");
  await visitor.getByLabel("Current password").fill(PASSWORD);
  await visitor.getByLabel("New password").fill("second password");
  await visitor.getByLabel("Repeat it").fill("second password");
  await confirm(visitor, "Change");
  await code(visitor).fill("saved");
  await expectSaved(visitor);

  // The page stays unaware that its login has ended until there is typing to lose.
  await visitor.route("**/api/v1/me", (route) => route.fulfill({ status: 200 }));
  await button(page, "Set the password of author").click();
  await page.getByLabel("New password").fill("third password");
  await confirm(page, "Set password");
  await expect(visitor.getByRole("status")).toContainText("Reconnecting");
  await code(visitor).fill("saved, and unsaved");
  await visitor.unroute("**/api/v1/me");
  await expect(visitor.getByText("This tab holds unsaved changes")).toBeVisible();

  await signIn(visitor, "colleague");
  await expect(code(visitor)).toHaveText("saved");
  await choose(visitor, "Account", "Log out");
  await signIn(visitor, "author", "third password");
  await expectSaved(visitor);
  await visitor.reload();
  await expect(code(visitor)).toHaveText("saved, and unsaved");

  await button(page, "Remove author").click();
  await confirm(page, "Remove");
  await expect(page.getByRole("rowheader")).toHaveText(["admin", "colleague"]);
  await expect(button(visitor, "Sign in")).toBeVisible();
});

sharedTest("a credential reaches a paragraph, and is never shown again", async ({ page }) => {
  await choose(page, "Account", "Credentials");
  const dialog = page.getByRole("dialog");
  for (const name of ["store", "old/one"]) {
    await dialog.getByLabel("Name", { exact: true }).fill(name);
    await dialog.getByLabel("User name").fill("clerk");
    await dialog.getByLabel("Password").fill("open sesame");
    await button(dialog, "Save").click();
    await expect(button(dialog, `Remove ${name}`)).toBeVisible();
  }
  await expect(dialog.getByLabel("Password")).toHaveValue("");
  await button(dialog, "Remove old/one").click();
  await expect(dialog.getByRole("listitem")).toHaveText(["storeclerk"]);
  await confirm(page, "Close");

  await createNote(page, "Logins");
  const named = await run(page, "%md(injectCredentials=true) I am {store.user}");
  await expect(named.locator(".markdown")).toHaveText("I am clerk");
});
