import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { button, downloaded, expect, expectAccessible, PAGE, test } from "./support";

test("the page is one file, under 1.5 MB gzipped", () => {
  expect(gzipSync(readFileSync(new URL(PAGE))).length).toBeLessThan(1_500_000);
});

test("one button replays the whole study, with the command's values", async ({ page, shell }) => {
  await page.goto(PAGE);
  await button(page, "Replay the whole study").click();
  await expect(page.getByText(/\d of 10,000 subjects/)).toBeVisible();
  await expect(page.locator(".verdict")).toContainText("agree bit for bit on all 110,000 values", {
    timeout: 100_000,
  });
  const report = page.frameLocator("iframe");
  await expect(report.getByText(/^Table 2/).first()).toBeVisible();
  await expect(report.locator("#figure-1 svg").first()).toBeVisible();
  const json = JSON.parse(String(await downloaded(page, "JSON")));
  expect(json).toEqual(JSON.parse(shell.xval(["replay", "--format", "json"]).stdout));
  await expectAccessible(page);
});

test("another design gives the command that repeats it", async ({ page, shell }) => {
  await page.goto(PAGE);
  await page.getByText("Change the design").click();
  await expect(page.getByLabel("Blocks")).toHaveValue("10");
  await page.getByLabel("Source").selectOption("threshold");
  await page.getByLabel("Noise").fill("100, 300");
  await page.getByLabel("Blocks").fill("2");
  await page.getByLabel("Subjects").fill("5");
  await page.getByLabel("Seed").fill("7");
  await button(page, "Replay this design").click();
  await expect(page.locator(".verdict")).toContainText("all 220 values");
  const json = JSON.parse(String(await downloaded(page, "JSON")));
  const again = JSON.parse(
    shell.xval([...json.provenance.command.replaceAll("'", "").split(" ").slice(1), "--format", "json"])
      .stdout,
  );
  expect([json.seeding, json.cells]).toEqual([{ shuffled: 7 }, again.cells]);

  await page.goto(
    pathToFileURL(shell.write("report.html", await downloaded(page, "Download the report"))).href,
  );
  await expectAccessible(page);
});

test("a replay can be stopped, and a bad design is refused", async ({ page }) => {
  await page.goto(PAGE);
  await button(page, "Replay the whole study").click();
  await expect(page.getByText(/\d of 10,000 subjects/)).toBeVisible();
  await button(page, "Stop").click();
  await expect(page.getByText(/^Stopped after/)).toBeVisible();
  await page.getByText("Change the design").click();
  for (const [noise, message] of [
    ["-3", "the noise must be a number above zero"],
    ["loud", 'the noise must be a number, not "loud"'],
    ["42,5", "with a space after each comma"],
  ] as const) {
    await page.getByLabel("Noise").fill(noise);
    await page.keyboard.press("Enter");
    await expect(page.locator(".problem")).toContainText(message);
  }
});
