// A lesson's block, with the button that does what it shows.

import { signal } from "@preact/signals";
import { useMemo, useRef } from "preact/hooks";
import type { Replayed } from "../../generated/xval_web";
import { audit } from "../debugger/audit";
import { profile } from "../debugger/profile";
import { replies, tab } from "../debugger/rerun";
import { open, program, programFile } from "../editor/programs";
import { withoutExtension } from "../files";
import { showApple } from "../machine/keyboard";
import { command, fullSpeed, load, log, run, withApple } from "../machine/machine";
import { Button, Scroller } from "../parts/controls";
import { Job } from "../worker/spawn";
import type { Step } from "./pages";

const PROMPT = "(xval) ";

export const lastTried = signal<HTMLElement | null>(null);

/** Where the machine is below the lesson and not beside it, a step's button leaves the lesson behind. */
export function BackToLesson() {
  const step = lastTried.value;
  const goBack = () => {
    step?.scrollIntoView({ block: "center" });
    step?.querySelector("button")?.focus({ preventScroll: true });
    lastTried.value = null;
  };
  return (
    step?.isConnected && (
      <div class="back-to-lesson">
        <Button primary onClick={goBack}>
          Back to the lesson
        </Button>
      </div>
    )
  );
}

const nameOf = (step: Step): string => withoutExtension(step.name.replace(/^.*\//, ""));

const reveal = (part: string): void => document.querySelector(part)?.scrollIntoView({ block: "nearest" });

async function debug({ text }: Step): Promise<void> {
  tab.value = "Commands";
  reveal(".debugger");
  await load();
  log.value = [];
  for (const line of text.split("\n").filter((line) => line.startsWith(PROMPT))) {
    await command(line.slice(PROMPT.length));
    await withApple((apple) => apple.rested());
  }
}

function rerunning(name: "Profile" | "Audit", start: () => Promise<void>) {
  return (step: Step) => {
    tab.value = name;
    replies.value = step.replies.join("\n");
    reveal(".debugger");
    return start();
  };
}

const KINDS: Record<string, [button: string, action: (step: Step, job: Job<Replayed>) => unknown]> = {
  basic: ["Open in the editor", () => load().then(() => reveal(".editor"))],
  check: ["Check it in the editor", () => reveal(".editor")],
  run: [
    "Run it",
    async (step) => {
      await run(step.replies);
      showApple();
    },
  ],
  debug: ["Try it in the debugger", debug],
  profile: ["Profile it", rerunning("Profile", profile)],
  audit: ["Audit it", rerunning("Audit", audit)],
  replay: [
    "Replay it beside the twin",
    (_, job) => job.run((library) => library.replayListing(programFile())),
  ],
};

export function StepBlock({ step }: { step: Step }) {
  const job = useMemo(() => new Job<Replayed>(), []);
  const [button, action] = KINDS[step.kind] ?? [];
  const name = nameOf(step);
  const block = useRef<HTMLDivElement>(null);
  const tryIt = async (keepsEdits: boolean) => {
    if (!keepsEdits && !open({ name, text: step.program })) return;
    if (step.kind !== "basic") fullSpeed.value = true;
    if (step.kind !== "replay") lastTried.value = block.current;
    await action?.(step, job);
  };
  const isEdited =
    step.kind !== "basic" && program.value.name === name && program.value.text !== step.program;
  const answer = job.isRunning.value ? "Replaying…" : job.problem.value || job.result.value?.verdict;
  return (
    <div ref={block} class={`step ${step.kind === "basic" ? "" : "printed"}`}>
      <Scroller label={step.kind === "basic" ? `The program ${name}` : `What ${name} gives`}>
        <pre>{step.text}</pre>
      </Scroller>
      <div class="row">
        <Button onClick={() => tryIt(false)}>{button}</Button>
        {isEdited && <Button onClick={() => tryIt(true)}>The same, with my changes</Button>}
      </div>
      <div role="status">{answer && <pre class="answer">{answer}</pre>}</div>
    </div>
  );
}
