// Takes in whatever file the user gives.

import type { NamedFile, Opened } from "../../generated/xval_web";
import { openTables } from "../data/data";
import { fromFile, MAX_LENGTH, open } from "../editor/programs";
import { readFile } from "../files";
import { tell } from "../parts/notices";
import { showsMachine, view } from "../route";
import { ask } from "../worker/spawn";
import { load, status, withApple } from "./machine";
import { replacingDisks } from "./stored-machines";

/** Above the library's own limits for programs, disks and machines, whose messages say more. */
const MAX_MEGABYTES = 16;

export async function openProgram(name: string, opened: Opened): Promise<void> {
  if (opened.text.length > MAX_LENGTH) {
    throw new Error(`${name} has over ${MAX_LENGTH >> 10} KB of text, the most that the editor holds`);
  }
  if (!open(fromFile(name, opened))) return;
  await load();
  const caveat = " Its listing lacks some of its bytes, such as machine code, so editing it drops those.";
  tell(`${name} is loaded.${opened.isExact ? "" : caveat}`);
}

export async function insertDisk(drive: number, file: File): Promise<void> {
  const image = await readFile(file, MAX_MEGABYTES);
  await replacingDisks(() => withApple((apple) => apple.insert(drive, image)));
}

export async function useRom(file: File): Promise<void> {
  const rom = await readFile(file, MAX_MEGABYTES);
  await withApple((apple) => apple.useRom(rom));
  tell(`The machine now runs the ROM in ${file.name}.`);
}

async function boot(disks: NamedFile[]): Promise<void> {
  if (disks.length > 2) throw new Error(`The machine has two drives, and there are ${disks.length} disks.`);
  await replacingDisks(() =>
    withApple(async (apple) => {
      for (const [drive, image] of disks.entries()) await apple.insert(drive, image);
      await apple.restart(true, status.value?.hasLanguageCard ?? false);
    }),
  );
}

export async function openFiles(files: File[]): Promise<void> {
  const kindOf = async (file: File) => {
    const start = new Uint8Array(await file.slice(0, 64).arrayBuffer());
    return ask((library) => library.kindOf({ name: file.name, bytes: start }));
  };
  const kinds = await Promise.all(files.map(kindOf));
  const ofKind = (kind: (typeof kinds)[number]) => files.filter((_, index) => kinds[index] === kind);
  const read = (kind: (typeof kinds)[number]) =>
    Promise.all(ofKind(kind).map((file) => readFile(file, MAX_MEGABYTES)));

  if (view.value === "data" || ofKind("table").length === files.length) {
    location.hash = "data";
    return openTables(files);
  }
  if (kinds.includes("table") || (["rom", "machine", "program"] as const).some((kind) => ofKind(kind)[1])) {
    throw new Error("Open tables apart from other files, and one program, ROM or saved machine at a time.");
  }
  if (!showsMachine.value) location.hash = "machine";
  for (const file of ofKind("rom")) await useRom(file);
  for (const file of await read("machine"))
    await replacingDisks(() => withApple((apple) => apple.resume(file)));
  if (kinds.includes("disk")) await boot(await read("disk"));
  for (const file of await read("program")) {
    await openProgram(file.name, await ask((library) => library.readProgram(file)));
  }
}
