import { readFileSync } from "node:fs";
import { button, downloaded, drop, expect, expectAccessible, inRepository, PAGE, test } from "./support";

const SAMPLE = inRepository("docs/samples/rotation.csv");

/** The browser's logarithms and sums may differ from the host's in their last bits. */
const rounded = (json: string) => {
  const { provenance: _, ...results } = JSON.parse(json, (_, value) =>
    typeof value === "number" ? Number(value.toPrecision(8)) : value,
  );
  return results;
};

test.beforeEach(({ page }) => page.goto(`${PAGE}#data`));

test("a dropped table gets the command's fit", async ({ page, shell }) => {
  await expect(page.getByText("Your data never leave this browser")).toBeVisible();
  await drop(page, { "rotation.csv": readFileSync(SAMPLE) });
  await expect(page.frameLocator("iframe").locator("svg").first()).toBeVisible();
  const json = String(await downloaded(page, "JSON"));
  expect(rounded(json)).toEqual(rounded(shell.xval(["fit", SAMPLE, "--format", "json"]).stdout));
  await expectAccessible(page);
});

test("columns are chosen from menus, and their names stay text", async ({ page }) => {
  const name = "<img src=x onerror=alert(1)>";
  const rows = [0, 30, 60, 90, 120, 150].flatMap((angle) =>
    [1, 2].map((n) => `${angle};${900 + 5 * angle + n},5`),
  );
  await drop(page, { [`${name}.csv`]: [`${name};wait`, ...rows].join("\r\n") });
  await expect(page.locator(".problem")).toContainText("angle");
  await page.getByLabel("Angles", { exact: true }).selectOption(name);
  await page.getByLabel("Response times").selectOption("wait");
  await expect(page.frameLocator("iframe").locator("main")).toContainText(name);
  await expect(
    page.frameLocator("iframe").locator("img").or(page.frameLocator("iframe").locator("script")),
  ).toHaveCount(0);
  await expect(page.locator("img")).toHaveCount(0);
});

test("a workbook, several files and the sample are read", async ({ page }) => {
  const report = page.frameLocator("iframe").locator("main");
  await drop(page, { "trials.xlsx": readFileSync(inRepository("tests/data/trials.xlsx")) });
  await expect(report).toContainText("trials.xlsx");
  const table = (slope: number) => [
    "angle,rt",
    ...[0, 40, 80, 120, 160].map((a) => `${a},${800 + slope * a + (a % 3)}`),
  ];
  await drop(page, { "ann.csv": table(3).join("\n"), "bob.csv": table(4).join("\n") });
  await expect(report).toContainText("bob");
  await button(page, "Try a sample").click();
  await expect(report).toContainText("rotation.csv");
});
