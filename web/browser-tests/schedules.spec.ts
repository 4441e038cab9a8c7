import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { expect } from "@playwright/test";
import { sharedTest as test } from "./fixtures";
import { COMMAND } from "./server";
import { button, confirm, expectRows, paragraph } from "./steps";

const MARKUP = "</script></pre><!--<img src=x onerror=\"document.title='broken'\">";
const CHART = { results: { 0: { graph: { mode: "multiBarChart" } } }, colWidth: 6 };
const SALES = "%sh printf '%%table region\\tamount\\nnorth\\t2\\nsouth\\t5\\n'";

test("a schedule that comes with a note is paused, and its runs can be looked at", async ({
  page,
}) => {
  const paragraphs = [{ text: SALES, config: CHART }, { text: "%md # Sales" }];
  const note = { name: "Nightly", config: { cron: "0 0 4 ? * MON-FRI" }, paragraphs };
  const buffer = Buffer.from(JSON.stringify(note));
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.zpln", mimeType: "application/json", buffer });
  await page.getByRole("link", { name: "Nightly" }).click();
  await expect(page.locator(".banner")).toContainText("This note's schedule is paused.");
  await button(page, "Review").click();
  const panel = page.getByRole("tabpanel", { name: "Schedule" });
  await expect(panel).toContainText("At 04:00, Monday through Friday");
  await expect(panel.getByRole("listitem")).toHaveCount(5);

  await panel.getByRole("link", { name: "All schedules" }).click();
  await expect(page.getByRole("row", { name: "Nightly" })).toContainText("Paused");

  await button(page, "Turn all on").click();
  await confirm(page, "Turn on");
  await expect(page.getByRole("row", { name: "Nightly" })).toContainText("Runs as admin");
  await page.getByRole("link", { name: "Nightly" }).click();

  await button(panel, "Edit the schedule").click();
  await panel.getByLabel("Cron expression").fill("30 9 * * 1");
  await expect(panel).toContainText("write: 0 30 9 ? * MON");
  await panel.getByLabel("Repeat").selectOption("On the last of the month");
  await panel.getByLabel("Time zone").selectOption("Asia/Tokyo");
  await expect(panel.getByRole("listitem").first()).toContainText("06:00 GMT+9");

  await button(panel, "Save and turn on").click();
  const runs = panel.getByRole("region", { name: "Runs" });
  await button(panel, "Pause").click();
  await expect(panel).toContainText("Paused by admin.");
  await button(runs, "Run now").click();
  await expect(runs.getByRole("listitem").first()).toContainText(/Finished.*Started by admin/);
  await expect(runs.getByRole("link").first()).toContainText("GMT+9");

  await runs.getByRole("link").first().click();
  await expect(page.getByRole("heading", { name: "The run of" })).toContainText(/:\d\d [A-Z]{3}/);
  await expect(page.getByRole("img", { name: "bar chart of sum(amount) by region" })).toBeVisible();
  await expect(page.getByRole("heading", { name: "Sales" })).toBeVisible();
});

test("a job with a parameter is retried, alerts a webhook, shows on the home page and is repeated", async ({
  page,
  server,
}) => {
  const heard: string[] = [];
  const receiver = createServer(async (request, response) => {
    heard.push(((await json(request)) as { text: string }).text);
    response.end();
  }).unref();
  await new Promise<void>((resolve) => receiver.listen(0, "127.0.0.1", resolve));
  const ready = join(server.folder, "ready");
  // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a form.
  const paragraphs = [{ text: "%md Loading ${day=nothing}" }, { text: `%sh test -e ${ready}` }];
  const buffer = Buffer.from(
    JSON.stringify({ name: "Load", paragraphs, config: { cron: "0 0 4 1 1 ?" } }),
  );
  await page
    .locator("input[type=file]")
    .setInputFiles({ name: "a.zpln", mimeType: "application/json", buffer });
  await page.getByRole("link", { name: "Load", exact: true }).click();
  await button(page, "Review").click();
  const panel = page.getByRole("tabpanel", { name: "Schedule" });

  await button(panel, "Edit the alerts").click();
  await panel.getByRole("link", { name: "Define destinations" }).click();
  await button(page, "Add destination").click();
  await page.getByLabel("Name", { exact: true }).fill("data team");
  await page
    .getByLabel("URL")
    .fill(`http://127.0.0.1:${(receiver.address() as AddressInfo).port}/`);
  await confirm(page, "Save");
  await button(page, "Send a test to data team").click();
  await expect.poll(() => heard).toEqual([expect.stringContaining("A test from Aloft")]);
  await page.goBack();

  await button(panel, "Edit the alerts").click();
  await panel.getByLabel("data team").check();
  await button(panel, "Save").click();
  await button(panel, "Edit the schedule").click();
  await button(panel, "Add parameter").click();
  await panel.getByLabel("Parameter name").fill("day");
  await panel.getByLabel("Parameter value").fill("{{scheduledDate - 1}}");
  await expect(button(panel, "Remove this parameter")).toBeInViewport();
  await panel.getByLabel("Retries").fill("1");
  await panel.getByLabel("Delay in seconds").fill("0");
  await button(panel, "Save and turn on").click();
  await expect(panel).toContainText("day = {{scheduledDate - 1}}");

  const runs = panel.getByRole("region", { name: "Runs" });
  await button(runs, "Run now").click();
  await expect(runs.getByRole("listitem").first()).toContainText(/Failed.*Attempt 2/);
  await expect(paragraph(page, 0)).toContainText(/Loading \d{4}-\d\d-\d\d/);
  await expect.poll(() => heard.slice(1)).toEqual([expect.stringContaining("Failed: /Load")]);

  await panel.getByRole("link", { name: "All schedules" }).click();
  await expect(page.getByRole("row", { name: "Load" })).toContainText(/Failing.*Failed/);
  await page.evaluate(() => location.assign("#/"));
  const problems = page.getByRole("region", { name: "Schedules that need attention" });
  await expect(problems).toContainText("Paragraph 2 failed");
  await problems.getByRole("link", { name: "Load" }).click();

  await writeFile(ready, "");
  await button(runs, "Run again with the same parameters and time").click();
  await expect(runs.getByRole("listitem").first()).toContainText("Finished");
  await expect.poll(() => heard.at(-1)).toContain("Recovered: /Load");
  receiver.close();
});

test("the HTML of aloft run stands alone, also when the run has failed", async ({
  page,
  server,
}) => {
  const [input, output] = [join(server.folder, "in.zpln"), join(server.folder, "out.html")];
  const html =
    "<p>Plain</p><script>try { parent.document.title } catch (error) { document.body.append(error.name) }</script>";
  const paragraphs = [
    // biome-ignore lint/suspicious/noTemplateCurlyInString: it is a form.
    { text: "%md # For ${who=nobody} $$x^2$$" },
    {
      text: "%sh echo '%table n'; seq 3000",
      config: {
        results: {
          0: {
            graph: { mode: "pieChart", keys: [], values: [{ name: "n", index: 0, aggr: "count" }] },
          },
        },
        colWidth: 6,
      },
    },
    { text: SALES, config: CHART },
    { text: SALES },
    {
      text: `%sh cat <<'END'\n${MARKUP}\n%html ${html}\nEND`,
      title: MARKUP,
      config: { title: true },
    },
    { text: "%angular <b>{{6 * 7}}</b>" },
    { text: "%sh # confidential\nexit 3", config: { editorHide: true } },
  ];
  await writeFile(input, JSON.stringify({ name: "Report <b>", paragraphs }));
  const status = await new Promise((resolve) =>
    execFile(COMMAND, ["run", input, "--param", "who=Ann", "--output", output]).on("exit", resolve),
  );
  expect(status).toBe(1);
  expect(await readFile(output, "utf8")).not.toContain("confidential");

  await page.goto(pathToFileURL(output).href);
  await expect(page.getByRole("heading", { name: "For Ann" })).toBeVisible();
  await expect(page.locator("math")).toHaveCount(1);
  await expect(page.locator("img.chart")).toHaveCount(2);
  await expectRows(paragraph(page, 3), [
    ["north", "2"],
    ["south", "5"],
  ]);
  await expect(page.locator(".printed")).toHaveText(MARKUP);
  await expect(page.locator("iframe").first().contentFrame().locator("body")).toContainText(
    "SecurityError",
    { useInnerText: true },
  );
  await expect(page.locator("iframe").last().contentFrame().locator("b")).toHaveText("42");
  await expect(page.locator(".failure")).toContainText("3");
  await expect(page).toHaveTitle("Report <b>");
});
