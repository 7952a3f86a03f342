import { button, downloaded, expect, openMachine, screen, state, test, write } from "./support";

const SUM = '10 FOR I = 1 TO 3\n20 S = S + I: T = I ^ 2\n30 NEXT I\n40 PRINT "SUM ";S';

test.beforeEach(async ({ page }) => {
  await openMachine(page);
  await write(page, SUM);
});

test("it stops in the margin, steps both ways, and changes a variable", async ({ page }) => {
  const margin = page.locator(".breakpoints .cm-gutterElement").nth(1);
  const statement = page.locator(".place mark");
  await margin.click();
  await button(page, "Run").click();
  await expect(page.locator(".current-line")).toContainText("20 S");
  await button(page, "Step").click();
  await expect(statement).toHaveText("T = I ^ 2");
  await expect(page.getByRole("row", { name: /^S / })).toContainText("81 00 00 00 00");
  await button(page, "Back").click();
  await expect(statement).toHaveText("S = S + I");
  await expect(page.getByLabel("The value of S")).toHaveCount(0);
  await button(page, "Continue").click();
  await expect(page.getByLabel("The value of I")).toHaveValue("2");
  await page.getByLabel("The value of S").fill("100");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("row", { name: /^S / })).toContainText("87 48 00 00 00");
  await margin.click();
  await button(page, "Continue").click();
  await expect(screen(page)).toContainText("SUM 105");
  await expect(state(page)).toContainText("At the prompt");
});

test("it steps through the ROM's commented source", async ({ page }) => {
  await button(page, "Step").click();
  await expect(page.locator(".place mark")).toHaveText("FOR I = 1 TO 3");
  await page.getByRole("tab", { name: "6502 code" }).click();
  const registers = page.locator(".registers");
  await expect(registers).toContainText("PC=D820");
  const before = await registers.innerText();
  await expect(page.getByRole("group", { name: "The 6502's code" })).toContainText(/; \w+/);
  await button(page, "Step an instruction").click();
  await expect(registers).not.toHaveText(before);
  await button(page, "Back an instruction").click();
  await expect(registers).toHaveText(before);
});

test("a command's breakpoint shows in the margin, and a bad command is answered", async ({ page }) => {
  await page.getByRole("tab", { name: "Commands" }).click();
  const answers = page.getByRole("group", { name: "The debugger's answers" });
  for (const [command, answer] of [
    ["break 30 if I = 2", "Breakpoint 1"],
    ["run", "> 30 NEXT I"],
    ["print S", "S = 3"],
    ["fly", "there is no command `fly`"],
  ] as const) {
    await page.getByLabel("A command for the debugger").fill(command);
    await page.keyboard.press("Enter");
    await expect(answers).toContainText(answer);
  }
  await expect(page.locator(".breakpoint")).toHaveCount(1);
});

test("the profile is the command's, and colours the lines until they change", async ({ page, shell }) => {
  await page.getByRole("tab", { name: "Profile" }).click();
  await button(page, "Profile").click();
  shell.write("sum.bas", SUM);
  const printed = shell.xval(["run", "sum.bas", "--profile"]).stderr.trim();
  await expect(page.getByRole("group", { name: "The profile" })).toContainText(printed);
  await expect(page.locator(".hot-line")).toHaveCount(4);
  await write(page, "10 GOTO 10");
  await expect(page.locator(".hot-line")).toHaveCount(0);
  await button(page, "Profile").click();
  await expect(page.getByRole("group", { name: "The profile" })).toContainText("cycle limit");
});

test("the audit is the command's", async ({ page, shell }) => {
  const listing = "10 INPUT X\n20 PRINT (1E8 + X) - 1E8";
  await write(page, listing);
  await page.getByRole("tab", { name: "Audit" }).click();
  await page.getByLabel("Replies to INPUT").fill(".1");
  await button(page, "Audit").click();
  await button(page, "Show the annotated listing").click();
  shell.write("lossy.bas", listing);
  const expected = JSON.parse(shell.xval(["audit", "lossy.bas", "--format", "json"], ".1\n").stdout);
  const { twin, compared, printed } = JSON.parse(String(await downloaded(page, "JSON")));
  expect([twin, compared, printed]).toEqual(["agrees", expected.compared, expected.printed]);
});
