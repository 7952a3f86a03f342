// Keeps each tab's machine in the browser, so that a reload or a new disk loses nothing.

import { createStore, del, get, set, update, values } from "idb-keyval";
import { storageHasFailed } from "../parts/notices";
import { isEmbedded } from "../route";
import type { Snapshot } from "../worker/emulator";
import { forgetLoaded, hasUnsavedWrites, withApple } from "./machine";

export interface StoredMachine extends Snapshot {
  id: string;
  time: number;
  /** Whether a link took its place. */
  wasSetAside?: boolean;
}

const THIS_TAB = "xval.machine";
const INTERVAL = 1000;
/** Machines that hold no work are forgotten when this many are newer. */
const MAX_PLAIN = 20;

let opened: ReturnType<typeof createStore> | undefined;
const store = () => {
  opened ??= createStore("xval", "machines");
  return opened;
};

/** The entry that this tab writes to, as the tab last saw it. */
let own: Pick<StoredMachine, "id" | "time"> | undefined;
let holdsWrittenDisk = false;
let queue = Promise.resolve();

const hasWrittenDisk = (machine: Snapshot): boolean => machine.written.includes(true);

const holdsWork = (machine: StoredMachine): boolean =>
  hasWrittenDisk(machine) || Boolean(machine.wasSetAside && machine.wasTypedOn);

/** Writes the tab's entry. Returns false, having changed nothing, if another tab has written it since. */
async function write(snapshot: Snapshot): Promise<boolean> {
  const entry = { ...snapshot, id: own?.id ?? String(Math.random()), time: Date.now() };
  let isOurs = true;
  const replace = (old?: StoredMachine): StoredMachine => {
    isOurs = !old || old.time === own?.time;
    return old && !isOurs ? old : entry;
  };
  await update(entry.id, replace, store());
  own = isOurs ? { id: entry.id, time: entry.time } : undefined;
  if (isOurs) sessionStorage.setItem(THIS_TAB, entry.id);
  return isOurs;
}

function keep(atOnce: boolean): Promise<void> {
  queue = queue.then(async () => {
    const snapshot = await withApple((apple) => apple.snapshot(atOnce));
    if (!snapshot) return;
    holdsWrittenDisk = hasWrittenDisk(snapshot);
    try {
      if (!(await write(snapshot))) await write(snapshot);
    } catch {
      storageHasFailed.value = true;
    }
  });
  return queue;
}

/** Does something that takes disks out of the machine, having stored any that were written to. */
export async function replacingDisks(action: () => Promise<unknown>): Promise<void> {
  if (!isEmbedded) await keep(true);
  if (holdsWrittenDisk) {
    const question =
      "A disk has been written to, and this browser can't store it. Go on and lose the changes?";
    if (storageHasFailed.value && !confirm(question)) throw new Error("The disks are still in the machine.");
  }
  await action();
  if (holdsWrittenDisk) own = undefined;
  forgetLoaded();
}

/** Leaves the machine as it is in storage, and starts another. */
export function setMachineAside(): Promise<void> {
  return replacingDisks(async () => {
    const stored = own && (await get<StoredMachine>(own.id, store()));
    if (stored) await set(stored.id, { ...stored, wasSetAside: true }, store());
    own = undefined;
    await withApple((apple) => apple.restart(false, false));
  });
}

async function newestFirst(): Promise<StoredMachine[]> {
  return (await values<StoredMachine>(store())).sort((a, b) => b.time - a.time);
}

export const machinesWithWork = async (): Promise<StoredMachine[]> => (await newestFirst()).filter(holdsWork);

export const deleteMachine = (id: string): Promise<void> => del(id, store());

export async function restore(machine: StoredMachine): Promise<void> {
  await withApple((apple) => apple.restore(machine));
  own = { id: machine.id, time: machine.time };
  holdsWrittenDisk = hasWrittenDisk(machine);
  sessionStorage.setItem(THIS_TAB, machine.id);
}

export async function reopen(machine: StoredMachine): Promise<void> {
  await replacingDisks(async () => {});
  // It may be this tab's own, and newer now.
  await restore((await get<StoredMachine>(machine.id, store())) ?? machine);
}

/** Brings back this tab's machine, if it had one, and stores it from now on. */
export async function startKeeping(): Promise<boolean> {
  let last: StoredMachine | undefined;
  try {
    const all = await newestFirst();
    last = all.find(({ id }) => id === sessionStorage.getItem(THIS_TAB));
    const plain = all.filter((machine) => machine !== last && !holdsWork(machine));
    await Promise.all(plain.slice(MAX_PLAIN).map(({ id }) => deleteMachine(id)));
  } catch {
    storageHasFailed.value = true;
  }
  setInterval(() => keep(false), INTERVAL);
  document.addEventListener("visibilitychange", () => document.hidden && keep(true));
  addEventListener("beforeunload", (event) => {
    if (hasUnsavedWrites.value || (storageHasFailed.value && holdsWrittenDisk)) event.preventDefault();
  });
  if (last) await restore(last);
  return last !== undefined;
}
