import { readdirSync, readFileSync } from "node:fs";
import { button, expect, expectAccessible, inRepository, PAGE, screen, state, test, write } from "./support";

const LESSONS = readdirSync(inRepository("docs/lessons")).filter((name) => /^\d/.test(name));

test("the index links to every lesson, whose answer is folded", async ({ page }) => {
  await page.goto(`${PAGE}#course`);
  for (const name of LESSONS) await expect(page.locator(`a[href$="${name}"]`).first()).toBeVisible();
  await page.getByRole("link", { name: "How 40-bit numbers round" }).click();
  await expect(page.getByText("Assignment rounds the guard byte away")).toBeHidden();
  await page.getByText("Show the answer").click();
  await expect(page.getByText("Assignment rounds the guard byte away")).toBeVisible();
});

test("a step can be tried on the student's own changes", async ({ page }) => {
  await page.goto(`${PAGE}#course=docs/lessons/1-first-program.md`);
  await button(page, "Open in the editor").first().click();
  await write(page, "10 INPUT N: PRINT N * 111");
  await button(page, "The same, with my changes").click();
  await expect(screen(page)).toContainText("333");
});

for (const name of LESSONS) {
  test(`each step of ${name} gives in the page what it shows`, async ({ page }) => {
    const source = readFileSync(inRepository(`docs/lessons/${name}`), "utf8");
    const blocks = [...source.matchAll(/^```(\w+) .*\n([\s\S]*?)^```$/gm)];
    expect(blocks.length, "a lesson needs steps that work with no shell").toBeGreaterThan(0);
    await page.goto(`${PAGE}#course=docs/lessons/${name}`);
    await expect(state(page)).toContainText("At the prompt");
    for (const summary of await page.getByText("Show the answer").all()) await summary.click();
    await expect(page.locator(".step")).toHaveCount(blocks.length);
    for (const [index, [, kind = "", text = ""]] of blocks.entries()) {
      const step = page.locator(".step").nth(index);
      await step.getByRole("button").first().click();
      const lines = text.split("\n").map((line) => line.replace(/^(error|warning): /, ""));
      const where = {
        run: screen(page),
        debug: page.getByRole("group", { name: "The debugger's answers" }),
        check: page.getByRole("group", { name: "Traps found" }),
        profile: page.getByRole("group", { name: "The profile" }),
        audit: page.getByRole("group", { name: "The audit" }),
        replay: step.getByRole("status"),
      }[kind];
      if (!where) continue;
      for (const line of kind === "check" ? lines.slice(0, 1) : lines) {
        if (line !== "...") await expect(where).toContainText(line);
      }
    }
    await expectAccessible(page);
  });
}
