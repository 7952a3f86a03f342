import { button, editor, expect, openMachine, problem, screen, test, write } from "./support";

test.beforeEach(({ page }) => openMachine(page));

test("a hidden keyword is coloured, underlined and explained", async ({ page }) => {
  await write(page, '10 REM 😀 OR\n20 score = 1: print "TO"');
  await expect(page.locator(".basic-keyword")).toHaveText(["REM", "or", "=", "print"]);
  await expect(page.locator(".cm-lintRange").first()).toBeVisible();
  await expect(page.getByRole("group", { name: "Traps found" })).toContainText(/Line 20: .*OR/);
  await write(page, "10 SC = 1");
  await expect(page.locator(".cm-lintRange")).toHaveCount(0);
});

test("keywords are completed and explained, but not forced on a variable", async ({ page }) => {
  await write(page, "10 ");
  await page.keyboard.type("hpl");
  await page.getByRole("option", { name: "HPLOT" }).click();
  await expect(page.locator(".help-line")).toContainText("Draws a dot, or lines");
  await page.keyboard.type(" 1,PR");
  await expect(page.getByRole("option", { name: "PRINT" })).toBeVisible();
  await page.keyboard.type("\n20");
  await expect(page.locator(".cm-line")).toHaveText(["10 HPLOT 1,PR", "20"]);
});

test("renumbering follows the jumps, can be undone, and refuses a jump to nowhere", async ({ page }) => {
  await write(page, "3 gosub 7: end\n7 return");
  await button(page, "Renumber").click();
  await expect(page.locator(".cm-line").first()).toHaveText("10 gosub 20: end");
  await editor(page).press("ControlOrMeta+z");
  await expect(page.locator(".cm-line").first()).toHaveText("3 gosub 7: end");
  await write(page, "3 GOTO 10");
  await button(page, "Renumber").click();
  await expect(problem(page)).toContainText("there is no line 10");
});

test("the keyboard alone writes, runs and leaves both fields", async ({ page }) => {
  const tabTo = async (label: string) => {
    for (let presses = 0; presses < 40; presses++) {
      if (await page.evaluate((label) => document.activeElement?.ariaLabel === label, label)) return;
      await page.keyboard.press("Tab");
    }
    throw new Error(`Tab does not reach ${label}`);
  };
  await tabTo("The program");
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.type("10 ? 9 * 9");
  await page.keyboard.press("ControlOrMeta+Enter");
  await expect(screen(page)).toContainText("81");
  await expect(page.getByLabel("The Apple's keyboard")).toBeFocused();
  await tabTo("Variables and open loops");
});
