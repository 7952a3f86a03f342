// Where the tests and the benchmarks find the page, the command and the browser.

import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const PAGE = new URL("../dist/index.html", import.meta.url).href;

export const inRepository = (path: string): string =>
  fileURLToPath(new URL(`../../${path}`, import.meta.url));

export const launchOptions = {
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
};
