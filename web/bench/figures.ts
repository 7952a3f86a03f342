import { existsSync, readdirSync, readFileSync } from "node:fs";
import type { Browser, Page } from "@playwright/test";
import { button, expect, inRepository, PAGE, run, type Shell, state, test } from "../tests/support";

const REPEATS = Number(process.env.REPEATS ?? 3);
/** The length of each benchmark program's run, as in `cargo bench`. */
const CYCLES = 4e9;
const NUMERIC = inRepository("../shared/bench/numeric.bas");

async function best(measure: () => number | Promise<number>): Promise<number> {
  const seconds: number[] = [];
  while (seconds.length < REPEATS) seconds.push(await measure());
  return Math.min(...seconds);
}

function timeCommand(shell: Shell, args: string[]): number {
  const began = performance.now();
  expect(shell.xval(args).status).toBe(0);
  return (performance.now() - began) / 1000;
}

/** Loads the page afresh, with nothing translated. */
async function openAtFullSpeed(page: Page, core = "fast"): Promise<void> {
  await page.goto("about:blank");
  await page.goto(`${PAGE}#machine&core=${core}`);
  await expect(state(page)).toContainText("At the prompt");
  await page.getByLabel("Full speed").check();
}

/** Seconds for a million cycles, by the page's own account of a run. */
async function timePage(page: Page, listing: string): Promise<number> {
  await run(page, listing);
  await expect(state(page)).not.toContainText("The last run");
  await expect(state(page)).toContainText("The last run");
  const [cycles = 0, seconds = 0] = ((await state(page).innerText()).match(/\d[\d,.]*/g) ?? []).map(
    (figure) => Number(figure.replaceAll(",", "")),
  );
  return (seconds / cycles) * 1e6;
}

const megahertz = (pace: number): string => `${Math.round(1 / pace).toLocaleString("en")} MHz`;

test("the study", async ({ page, shell }) => {
  const native = await best(() => timeCommand(shell, ["replay", "--jobs", "1"]));
  const browser = await best(async () => {
    await page.goto("about:blank");
    await page.goto(PAGE);
    await button(page, "Replay the whole study").click();
    return Number(/[\d.]+/.exec(await page.getByText(/^Replayed in/).innerText()));
  });
  console.log(
    `the study: ${browser} s, ${(browser / native).toFixed(2)} times the command's ${native.toFixed(2)} s`,
  );
});

test("the two cores", async ({ page }) => {
  test.skip(!existsSync(NUMERIC), "there is no numeric.bas");
  const listing = readFileSync(NUMERIC, "utf8");
  const warm = async (core: string) => {
    await openAtFullSpeed(page, core);
    await timePage(page, listing);
    return best(() => timePage(page, listing));
  };
  const [fast, reference] = [await warm("fast"), await warm("reference")];
  const ratio = (reference / fast).toFixed(1);
  console.log(
    `numeric.bas, warm: ${megahertz(fast)}, ${ratio} times the reference core's ${megahertz(reference)}`,
  );
});

for (const name of readdirSync(inRepository("benches/programs")).filter((name) => name.endsWith(".bas"))) {
  const source = readFileSync(inRepository(`benches/programs/${name}`), "utf8");
  if (!/INPUT R\b/.test(source)) continue;
  test(name, async ({ page, shell }) => {
    const withRounds = (rounds: number) => source.replace(/INPUT R\b/, `R = ${rounds}`);
    const cyclesOf = (rounds: number): number =>
      JSON.parse(shell.xval(["run", shell.write(name, withRounds(rounds)), "--format", "json"]).stdout)
        .cycles;
    const rounds = Math.ceil(CYCLES / ((cyclesOf(4) - cyclesOf(2)) / 2));
    const millions = cyclesOf(rounds) / 1e6;
    const native = (await best(() => timeCommand(shell, ["run", name]))) / millions;
    const browser = await best(async () => {
      await openAtFullSpeed(page);
      return timePage(page, withRounds(rounds));
    });
    const share = Math.round((100 * native) / browser);
    console.log(`${name}, from cold: ${megahertz(browser)}, ${share}% of the command's ${megahertz(native)}`);
  });
}

/** The resident memory of the browser's pages and their workers, in MB, from Linux's /proc. */
async function residentMemory(browser: Browser): Promise<number> {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send("SystemInfo.getProcessInfo");
  await session.detach();
  const sizes = processInfo
    .filter(({ type }) => type === "renderer")
    .map(({ id }) => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))?.[1]));
  return Math.round(sizes.reduce((sum, size) => sum + size, 0) / 1024);
}

test("true speed", async ({ page, browser }) => {
  await page.goto(`${PAGE}#machine`);
  // A steady tone, and a character that differs in every frame.
  const code = "173,48,192,238,0,4,162,200,202,208,253,76,0,3";
  await run(page, `10 TEXT : FOR A = 768 TO 781: READ B: POKE A,B: NEXT : CALL 768: DATA ${code}`);
  await page.waitForTimeout(2000);
  const counts = await page.evaluateHandle(() => {
    const counts = { since: performance.now(), frames: 0, gaps: 0, seconds: 0 };
    const { drawImage } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.drawImage = function (
      this: CanvasRenderingContext2D,
      ...args: unknown[]
    ) {
      counts.frames++;
      Reflect.apply(drawImage, this, args);
    };
    const { start } = AudioBufferSourceNode.prototype;
    let due: number | undefined;
    AudioBufferSourceNode.prototype.start = function (when = 0) {
      if (Math.abs(when - (due ?? when)) > 1e-6 || when < this.context.currentTime) counts.gaps++;
      counts.seconds += this.buffer?.duration ?? 0;
      due = when + (this.buffer?.duration ?? 0);
      start.call(this, when);
    };
    return counts;
  });
  const memory: number[] = [];
  while (memory.length < Number(process.env.MINUTES ?? 10)) {
    await page.waitForTimeout(60_000);
    memory.push(await residentMemory(browser));
  }
  const { frames, gaps, seconds, time } = await counts.evaluate((c) => ({
    ...c,
    time: performance.now() - c.since,
  }));
  console.log(`true speed: ${((1000 * frames) / time).toFixed(1)} frames a second`);
  console.log(`sound: ${seconds.toFixed(1)} s in ${(time / 1000).toFixed(1)} s, with ${gaps} gaps`);
  console.log(`memory each minute, in MB: ${memory.join(", ")}`);
});
