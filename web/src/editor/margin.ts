// What the debugger marks in the editor: breakpoints, the current line, and each line's share of the cycles.

import { type EditorState, type Line, RangeSet, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, GutterMarker, gutter, keymap } from "@codemirror/view";
import { breakpoints, lineNumber } from "./programs";

/** All by the numbers of BASIC's lines. */
export interface Marks {
  breakpoints: number[];
  current?: number;
  shares?: Map<number, number>;
}

export const setMarks = StateEffect.define<Marks>();

const marks = StateField.define<Marks>({
  create: () => ({ breakpoints: [] }),
  update: (old, { effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? old,
});

export function* numberedRows({ doc }: EditorState): Generator<[number, Line]> {
  for (let position = 1; position <= doc.lines; position++) {
    const row = doc.line(position);
    const number = lineNumber(row.text);
    if (number !== undefined) yield [number, row];
  }
}

class Marker extends GutterMarker {
  constructor(
    readonly text: string,
    override elementClass: string,
  ) {
    super();
  }

  override eq(other: Marker): boolean {
    return this.text === other.text;
  }

  override toDOM(): Node {
    return document.createTextNode(this.text);
  }
}

/** A gutter with the marker, if any, that `markerFor` gives each line. */
function column(name: string, markerFor: (marks: Marks, line: number) => Marker | undefined) {
  return gutter({
    class: name,
    renderEmptyElements: true,
    lineMarker(view, block) {
      const line = lineNumber(view.state.doc.lineAt(block.from).text);
      return (line !== undefined && markerFor(view.state.field(marks), line)) || null;
    },
    lineMarkerChange: ({ startState, state }) => startState.field(marks) !== state.field(marks),
    domEventHandlers: { click: (view, block) => toggleBreakpoint(view, block.from) },
  });
}

export function toggleBreakpoint(view: EditorView, place = view.state.selection.main.head): boolean {
  const line = lineNumber(view.state.doc.lineAt(place).text);
  if (line === undefined) return false;
  const wasSet = breakpoints.value.includes(line);
  breakpoints.value = wasSet
    ? breakpoints.value.filter((other) => other !== line)
    : [...breakpoints.value, line];
  view.dispatch({
    effects: EditorView.announce.of(`${wasSet ? "No breakpoint" : "Breakpoint"} at line ${line}`),
  });
  return true;
}

const rowColours = EditorView.decorations.compute([marks, "doc"], (state) => {
  const { current, shares } = state.field(marks);
  if (current === undefined && !shares) return Decoration.none;
  const rows = [...numberedRows(state)].flatMap(([number, row]) => {
    if (number === current) return Decoration.line({ class: "current-line" }).range(row.from);
    const share = shares?.get(number);
    const attributes = { class: "hot-line", style: `--heat: ${Math.sqrt(share ?? 0)}` };
    return share ? Decoration.line({ attributes }).range(row.from) : [];
  });
  return RangeSet.of(rows);
});

export const margin = [
  marks,
  rowColours,
  column("breakpoints", ({ breakpoints }, line) =>
    breakpoints.includes(line) ? new Marker("●", "breakpoint") : undefined,
  ),
  column("shares", ({ shares }, line) => {
    const share = shares?.get(line);
    return share === undefined ? undefined : new Marker(`${(100 * share).toFixed(1)}%`, "share");
  }),
  keymap.of([{ key: "Mod-b", run: toggleBreakpoint }]),
];
