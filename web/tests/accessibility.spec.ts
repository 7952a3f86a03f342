import { button, expect, expectAccessible, PAGE, state, test, write } from "./support";

const SIZES = { phone: { width: 360, height: 740 }, desktop: { width: 1366, height: 768 } };

for (const colorScheme of ["light", "dark"] as const) {
  for (const [size, viewport] of Object.entries(SIZES)) {
    test(`axe finds nothing on a ${colorScheme} ${size}`, async ({ page }) => {
      await page.setViewportSize(viewport);
      await page.emulateMedia({ colorScheme });
      const check = async (name: string) => {
        await page.screenshot({ path: test.info().outputPath(`${name}.png`), fullPage: true });
        await expectAccessible(page);
      };

      await page.goto(PAGE);
      await page.getByText("Change the design").click();
      await expect(page.getByLabel("Blocks")).toHaveValue("10");
      await check("study");
      await page.getByRole("link", { name: "Your data", exact: true }).click();
      await button(page, "Try a sample").click();
      await page.getByText("More choices").click();
      await expect(button(page, "CSV")).toBeVisible();
      await check("data");
      await page.goto(`${PAGE}#course=docs/lessons/9-machine-code.md`);
      await check("course");

      await page.getByRole("link", { name: "The machine", exact: true }).click();
      await write(
        page,
        '10 GR : COLOR= 9: DIM A(3): REM A NOTE\n20 PRICE = .7:PROFIT = 2:N$ = "HI"\n30 FOR I = 0 TO 39: PLOT I,I: NEXT',
      );
      await button(page, "Breakpoint").click();
      await button(page, "Run").click();
      await expect(state(page)).toHaveText("Paused");
      await expect(page.getByRole("group", { name: "Traps found" })).toBeVisible();
      for (const summary of await page.locator("summary").all()) await summary.click();
      for (const name of ["Variables", "6502 code", "Commands", "Audit", "Profile"]) {
        await page.getByRole("tab", { name }).click();
        if (name === "Profile") {
          await button(page, name).click();
          await expect(page.locator(".hot-line").first()).toBeVisible();
        }
        await check(name);
      }
      for (const name of ["Open", "Share"]) {
        await button(page, name).click();
        await check(name);
        await page.keyboard.press("Escape");
      }
    });
  }
}
