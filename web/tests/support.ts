// What the tests share. Every test fails on a console error, an uncaught exception or a request.

import { type SpawnSyncReturns, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test as base, expect, type Locator, type Page } from "@playwright/test";
import type axe from "axe-core";
import { inRepository, PAGE } from "./programs";

export { expect, inRepository, PAGE };

/** A folder of the test's own, in which it runs the command. */
export class Shell {
  constructor(private readonly folder: string) {
    mkdirSync(folder, { recursive: true });
  }

  write(name: string, contents: string | Buffer): string {
    writeFileSync(join(this.folder, name), contents);
    return join(this.folder, name);
  }

  xval(args: string[], input = ""): SpawnSyncReturns<string> {
    const binary = process.env.XVAL ?? inRepository("target/debug/xval");
    const result = spawnSync(binary, args, { cwd: this.folder, input, encoding: "utf8", maxBuffer: 1 << 28 });
    if (result.error) throw result.error;
    return result;
  }
}

export const test = base.extend<{ shell: Shell }>({
  context: async ({ context }, use) => {
    const faults: string[] = [];
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    context.on("weberror", (error) => faults.push(String(error.error())));
    context.on("request", (request) => {
      const isOwn = request.isNavigationRequest() || /^(blob|data):/.test(request.url());
      if (!isOwn) faults.push(`a request for ${request.url()}`);
    });
    await use(context);
    expect(faults).toEqual([]);
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads the pattern for the fixtures needed
  shell: ({}, use, info) => use(new Shell(info.outputPath())),
});

export const button = (page: Page | Locator, name: string): Locator =>
  page.getByRole("button", { name, exact: true });
export const screen = (page: Page): Locator => page.locator(".screen-text");
export const state = (page: Page): Locator => page.locator(".state");
export const editor = (page: Page): Locator =>
  page.getByRole("textbox", { name: "The program", exact: true });
export const problem = (page: Page): Locator => page.getByRole("alert");

export async function openMachine(page: Page): Promise<void> {
  await page.goto(`${PAGE}#machine`);
  await expect(state(page)).toContainText("At the prompt");
}

export async function write(page: Page, listing: string): Promise<void> {
  await editor(page).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(listing);
}

export async function run(page: Page, listing: string): Promise<void> {
  await write(page, listing);
  await button(page, "Run").click();
}

export async function typeOnApple(page: Page, text: string): Promise<void> {
  await page.getByLabel("The Apple's keyboard").focus();
  await page.keyboard.type(text);
}

export async function drop(page: Page, files: Record<string, string | Buffer>): Promise<void> {
  const packed = Object.entries(files).map(([name, file]) => ({
    name,
    file: Buffer.from(file).toString("base64"),
  }));
  const dataTransfer = await page.evaluateHandle((packed) => {
    const transfer = new DataTransfer();
    for (const { name, file } of packed) {
      transfer.items.add(new File([Uint8Array.from(atob(file), (code) => code.charCodeAt(0))], name));
    }
    return transfer;
  }, packed);
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

export async function downloaded(page: Page, name: string): Promise<Buffer> {
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, name).click()]);
  return readFileSync(await download.path());
}

/** The colour of a point of the Apple's screen, in pixels of 560 by 192. */
export const colourAt = (page: Page, x: number, y: number): Promise<number[]> =>
  page.locator("canvas").evaluate(
    (canvas: HTMLCanvasElement, [x = 0, y = 0]) => {
      return [
        ...(canvas
          .getContext("2d")
          ?.getImageData(2 * x, 4 * y, 1, 1)
          .data.slice(0, 3) ?? []),
      ];
    },
    [x, y],
  );

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

/** A report's frame runs no script, axe's included, so reports are checked as pages of their own. */
export async function expectAccessible(page: Page): Promise<void> {
  await page.evaluate(AXE);
  const { violations } = await page.evaluate(() =>
    (globalThis as unknown as { axe: typeof axe }).axe.run({ iframes: false, preload: false }),
  );
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
  expect(found).toEqual([]);
  const overflow = await page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  expect(overflow, "the page scrolls sideways").toBeLessThanOrEqual(0);
}
