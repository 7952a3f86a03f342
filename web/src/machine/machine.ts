// The page's side of the machine: what it last showed, and what can be asked of it.

import { batch, computed, effect, signal } from "@preact/signals";
import type { Remote } from "comlink";
import type { Inspection, Status } from "../../generated/xval_web";
import { adoptFromApple, breakpoints, openings, program, programFile } from "../editor/programs";
import type { Pixels } from "../parts/monitor";
import { complain, messageOf } from "../parts/notices";
import { fragment, showsMachine } from "../route";
import type { Emulator, Frame } from "../worker/emulator";
import { resident } from "../worker/spawn";
import { play } from "./speaker";

/** Milliseconds between looks at the variables while the machine runs. */
const INSPECTION = 250;
const MAX_LOG = 200;
const MAX_UNANNOUNCED = 1000;
export const MAX_TRANSCRIPT = 100_000;

const onReferenceCore = fragment.value.get("core") === "reference";
const started = resident.then(async ({ calls }) => ({ emulator: await calls.emulator(onReferenceCore) }));

/** Does something with the machine. Calls reach it in the order in which they are made. */
export async function withApple<T>(action: (emulator: Remote<Emulator>) => Promise<T>): Promise<T> {
  return action((await started).emulator as unknown as Remote<Emulator>);
}

export const status = signal<Status | undefined>(undefined);
export const activity = computed(() => status.value?.activity);
export const pixels = signal<Pixels | undefined>(undefined);
export const inspection = signal<Inspection | undefined>(undefined);
export const drives = signal<Frame["drives"]>([]);
export const hasUnsavedWrites = signal(false);
export const lastRun = signal<Frame["lastRun"]>(undefined);
/** The debugger's commands and answers. */
export const log = signal<string[]>([]);
/** What the Apple has printed that has not been announced. */
export const unannounced = signal("");
/** The end of what it has printed, on the screen or the printer, since the last run began. */
export const transcript = signal("");
export const fullSpeed = signal(false);

/** The editor's text when the machine last had the same program. */
const loadedText = signal<string | undefined>(undefined);
export const editorIsLoaded = computed(() => loadedText.value === program.value.text);

effect(() => {
  const isOn = fullSpeed.value;
  void withApple((apple) => apple.setFullSpeed(isOn));
});

// The stops that were set for one program mean nothing in the next.
effect(() => {
  void openings.value;
  void withApple((apple) => apple.deletePoints());
});

effect(() => {
  const lines = breakpoints.value;
  void withApple((apple) => apple.setBreakpoints(lines));
});

/** Copies the editor's program, and its breakpoints, to the machine. */
export function load(): Promise<void> {
  const [file, { text }] = [programFile(), program.value];
  return withApple(async (apple) => {
    await apple.load(file);
    await apple.setBreakpoints(breakpoints.value);
    loadedText.value = text;
  });
}

export function forgetLoaded(): void {
  loadedText.value = undefined;
}

export async function run(replies: string[] = []): Promise<void> {
  await load();
  transcript.value = "";
  await withApple((apple) => apple.run(replies));
}

/** One of the debugger's commands. At the prompt, it applies to the editor's program. */
export async function command(line: string): Promise<void> {
  const isIdle = activity.value === "prompt";
  if (isIdle && !editorIsLoaded.value && program.value.text.trim()) await load();
  await withApple(async (apple) => {
    const before = (await apple.inspect()).breakpoints;
    await apple.command(line);
    inspection.value = await apple.inspect();
    const after = inspection.value.breakpoints;
    if (String(after) !== String(before)) breakpoints.value = after;
  });
}

/** The same, with any refusal shown in the log. */
export async function typedCommand(line: string): Promise<void> {
  try {
    await command(line);
  } catch (error) {
    show(await withApple((apple) => apple.frame()));
    log.value = [...log.value, `error: ${messageOf(error)}`];
  }
}

function show(frame: Frame): void {
  play(frame.sound);
  if (frame.warning) complain(frame.warning);
  batch(() => {
    status.value = frame.status;
    hasUnsavedWrites.value = frame.hasUnsavedWrites;
    if (frame.pixels) pixels.value = frame.pixels;
    if (frame.output) {
      unannounced.value = (unannounced.value + frame.output).slice(-MAX_UNANNOUNCED);
      transcript.value = (transcript.value + frame.output).slice(-MAX_TRANSCRIPT);
    }
    if (frame.log.length > 0) log.value = [...log.value, ...frame.log].slice(-MAX_LOG);
    if (String(frame.drives) !== String(drives.value)) drives.value = frame.drives;
    if (frame.lastRun?.seconds !== lastRun.value?.seconds) lastRun.value = frame.lastRun;
    if (frame.changed) {
      adoptFromApple(frame.changed.program, frame.changed.before);
      loadedText.value = program.value.text;
    }
  });
}

/** Shows the machine each time the display is refreshed, for as long as the page is open. */
export async function follow(): Promise<never> {
  let inspected = 0;
  for (;;) {
    const now = await new Promise<number>(requestAnimationFrame);
    if (!showsMachine.value) continue;
    const frame = await withApple((apple) => apple.frame());
    const hasNews = frame.log.length > 0 || frame.status.activity !== activity.value;
    show(frame);
    if (hasNews || (now - inspected > INSPECTION && activity.value !== "paused")) {
      inspected = now;
      inspection.value = await withApple((apple) => apple.inspect());
    }
  }
}
