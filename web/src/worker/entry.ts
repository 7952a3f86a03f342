// All that a worker offers the page.

import { expose, proxy } from "comlink";
import * as library from "../../generated/xval_web";
import { Emulator } from "./emulator";

export interface Progress {
  done: number;
  total: number;
  pixels: Uint8Array;
}

const calls = {
  async start(module: WebAssembly.Module): Promise<void> {
    await library.default({ module_or_path: module });
  },
  emulator: (onReferenceCore: boolean) => proxy(new Emulator(onReferenceCore)),

  findings: library.findings,
  highlights: library.highlights,
  renumber: library.renumber,
  readProgram: library.readProgram,
  programOnDisk: library.programOnDisk,
  kindOf: library.kindOf,
  papersDesign: library.papersDesign,
  poster: library.poster,

  // Each of these holds its worker until it is done.
  replay: (design: library.Design) =>
    library.replay(design, (done: number, total: number, pixels: Uint8Array) =>
      postMessage({ progress: { done, total, pixels } satisfies Progress }),
    ),
  replayListing: library.replayListing,
  headings: library.headings,
  fit: library.fit,
  profile: library.profile,
  audit: library.audit,
};

export type Calls = typeof calls;

expose(calls);
