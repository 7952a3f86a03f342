// Starts workers.

import { signal } from "@preact/signals";
import { type Remote, wrap } from "comlink";
import { XzReadableStream } from "xz-decompress";
import packed from "../../generated/xval_web_bg.wasm?xz";
import { fromBase64 } from "../bytes";
import { messageOf } from "../parts/notices";
import type { Calls, Progress } from "./entry";
import Entry from "./entry?worker&inline";

export type Library = Remote<Calls>;

const unpacked = new Response(new XzReadableStream(new Blob([fromBase64(packed)]).stream()));
const module = unpacked.arrayBuffer().then((bytes) => WebAssembly.compile(bytes));

async function start(worker: Worker): Promise<{ calls: Library }> {
  const calls = wrap<Calls>(worker);
  await calls.start(await module);
  return { calls };
}

/** The worker that holds the machine, and answers quick questions between its slices. */
export const resident = start(new Entry());

export async function ask<T>(question: (library: Library) => Promise<T>): Promise<T> {
  return question((await resident).calls);
}

/** Long work, in a worker of its own that can be ended at any moment. */
export class Job<T> {
  readonly isRunning = signal(false);
  readonly progress = signal<Progress | undefined>(undefined);
  readonly result = signal<T | undefined>(undefined);
  readonly problem = signal("");
  /** How long the last result took. */
  seconds = 0;
  private worker?: Worker;

  async run(work: (library: Library) => Promise<T>): Promise<void> {
    this.clear();
    const began = performance.now();
    const worker = new Entry();
    this.worker = worker;
    this.isRunning.value = true;
    worker.addEventListener("message", ({ data }: MessageEvent<{ progress?: Progress }>) => {
      if (data.progress && this.worker === worker) this.progress.value = data.progress;
    });
    try {
      const result = await work((await start(worker)).calls);
      this.seconds = (performance.now() - began) / 1000;
      if (this.worker === worker) this.result.value = result;
    } catch (error) {
      if (this.worker === worker) this.problem.value = messageOf(error);
    }
    if (this.worker === worker) this.stop();
  }

  stop(): void {
    this.worker?.terminate();
    this.worker = undefined;
    this.isRunning.value = false;
  }

  clear(): void {
    this.stop();
    this.progress.value = undefined;
    this.result.value = undefined;
    this.problem.value = "";
  }
}
