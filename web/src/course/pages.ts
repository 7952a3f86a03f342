// The lessons, and the pages of the manual that they link to, from the same Markdown as the repository's.

import { Lexer, Marked, type Token, type Tokens } from "marked";
import { listings } from "../editor/examples";
import { lineNumber } from "../editor/programs";
import { bundled } from "../files";

export const INDEX = "docs/lessons/README.md";

const PAGES = bundled(
  import.meta.glob<string>(
    ["../../../docs/lessons/*.md", "../../../docs/{applesoft,browser,rnd,simulate}.md"],
    {
      eager: true,
      query: "?raw",
      import: "default",
    },
  ),
);

/** A fenced block that can be tried: see docs/internals/page.md. */
export interface Step {
  kind: string;
  name: string;
  replies: string[];
  /** What the block shows. */
  text: string;
  /** The whole program that it is about. */
  program: string;
}

export type Part = { html: string } | { step: Step } | { summary: string; folded: Part[] };

/** `base` with the lines of `changes` typed over it. */
function typedOver(base: string, changes: string): string {
  const rows = `${base}\n${changes}`.split("\n").filter(Boolean);
  const byNumber = new Map(rows.map((row) => [lineNumber(row) ?? 0, `${row}\n`]));
  return [...byNumber]
    .sort(([a], [b]) => a - b)
    .map(([, row]) => row)
    .join("");
}

/** Links to the bundled pages stay in the page. Any other becomes plain text. */
function markdown(path: string): Marked {
  return new Marked({
    renderer: {
      link({ href, tokens }) {
        const target = new URL(href, `file:///${path}`).pathname.slice(1);
        const text = this.parser.parseInline(tokens);
        return PAGES.has(target) ? `<a href="#course=${target}">${text}</a>` : text;
      },
      image: () => "",
    },
  });
}

export function partsOf(path: string): Part[] | undefined {
  const source = PAGES.get(path);
  if (source === undefined) return undefined;
  const marked = markdown(path);
  const html = (token: Token): Part => ({ html: marked.parser([token]) });
  const programs = new Map<string, string>();
  const known = (name: string) => programs.get(name) ?? listings(name) ?? "";

  const block = (code: Tokens.Code): Part => {
    const [kind = "", name, ...words] = (code.lang ?? "").split(" ");
    if (kind === "console" && path.includes("lessons"))
      return { summary: "At a shell", folded: [html(code)] };
    if (!name) return html(code);
    if (kind === "basic")
      programs.set(name, words[1] ? typedOver(known(words[1]), code.text) : `${code.text}\n`);
    return { step: { kind, name, replies: words, text: code.text, program: known(name) } };
  };

  const parts: Part[] = [];
  let into = parts;
  for (const token of Lexer.lex(source)) {
    const section = token.type === "heading" && token.depth <= 2 ? token.text : undefined;
    if (section || token.raw.startsWith("Next:")) into = parts;
    if (section === "Answer" || section === "At a shell") {
      into = [];
      parts.push({ summary: section === "Answer" ? "Show the answer" : section, folded: into });
    } else if (token.type !== "space") {
      into.push(token.type === "code" ? block(token as Tokens.Code) : html(token));
    }
  }
  return parts;
}
