// A program in a link's fragment, which browsers send to no server.

import { compress, expand, fromBase64, toBase64 } from "../bytes";
import { fromFile, MAX_LENGTH, open, type Program, program, programFile } from "../editor/programs";
import { isEmbedded, replaceView } from "../route";
import { ask } from "../worker/spawn";
import { fullSpeed, run } from "./machine";
import { setMachineAside } from "./stored-machines";

const MAX_NAME = 80;

/** The address of the page with the editor's program, and any flags such as `run`. */
export async function linkToProgram(...flags: string[]): Promise<string> {
  const packed = toBase64(await compress(new Uint8Array(programFile().bytes)));
  const fields = new URLSearchParams({ name: program.value.name, program: packed });
  return `${location.href.split("#")[0]}#${[...flags, fields].join("&")}`;
}

async function unpack(packed: string, name: string): Promise<Program> {
  let bytes: Uint8Array;
  try {
    if (packed.length > 2 * MAX_LENGTH) throw new RangeError(`it is over ${MAX_LENGTH >> 9} KB long`);
    bytes = await expand(fromBase64(packed), MAX_LENGTH);
  } catch (error) {
    const reason =
      error instanceof RangeError
        ? `${error.message}, too big to be a program for 48K`
        : "it has been cut short or altered";
    throw new Error(`The link can't be opened: ${reason}.`);
  }
  // A listing opens even if it is faulty, since it may have been sent to ask why.
  if (!bytes.includes(0)) return { name, text: new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n") };
  return { ...fromFile(name, await ask((library) => library.readProgram({ name, bytes }))), name };
}

export async function followLink(fields: URLSearchParams): Promise<void> {
  const packed = fields.get("program");
  if (packed === null) return;
  // A reload should bring back the user's edits, not the link's program.
  if (!isEmbedded) replaceView("machine");
  if (!open(await unpack(packed, fields.get("name")?.slice(0, MAX_NAME) || "from a link"))) return;
  fullSpeed.value = fields.has("fast");
  // A stranger's program gets a machine of its own, without the user's disks.
  if (fields.has("run")) {
    await setMachineAside();
    await run();
  }
}
