// The CodeMirror editor, kept in step with the program and the machine.

import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { lintKeymap } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, placeholder } from "@codemirror/view";
import { computed, effect } from "@preact/signals";
import { utf8 } from "../bytes";
import { shares } from "../debugger/profile";
import { showApple } from "../machine/keyboard";
import { activity, editorIsLoaded, inspection, run } from "../machine/machine";
import { attempt, complain } from "../parts/notices";
import { ask } from "../worker/spawn";
import { findings, underlines } from "./findings";
import { help } from "./help";
import { highlights } from "./highlights";
import { margin, numberedRows, setMarks } from "./margin";
import { breakpoints, edit, MAX_LENGTH, openings, program, programFile } from "./programs";

export async function runProgram(): Promise<void> {
  await run();
  showApple();
}

const extensions = [
  keymap.of([
    { key: "Mod-Enter", run: () => Boolean(attempt(runProgram)()) },
    ...defaultKeymap,
    ...historyKeymap,
    ...searchKeymap,
    ...lintKeymap,
  ]),
  history(),
  highlightSpecialChars(),
  highlights,
  underlines,
  help,
  margin,
  placeholder('10 PRINT "HELLO"'),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "The program", tabindex: "0" }),
  EditorState.changeFilter.of(({ newDoc }) => {
    if (newDoc.length > MAX_LENGTH) complain(`The editor holds at most ${MAX_LENGTH >> 10} KB of text.`);
    return newDoc.length <= MAX_LENGTH;
  }),
  EditorView.updateListener.of(({ docChanged, state }) => {
    if (docChanged && state.doc.toString() !== program.peek().text) edit(state.doc.toString());
  }),
];

export const editor = new EditorView();

function replaceText(text: string): void {
  const changes = { from: 0, to: editor.state.doc.length, insert: text };
  editor.dispatch({ changes, annotations: isolateHistory.of("full") });
}

let shownOpening: number | undefined;
effect(() => {
  const { text } = program.value;
  if (shownOpening !== openings.value) {
    shownOpening = openings.value;
    findings.value = [];
    editor.setState(EditorState.create({ doc: text, extensions }));
    editor.scrollDOM.scrollTop = 0;
  } else if (text !== editor.state.doc.toString()) {
    replaceText(text);
  }
});

const current = computed(() =>
  activity.value === "paused" && editorIsLoaded.value ? inspection.value?.place?.line : undefined,
);

effect(() => {
  // A new program has a new state, which needs its marks again.
  void openings.value;
  const marks = { breakpoints: breakpoints.value, current: current.value, shares: shares.value };
  editor.dispatch({ effects: setMarks.of(marks) });
});

effect(() => {
  if (current.value === undefined) return;
  const row = [...numberedRows(editor.state)].findLast(([number]) => number === current.value)?.[1];
  if (!row) return;
  // CodeMirror's own scrolling would move the whole page too.
  const { top, bottom } = editor.lineBlockAt(row.from);
  const { scrollTop, clientHeight } = editor.scrollDOM;
  if (top < scrollTop || bottom > scrollTop + clientHeight)
    editor.scrollDOM.scrollTop = top - clientHeight / 3;
});

export async function renumber(): Promise<void> {
  const { text } = program.value;
  const renumbered = await ask((library) => library.renumber({ ...programFile(), bytes: utf8(text) }));
  if (program.value.text !== text) return;
  const numbers = () => [...numberedRows(editor.state)].map(([number]) => number).sort((a, b) => a - b);
  const before = numbers();
  replaceText(renumbered);
  const after = numbers();
  breakpoints.value = breakpoints.value.flatMap((line) => after[before.indexOf(line)] ?? []);
}
