// Colours the rows in view as the library's tokeniser reads them.

import { type EditorState, type Line, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { Highlight } from "../../generated/xval_web";
import { ask } from "../worker/spawn";

/** Longer than any row that Applesoft takes. */
const MAX_ROW = 4000;

/** The place in the document of a row's column, which the library counts in whole characters. */
export const placeOf = (row: Line, column: number): number =>
  row.from + [...row.text.slice(0, 2 * column)].slice(0, column).join("").length;

const arrived = StateEffect.define<DecorationSet>();

const field = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { effects, changes }) =>
    effects.find((effect) => effect.is(arrived))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

async function refresh(view: EditorView): Promise<void> {
  const { doc } = view.state;
  const [first, last] = [doc.lineAt(view.viewport.from).number, doc.lineAt(view.viewport.to).number];
  const rows = Array.from({ length: last - first + 1 }, (_, index) => doc.line(first + index));
  const found = await ask((library) => library.highlights(rows.map((row) => row.text.slice(0, MAX_ROW))));
  if (view.state.doc !== doc) return;
  const marks = found.flatMap((highlight) => {
    const row = doc.line(first + highlight.row);
    const mark = Decoration.mark({ class: `basic-${highlight.kind}`, highlight });
    return mark.range(placeOf(row, highlight.start), placeOf(row, highlight.end));
  });
  view.dispatch({ effects: arrived.of(Decoration.set(marks, true)) });
}

/** What the character just before or after a place is part of. */
export function highlightAt(state: EditorState, place: number): Highlight | undefined {
  let found: Highlight | undefined;
  state.field(field).between(place, place, (_from, _to, mark) => {
    found = mark.spec.highlight;
  });
  return found;
}

export const highlights = [
  field,
  ViewPlugin.define((view) => {
    void refresh(view);
    return {
      update: ({ docChanged, viewportChanged }) => void ((docChanged || viewportChanged) && refresh(view)),
    };
  }),
];
