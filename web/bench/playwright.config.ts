import { defineConfig } from "@playwright/test";
import { launchOptions } from "../tests/programs";

// Playwright is only the driver here: these print figures, and judge none.
export default defineConfig({
  testMatch: "figures.ts",
  outputDir: "../test-results",
  timeout: 0,
  expect: { timeout: 600_000 },
  workers: 1,
  reporter: "line",
  use: { launchOptions },
});
