import { defineConfig } from "@playwright/test";
import { launchOptions } from "./tests/programs";

export default defineConfig({
  testDir: "tests",
  timeout: 120_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions, viewport: { width: 1366, height: 768 } },
});
