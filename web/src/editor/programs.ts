// The program in the editor, and the user's others.
//
// Each is stored under a key of its own as soon as it is edited. Opening anything starts another, and a tab
// never writes over what it has not seen, so nothing is ever replaced but by editing it.

import { batch, signal } from "@preact/signals";
import type { NamedFile, Opened } from "../../generated/xval_web";
import { fromBase64, toBase64, utf8 } from "../bytes";
import { withoutExtension } from "../files";
import { storageHasFailed, tell } from "../parts/notices";
import { isEmbedded } from "../route";

export interface Program {
  name: string;
  text: string;
  /** In base 64, the tokenised file that `text` lists, where no listing would give the same bytes. */
  tokenised?: string;
  /** Where and when it was stored, once it has been. */
  key?: string;
  time?: number;
}

/** Several times the longest listing that fits in the machine. */
export const MAX_LENGTH = 256 << 10;
const PREFIX = "xval.program.";
const THIS_TAB = "xval.editor";
const FIRST: Program = {
  name: "hello",
  text: `10 REM PRESS RUN, OR OPEN AN EXAMPLE
20 HOME : GR
30 FOR Y = 0 TO 39: COLOR= 1 + Y * 3 / 8
40 W = INT(Y / 2): HLIN 19 - W,20 + W AT Y
50 NEXT Y
60 PRINT "HELLO FROM THE APPLE II+"
`,
};

function stored<T>(access: () => T): T | undefined {
  if (isEmbedded) return undefined;
  try {
    return access();
  } catch {
    storageHasFailed.value = true;
    return undefined;
  }
}

function parse(json: string | null): Program | undefined {
  try {
    const { name, text, ...rest } = JSON.parse(json ?? "");
    return typeof name === "string" && typeof text === "string" ? { name, text, ...rest } : undefined;
  } catch {
    return undefined;
  }
}

/** The newest first. */
export function storedPrograms(): Program[] {
  const keys = stored(() => Object.keys(localStorage).filter((key) => key.startsWith(PREFIX))) ?? [];
  const programs = keys.flatMap((key) => parse(localStorage.getItem(key)) ?? []);
  return programs.sort((a, b) => (b.time ?? 0) - (a.time ?? 0));
}

export const program = signal(
  stored(() => parse(sessionStorage.getItem(THIS_TAB))) ?? storedPrograms()[0] ?? FIRST,
);
/** Counts the programs opened, each of which starts the editor's history afresh. */
export const openings = signal(0);
/** The numbers of the lines to stop at. */
export const breakpoints = signal<number[]>([]);

let hasUnstoredEdits = false;
addEventListener("beforeunload", (event) => hasUnstoredEdits && event.preventDefault());

function show(shown: Program): void {
  program.value = shown;
  stored(() => sessionStorage.setItem(THIS_TAB, JSON.stringify(shown)));
}

function store(changed: Program): void {
  const before = program.value;
  const kept = stored(() => {
    const there = before.key ? parse(localStorage.getItem(before.key)) : undefined;
    const isOurs = there?.text === before.text && there.name === before.name;
    if (there && !isOurs)
      tell("Another tab has changed this program, so your version is kept beside that one.");
    const key = (isOurs && before.key) || PREFIX + Math.random().toString(36).slice(2);
    const entry = { ...changed, key, time: Date.now() };
    localStorage.setItem(key, JSON.stringify(entry));
    return entry;
  });
  hasUnstoredEdits = !kept && !isEmbedded;
  show(kept ?? { ...changed, key: undefined });
}

export const edit = (text: string): void => store({ name: program.value.name, text });

export const rename = (name: string): void => store({ ...program.value, name });

/** Returns false if the user would rather keep edits that could not be stored. */
export function open(opened: Program): boolean {
  const question =
    "This browser could not store the program in the editor. Go on and lose your changes to it?";
  if (hasUnstoredEdits && !confirm(question)) return false;
  hasUnstoredEdits = false;
  batch(() => {
    show(opened);
    breakpoints.value = [];
    openings.value++;
  });
  return true;
}

export function deleteProgram({ key }: Program): void {
  if (key) stored(() => localStorage.removeItem(key));
  if (key === program.value.key) show({ ...program.value, key: undefined });
}

export const fromFile = (name: string, { text, isExact, bytes }: Opened): Program => ({
  name: withoutExtension(name),
  text,
  tokenised: isExact ? undefined : toBase64(bytes),
});

export function programFile(): NamedFile {
  const { name, text, tokenised } = program.value;
  return { name: `${name || "program"}.bas`, bytes: tokenised ? fromBase64(tokenised) : utf8(text) };
}

/** Follows a change made on the Apple, whose program was listed as `before`. */
export function adoptFromApple(opened: Opened, before: string): void {
  const adopted = fromFile("from the Apple", opened);
  const rows = new Set(opened.text.split("\n"));
  const rowsLost = before.split("\n").filter((row) => !rows.has(row)).length;
  // NEW, LOAD and the like must not wipe the editor's program, nor a listing the way it was written.
  if (before && program.value.text === before && rowsLost <= 1) {
    store({ ...adopted, name: program.value.name });
  } else if (opened.text) {
    const known = storedPrograms().find(({ text }) => text === opened.text);
    if (open(known ?? adopted) && !known) store(adopted);
  }
}

/** The line number that a row of a listing starts with. */
export function lineNumber(row: string): number | undefined {
  const digits = /^\s*(\d[\d ]*)/.exec(row)?.[1];
  return digits ? Number(digits.replaceAll(" ", "")) : undefined;
}
