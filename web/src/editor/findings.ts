// Underlines the traps that the library's check finds.

import { type Diagnostic, linter } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { signal } from "@preact/signals";
import type { Finding } from "../../generated/xval_web";
import { ask } from "../worker/spawn";
import { placeOf } from "./highlights";

export const findings = signal<Diagnostic[]>([]);

function diagnostic(doc: Text, { row, start, end, message, isError }: Finding): Diagnostic {
  const line = doc.line(Math.min(row, doc.lines));
  return {
    from: placeOf(line, start),
    to: placeOf(line, end),
    message,
    severity: isError ? "error" : "warning",
  };
}

export const underlines = linter(
  async (view) => {
    const { doc } = view.state;
    const found = await ask((library) => library.findings(doc.toString()));
    const diagnostics = found.map((finding) => diagnostic(doc, finding));
    if (view.state.doc === doc) findings.value = diagnostics;
    return diagnostics;
  },
  { delay: 400 },
);
