// Help on each keyword, from the tables of the reference page.

import { autocompletion, type CompletionContext } from "@codemirror/autocomplete";
import { EditorView, hoverTooltip } from "@codemirror/view";
import { signal } from "@preact/signals";
import reference from "../../../docs/applesoft.md?raw";
import { highlightAt } from "./highlights";

export interface Help {
  example: string;
  meaning: string;
}

const plain = (cell: string): string => cell.replaceAll("`", "");

const HELP = new Map<string, Help>(
  [...reference.matchAll(/^\| (`.*?) \| (.*?) \| (.*) \|$/gm)].flatMap(
    ([, names = "", example = "", meaning = ""]) =>
      plain(names)
        .split(" ")
        .map((name) => [name, { example: plain(example), meaning: plain(meaning) }] as const),
  ),
);

const helpAt = (view: EditorView, place: number): Help | undefined =>
  HELP.get(highlightAt(view.state, place)?.keyword ?? "");

export const helpAtCursor = signal<Help | undefined>(undefined);

const options = [...HELP].map(([label, { example, meaning }]) => ({ label, info: `${example}\n${meaning}` }));

function complete(context: CompletionContext) {
  const word = context.matchBefore(/[A-Za-z]{2,}/);
  if (!word && !context.explicit) return null;
  const from = word?.from ?? context.pos;
  const kind = highlightAt(context.state, from)?.kind;
  if (kind === "text" || kind === "remark") return null;
  const typed = word?.text.toUpperCase() ?? "";
  return {
    from,
    filter: false,
    options: options.filter(({ label }) => label.startsWith(typed) && label !== typed),
  };
}

export const help = [
  // Nothing is chosen unasked, since Enter after a variable must only end the row.
  autocompletion({ override: [complete], selectOnOpen: false, icons: false }),
  hoverTooltip((view, pos) => {
    const found = helpAt(view, pos);
    if (!found) return null;
    const dom = document.createElement("div");
    dom.className = "keyword-help";
    dom.textContent = `${found.example}\n${found.meaning}`;
    return { pos, above: true, create: () => ({ dom }) };
  }),
  EditorView.updateListener.of(({ view }) => {
    helpAtCursor.value = helpAt(view, view.state.selection.main.head);
  }),
];
