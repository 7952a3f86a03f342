// What the profile and the audit share: each runs the editor's program again, on a machine of its own.

import { effect, type Signal, signal } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { openings } from "../editor/programs";
import { Button, Form } from "../parts/controls";
import type { Job } from "../worker/spawn";

export type Tab = "Variables" | "6502 code" | "Commands" | "Profile" | "Audit";
export const tab: Signal<Tab> = signal("Variables");

/** One to a line. */
export const replies = signal("");
effect(() => {
  void openings.value;
  replies.value = "";
});

export const typedReplies = (): string => replies.value && `${replies.value.replace(/\n$/, "")}\n`;

interface Props {
  job: Job<unknown>;
  action: string;
  start: () => unknown;
  /** What the button does, shown until it has a result. */
  about: string;
  children: ComponentChildren;
}

export function Rerun({ job, action, start, about, children }: Props) {
  const isRunning = job.isRunning.value;
  return (
    <div class="rerun">
      <Form class="row" onSubmit={start}>
        <Button primary={!isRunning} onClick={isRunning ? () => job.stop() : start}>
          {isRunning ? "Stop" : action}
        </Button>
        <textarea
          rows={Math.min(replies.value.split("\n").length, 3)}
          aria-label="Replies to INPUT, one to a line"
          placeholder="Replies, one a line"
          value={replies.value}
          onInput={(event) => {
            replies.value = event.currentTarget.value;
          }}
        />
      </Form>
      <div role="status">
        {job.problem.value ? (
          <pre class="problem">{job.problem.value}</pre>
        ) : (
          !job.result.value && <p class="hint">{isRunning ? "Running the program…" : about}</p>
        )}
      </div>
      {children}
    </div>
  );
}
