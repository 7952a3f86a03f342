import { readdirSync, readFileSync } from "node:fs";
import {
  button,
  colourAt,
  downloaded,
  drop,
  editor,
  expect,
  inRepository,
  openMachine,
  problem,
  run,
  screen,
  state,
  test,
  typeOnApple,
} from "./support";

test.beforeEach(({ page }) => openMachine(page));

test("a program asks, is answered, and is announced", async ({ page }) => {
  await run(page, '10 input "side? ";s\n20 print "area ";s * s');
  await expect(state(page)).toHaveText("Waiting for a key");
  await page.keyboard.type("13");
  await page.keyboard.press("Backspace");
  await page.keyboard.type("2\n");
  await expect(screen(page)).toContainText("AREA 144");
  await expect(page.getByRole("log", { name: "The Apple's output" })).toContainText("AREA 144");
});

test("the output keeps what scrolled away, and what went to the printer", async ({ page }) => {
  await run(page, '10 PR# 1: PRINT "ON PAPER": PR# 0: FOR I = 101 TO 130: PRINT I: NEXT');
  await expect(screen(page)).toContainText("130");
  await button(page, "Output").click();
  expect(String(await downloaded(page, "Download it"))).toMatch(/^ON PAPER\n101\n102\n/);
});

test("a program that asks for what the machine lacks is told so", async ({ page }) => {
  await run(page, "10 LOAD");
  await expect(problem(page)).toContainText("cassette");
});

test("both kinds of graphics are drawn", async ({ page }) => {
  await run(page, "10 GR : COLOR= 9: PLOT 1,1");
  await expect.poll(() => colourAt(page, 20, 5)).toEqual([0xe6, 0x6f, 0]);
  await run(page, "10 HGR : HCOLOR= 3: HPLOT 0,50 TO 279,50");
  await expect.poll(() => colourAt(page, 200, 50)).toEqual([255, 255, 255]);
});

test("an endless program at full speed leaves the page alive, and Ctrl-C stops it", async ({ page }) => {
  await page.getByLabel("Full speed").check();
  await run(page, "10 X = X + 1: PRINT X: GOTO 10");
  await expect(screen(page)).toContainText(/\d{6}/);
  await page.keyboard.press("Control+c");
  await expect(screen(page)).toContainText("BREAK IN 10");
  await run(page, "10 POKE 768,76: POKE 769,0: POKE 770,3: CALL 768");
  await expect(state(page)).toContainText("Running");
  await button(page, "RESET").click();
  await expect(state(page)).toContainText("At the prompt");
});

test("the speaker's clicks are played", async ({ page }) => {
  await page.evaluate(() => {
    const { start } = AudioBufferSourceNode.prototype;
    AudioBufferSourceNode.prototype.start = function (when) {
      if (this.buffer?.getChannelData(0).some((sample) => sample > 0.1)) document.body.dataset.heard = "yes";
      start.call(this, when);
    };
  });
  await run(page, "10 X = PEEK(-16336): GOTO 10");
  await expect(page.locator("body")).toHaveAttribute("data-heard", "yes");
});

test("paddles and buttons reach the program", async ({ page }) => {
  await run(page, '10 HOME : PRINT "AT ";PDL(0): IF PEEK(-16286) < 128 THEN FOR W = 1 TO 99: NEXT : GOTO 10');
  await page.getByText("Paddles", { exact: true }).click();
  await page.getByLabel("Paddle 0").fill("200");
  await expect(screen(page)).toContainText("AT 200");
  await button(page, "Button 1").press("Space");
  await expect(state(page)).toContainText("At the prompt");
});

test("text is pasted and copied", async ({ page, context }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("new\r\n10 print 6 * 7\r\nrun\r\n"));
  await page.locator(".tube").click();
  await page.keyboard.press("Control+v");
  await expect(screen(page)).toContainText("42");
  await expect(editor(page)).toHaveText("10 PRINT 6 * 7");
  await button(page, "Copy text").click();
  await expect.poll(() => page.evaluate(() => navigator.clipboard.readText())).toContain("]RUN\n42\n");
});

test("a phone's keyboard types by rewriting words", async ({ page, context }) => {
  await page.locator(".tube").click();
  const phone = await context.newCDPSession(page);
  for (const text of ["p", "pront", "print"]) {
    await phone.send("Input.imeSetComposition", {
      text,
      selectionStart: text.length,
      selectionEnd: text.length,
    });
  }
  await phone.send("Input.insertText", { text: "print" });
  await phone.send("Input.insertText", { text: " “ok”;5" });
  await button(page, "RETURN").click();
  await expect(screen(page)).toContainText(']PRINT "OK";5\nOK5');
});

test("every example is free of traps, and runs", async ({ page, shell }) => {
  for (const name of readdirSync(inRepository("web/gallery"))) {
    const path = inRepository(`web/gallery/${name}`);
    expect(shell.xval(["check", path]).status, name).toBe(0);
    const ending = JSON.parse(
      shell.xval(["run", path, "--max-cycles", "50000000", "--format", "json"], "HLY").stdout,
    );
    expect(["finished", "limit", "input"], name).toContain(ending.end);
    const title = /REM (.*)/.exec(readFileSync(path, "utf8"))?.[1];
    await button(page, "Open").click();
    await page.getByRole("button", { name: new RegExp(`^${title} `) }).click();
    await expect(editor(page)).toContainText(`10 REM ${title}`);
    await expect(state(page)).toContainText(/Running|Waiting/);
  }
});

test("a program goes out and comes in, as a file and on a disk", async ({ page, shell }) => {
  const listing = "10 rem Kept as written\n20 print 1 + 1\n";
  await drop(page, { "sum.bas": listing });
  await expect(editor(page)).toContainText("Kept as written");
  await button(page, "Share").click();
  expect(String(await downloaded(page, "Download the program"))).toBe(listing);
  const disk = await downloaded(page, "Download it on a disk image");
  shell.write("sum.dsk", disk);
  expect(shell.xval(["run", "sum.dsk:SUM"]).stdout).toBe("2\n");

  await drop(page, { "sum.dsk": disk });
  await page.getByText("Disks, ROM and power").click();
  await expect(page.getByText("Drive 1: sum.dsk")).toBeVisible();
  expect((await downloaded(page, "Download the disk")).equals(disk)).toBe(true);
  await button(page, "List its programs").click();
  await button(page, "SUM").click();
  await expect(editor(page)).toContainText("KEPT AS WRITTEN");
});

test("a saved machine passes between the page and the command", async ({ page, shell }) => {
  await typeOnApple(page, "Q = 1986: PRINT Q + 1\n");
  await expect(screen(page)).toContainText("1987");
  await page.getByText("Disks, ROM and power").click();
  const saved = await downloaded(page, "Download the machine");
  shell.write("saved.xval", saved);
  expect(shell.xval(["debug", "saved.xval"], "print Q\n").stdout).toContain("Q = 1986");
  await button(page, "Restart").click();
  await expect(screen(page)).not.toContainText("1987");
  await drop(page, { "saved.xval": saved });
  await expect(screen(page)).toContainText("1987");
  await drop(page, { "old.xval": readFileSync(inRepository("tests/data/version-1.xval")) });
  await expect(screen(page)).not.toContainText("1987");
  await expect(problem(page)).toBeEmpty();
});

test("a ROM of one's own is run, and outlasts a reload", async ({ page, shell }) => {
  const path = shell.write("own.rom", "");
  shell.xval(["rom", "export", path]);
  const rom = readFileSync(path);
  // The vector at 65530 is for an interrupt that never comes.
  rom[65530 - 0xd000] = 123;
  await drop(page, { "own.rom": rom });
  await expect(page.getByText("now runs the ROM in own.rom")).toBeVisible();
  await typeOnApple(page, "PRINT PEEK(65530)\n");
  await expect(screen(page)).toContainText("123");
  await page.waitForTimeout(2500);
  await page.reload();
  await expect(screen(page)).toContainText("123");
});

for (const [name, contents, args] of [
  ["curly.bas", "10 PRINT “HI”", ["run", "curly.bas"]],
  ["short.dsk", "x".repeat(1000), ["run", "--disk", "short.dsk"]],
  ["cut.xval", "XVALMACH....", ["debug", "cut.xval"]],
  ["small.rom", "x".repeat(100), ["debug", "--rom", "small.rom"]],
] as const) {
  test(`a bad ${name} gets the command's message`, async ({ page, shell }) => {
    shell.write(name, contents);
    const message = shell.xval([...args]).stderr.replace(/^error: /, "");
    await drop(page, { [name]: contents });
    await expect(problem(page)).toContainText(message.trim());
    await typeOnApple(page, "PRINT 5 * 5\n");
    await expect(screen(page)).toContainText("25");
  });
}
