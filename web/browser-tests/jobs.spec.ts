import { expect } from "@playwright/test";
import { sharedTest as test } from "./fixtures";
import { createNote, expectSaved, run } from "./steps";

test("a note includes one note and calls another, whose outputs its link opens", async ({
  page,
}) => {
  await createNote(page, "Fare library", "python");
  await run(page, "rate = 2");
  await expectSaved(page);
  await createNote(page, "Fare job", "python");
  await run(page, "print('working'); z.exit(int(z.textbox('n', '1')) + 1)");
  await expectSaved(page);
  await createNote(page, "Fare caller", "spark");
  await run(page, "%run ./Fare library");
  await expect(page.locator(".missing-interpreter")).toHaveCount(0);
  const call = await run(page, "%python print(z.call('./Fare job', {'n': rate * 10}))");
  await expect(call).toContainText(/Call of \/Fare job: finished after .*21/s);

  await call.getByRole("link", { name: "/Fare job" }).click();
  await expect(page.getByRole("heading", { name: /^The call of/ })).toBeVisible();
  await expect(page.locator("main")).toContainText("Exited with: 21");
});
