// The variables, with their bytes, and the open loops and subroutines.

import { useSignal } from "@preact/signals";
import type { Variable } from "../../generated/xval_web";
import { command, inspection } from "../machine/machine";
import { Scroller } from "../parts/controls";
import { attempt } from "../parts/notices";

function Value({ name, value }: Variable) {
  // What is being typed must outlast the next look at the machine.
  const draft = useSignal<string | undefined>(undefined);
  const assign = attempt((typed: string) => command(`let ${name} = ${typed}`));
  const finish = () => {
    const typed = draft.value;
    draft.value = undefined;
    if (typed !== undefined && typed !== value) void assign(typed);
  };
  return (
    <input
      type="text"
      aria-label={`The value of ${name}`}
      value={draft.value ?? value}
      spellcheck={false}
      onInput={(event) => {
        draft.value = event.currentTarget.value;
      }}
      onKeyDown={({ key }) => {
        if (key === "Escape") draft.value = undefined;
        if (key === "Enter") finish();
      }}
      onBlur={finish}
    />
  );
}

export function Variables() {
  const { variables = [], stack = [] } = inspection.value ?? {};
  return (
    <Scroller label="Variables and open loops">
      {stack.length > 0 && <pre class="stack">{stack.join("\n")}</pre>}
      {variables.length === 0 ? (
        <p class="hint">
          There are no variables. To stop at a line, click in the margin beside it; then run.
        </p>
      ) : (
        <table class="variables">
          <thead>
            <tr>
              <th>Name</th>
              <th>Value, to edit</th>
              <th>Bytes</th>
            </tr>
          </thead>
          <tbody>
            {variables.map((variable) => (
              <tr key={variable.name}>
                <th scope="row">{variable.name}</th>
                <td>{variable.isAssignable ? <Value {...variable} /> : variable.value}</td>
                <td>{variable.bytes}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
    </Scroller>
  );
}
