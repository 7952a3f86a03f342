import { execFileSync } from "node:child_process";
import { defineConfig, type Plugin } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

/** Imports `FILE?xz` as the file compressed, in base 64. That is a quarter smaller than gzip makes it. */
const xzImports: Plugin = {
  name: "xz-imports",
  enforce: "pre",
  load(id) {
    if (!id.endsWith("?xz")) return null;
    const file = id.slice(0, -"?xz".length);
    const packed = execFileSync("xz", ["--stdout", "-7e", "--check=crc32", file], { maxBuffer: 1 << 26 });
    return `export default "${packed.toString("base64")}"`;
  },
};

export default defineConfig({
  plugins: [xzImports, viteSingleFile()],
  // A page opened from a file can start only classic workers.
  worker: { format: "iife" },
  build: { modulePreload: false, rolldownOptions: { checks: { pluginTimings: false } } },
  logLevel: "warn",
});
