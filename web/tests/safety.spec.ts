import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import type { Page } from "@playwright/test";
import {
  button,
  downloaded,
  drop,
  editor,
  expect,
  openMachine,
  PAGE,
  problem,
  run,
  screen,
  state,
  test,
  typeOnApple,
  write,
} from "./support";

const linkTo = (program: string | Buffer, rest = "") =>
  `${PAGE}#program=${gzipSync(program).toString("base64url")}${rest}`;

async function storedTexts(page: Page): Promise<string[]> {
  const texts: string[] = [];
  await button(page, "Open").click();
  const programs = page.locator(".stored li > :first-child").filter({ hasNotText: "machine" });
  const count = await programs.count();
  for (let index = 0; index < count; index++) {
    await programs.nth(index).click();
    texts.push(await editor(page).innerText());
    await button(page, "Open").click();
  }
  await button(page, "Close").click();
  return texts.map((text) => text.trim()).sort();
}

test("the program and the machine survive a reload", async ({ page }) => {
  await openMachine(page);
  await typeOnApple(page, "K = 77: PRINT K + 1\n");
  await expect(screen(page)).toContainText("78");
  await page.waitForTimeout(2500);
  await write(page, "10 REM HALF WRIT");
  await page.reload();
  await expect(editor(page)).toHaveText("10 REM HALF WRIT");
  await expect(screen(page)).toContainText("78");
  await typeOnApple(page, "PRINT K * 2\n");
  await expect(screen(page)).toContainText("154");
});

test("a link, NEW and a line typed on the Apple all leave the user's program whole", async ({ page }) => {
  await openMachine(page);
  await run(page, "10 rem mine");
  await typeOnApple(page, "20 END\n");
  await expect(editor(page)).toContainText("20 END");
  await typeOnApple(page, "NEW\n");
  await page.goto(linkTo('10 PRINT "THEIRS"', "&run&name=hello"));
  await expect(screen(page)).toContainText("THEIRS");
  await write(page, "10 REM THEIRS, EDITED");
  await page.reload();
  await expect(editor(page)).toHaveText("10 REM THEIRS, EDITED");
  expect(await storedTexts(page)).toEqual(["10 REM MINE\n20 END", "10 REM THEIRS, EDITED", "10 rem mine"]);
});

test("a link that runs leaves the user's machine to go back to", async ({ page }) => {
  await openMachine(page);
  await typeOnApple(page, "POKE 800,55: PRINT PEEK(800) + 1\n");
  await expect(screen(page)).toContainText("56");
  await page.goto(linkTo('10 POKE 800,0: PRINT "THEIRS"', "&run"));
  await expect(screen(page)).toContainText("THEIRS");
  await button(page, "Open").click();
  await page.getByRole("button", { name: /^An earlier machine/ }).click();
  await expect(screen(page)).toContainText("56");
  await typeOnApple(page, "PRINT PEEK(800) * 2\n");
  await expect(screen(page)).toContainText("110");
});

test("two tabs that edit one program keep both versions", async ({ page, context }) => {
  await openMachine(page);
  await write(page, "10 REM COMMON");
  const other = await context.newPage();
  await openMachine(other);
  await expect(editor(other)).toHaveText("10 REM COMMON");
  await write(other, "10 REM SECOND");
  await page.bringToFront();
  await page.waitForFunction(() => JSON.stringify(localStorage).includes("SECOND"));
  await write(page, "10 REM FIRST");
  await expect(page.getByText("Another tab has changed this program")).toBeVisible();
  expect(await storedTexts(page)).toEqual(["10 REM FIRST", "10 REM SECOND"]);
});

test("a disk that was written to outlasts a reload, and its replacement", async ({ page }) => {
  await openMachine(page);
  await button(page, "Share").click();
  const disk = await downloaded(page, "Download it on a disk image");
  await page.getByText("Disks, ROM and power").click();
  const insert = (name: string) =>
    page
      .locator("fieldset input")
      .first()
      .setInputFiles({ name, mimeType: "application/octet-stream", buffer: disk });
  await insert("work.dsk");
  // Turns the motor on, writes over part of track 0, and turns it off.
  await run(
    page,
    '10 X = PEEK(49385): FOR W = 1 TO 300: NEXT : POKE 49391,170: FOR W = 1 TO 20: POKE 49389,170:X = PEEK(49388): NEXT :X = PEEK(49390):X = PEEK(49384): PRINT "WRITTEN"',
  );
  await expect(screen(page)).toContainText("WRITTEN");
  const written = await downloaded(page, "Download the disk");
  expect(written.equals(disk)).toBe(false);
  await insert("next.dsk");
  await expect(page.getByText("Drive 1: next.dsk")).toBeVisible();
  await page.reload();
  await button(page, "Open").click();
  await page.getByRole("button", { name: /^The machine with work.dsk/ }).click();
  await page.getByText("Disks, ROM and power").click();
  await expect(page.getByText("Drive 1: work.dsk")).toBeVisible();
  expect((await downloaded(page, "Download the disk")).equals(written)).toBe(true);
});

test("when storage fails the page says so, and asks before losing the program", async ({ page }) => {
  await page.addInitScript(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await openMachine(page);
  await run(page, "10 PRINT 4 * 4");
  await expect(problem(page)).toContainText("not storing your work");
  await expect(screen(page)).toContainText("16");
  const asked = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await Promise.all([asked, drop(page, { "other.bas": "10 END" })]);
  await expect(editor(page)).toHaveText("10 PRINT 4 * 4");
});

test("a huge link and a cut one are refused", async ({ page }) => {
  await page.goto(linkTo(Buffer.alloc(200 << 20, "1")));
  await expect(problem(page)).toContainText("too big");
  await page.goto(linkTo("10 PRINT 1").slice(0, -6));
  await expect(problem(page)).toContainText("cut short");
  await expect(state(page)).toContainText("At the prompt");
});

test("a link with any one character altered opens or is refused", async ({ page }) => {
  const link = linkTo('10 PRINT "HELLO"', "&name=a%20b&run");
  for (let place = link.indexOf("#") + 1; place < link.length; place += 3) {
    await page.goto("about:blank");
    await page.goto(link.slice(0, place) + "%A=&_"[place % 5] + link.slice(place + 1));
    const settled = [
      problem(page),
      state(page).getByText("At the prompt"),
      button(page, "Replay the whole study"),
    ];
    await expect(
      settled
        .reduce((either, next) => either.or(next))
        .filter({ visible: true })
        .first(),
    ).toBeVisible();
  }
});

test("names and programs stay text", async ({ page }) => {
  const markup = "<IMG SRC=X ONERROR=ALERT(1)>";
  await page.goto(linkTo(`10 A$ = "${markup}": PRINT A$`, `&run&name=${encodeURIComponent(`"${markup}`)}`));
  await expect(screen(page)).toContainText(markup);
  await expect(page.getByLabel("The program's name")).toHaveValue(`"${markup}`);
  await button(page, "Share").click();
  await expect(page.getByLabel("HTML, to embed")).toHaveValue(/^<iframe [^<>]*><\/iframe>$/);
  await expect(page.locator("img")).toHaveCount(0);
});

test("from a static host, a shared link runs, and so does its frame in another page", async ({ page }) => {
  let embedding = "";
  const server = createServer((request, response) => {
    response.setHeader("Content-Type", "text/html");
    response.end(
      request.url === "/xval" ? readFileSync(new URL(PAGE)) : `<link rel=icon href=data:,>${embedding}`,
    );
  });
  await new Promise<void>((listening) => server.listen(0, "127.0.0.1", listening));
  const host = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  try {
    await page.goto(`${host}/xval#machine`);
    await write(page, "10 PRINT 12 * 12");
    await button(page, "Share").click();
    await expect(page.getByLabel("Link")).toHaveValue(/program=/);
    const link = await page.getByLabel("Link").inputValue();
    embedding = await page.getByLabel("HTML, to embed").inputValue();
    await page.goto(`${host}/lesson`);
    await expect(page.frameLocator("iframe").locator(".screen-text")).toContainText("144");
    await expect(page.frameLocator("iframe").getByRole("navigation")).toHaveCount(0);
    await page.goto(link);
    await expect(screen(page)).toContainText("144");
  } finally {
    server.closeAllConnections();
    server.close();
  }
});
