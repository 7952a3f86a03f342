// The fast core's WebAssembly back end against the reference core, by the tests that the native one passes.

import { readFileSync } from "node:fs";
import { expect, inRepository, test } from "./support";

const built = (suffix: string): Buffer =>
  readFileSync(inRepository(`web/target/agreement/xval_web_agreement${suffix}`));

test("the cores agree in the browser", async ({ page }) => {
  test.setTimeout(900_000);
  const passed = await page.evaluate(
    async ({ glue, module }) => {
      const tests = await import(URL.createObjectURL(new Blob([glue], { type: "text/javascript" })));
      await tests.default({ module_or_path: Uint8Array.from(atob(module), (code) => code.charCodeAt(0)) });
      const names = Object.keys(tests).filter((name) => name !== "default" && name !== "initSync");
      // One that fails throws, after its message has gone to the console.
      for (const name of names) tests[name]();
      return names;
    },
    { glue: built(".js").toString(), module: built("_bg.wasm").toString("base64") },
  );
  expect(passed).toEqual(expect.arrayContaining(["on_random_programs", "on_many_calls", "on_random_bytes"]));
});
