// The first screen: what this is, and the replay.

import { computed, signal } from "@preact/signals";
import type { Design, Replayed } from "../../generated/xval_web";
import { Button, Form, Menu, TextField } from "../parts/controls";
import { Picture, type Pixels } from "../parts/monitor";
import { Downloads, Report } from "../parts/report";
import { ask, Job } from "../worker/spawn";

const job = new Job<Replayed>();
const poster = signal<Pixels | undefined>(undefined);
const pixels = computed(() => job.result.value?.pixels ?? job.progress.value?.pixels ?? poster.value);

/** The paper's design, as the form writes it. */
const paper = signal<Design | undefined>(undefined);
const form = {
  source: signal(""),
  noise: signal(""),
  blocks: signal(""),
  subjects: signal(""),
  seed: signal(""),
};
const FIELDS = Object.keys(form) as (keyof typeof form)[];
const isPapers = computed(
  () => !paper.value || FIELDS.every((name) => form[name].value === paper.value?.[name]),
);

function resetForm(): void {
  for (const name of FIELDS) form[name].value = paper.value?.[name] ?? "";
}

let prepared: Promise<void> | undefined;
export function prepareStudy(): Promise<void> {
  prepared ??= ask(async (library) => {
    paper.value = await library.papersDesign();
    resetForm();
    poster.value = await library.poster();
  });
  return prepared;
}

async function replay(): Promise<void> {
  await prepareStudy();
  const design = Object.fromEntries(FIELDS.map((name) => [name, form[name].value])) as unknown as Design;
  await job.run((library) => library.replay(design));
}

function DesignForm() {
  return (
    <details>
      <summary>Change the design</summary>
      <Form class="fields" onSubmit={replay}>
        <Menu
          label="Source of the data"
          state={form.source}
          options={[
            ["", "Both models"],
            ["linear", "The line"],
            ["threshold", "The threshold model"],
          ]}
        />
        <TextField label="Noise levels, in ms" state={form.noise} />
        <TextField label="Blocks for each" state={form.blocks} />
        <TextField label="Subjects in a block" state={form.subjects} />
        <TextField label="Seed, for another sample" state={form.seed} hint="none" />
        <Button onClick={resetForm} disabled={isPapers.value}>
          Back to the paper's
        </Button>
        <input type="submit" hidden />
      </Form>
    </details>
  );
}

function Progress() {
  const { done = 0, total = 0 } = job.progress.value ?? {};
  const counted = `${done.toLocaleString("en")} of ${total.toLocaleString("en")} subjects`;
  if (job.isRunning.value) {
    return (
      <label class="progress">
        <progress value={total ? done / total : undefined} />
        {total ? counted : "Starting"}
      </label>
    );
  }
  if (job.result.value)
    return (
      <p class="progress">Replayed in {job.seconds.toFixed(1)} seconds. This is the end of one block.</p>
    );
  return (
    <p class="progress">
      {total ? `Stopped after ${counted}.` : "Part of the program, listed by the Apple."}
    </p>
  );
}

function Verdict() {
  const result = job.result.value;
  return (
    <div role="status">
      {job.problem.value && <pre class="problem">{job.problem.value}</pre>}
      {result && <pre class={result.agrees ? "verdict" : "problem"}>{result.verdict}</pre>}
    </div>
  );
}

export function Study() {
  const isRunning = job.isRunning.value;
  const outcome = job.result.value?.outcome;
  return (
    <div class="study">
      <div class="hero">
        <div>
          <h1>A study from 1986, replayed on an Apple&nbsp;II+</h1>
          <p class="lead">
            Charles Collyer asked a 48K Apple II+ whether cross-validation can tell a linear model from a
            threshold model. xval replays reconstructions of his programs on an emulated II+, in this page,
            and checks every result against a second computation, bit for bit.
          </p>
          <div class="row start">
            <Button primary={!isRunning} onClick={isRunning ? () => job.stop() : replay}>
              {isRunning ? "Stop" : isPapers.value ? "Replay the whole study" : "Replay this design"}
            </Button>
          </div>
          <Verdict />
          <DesignForm />
        </div>
        <div>
          <div class="monitor">
            <div class="tube">
              <Picture pixels={pixels} label="The Apple's screen" />
            </div>
          </div>
          <Progress />
        </div>
      </div>
      {outcome && (
        <section class="results" aria-label="The results">
          <Downloads name="replay" outcome={outcome} />
          <Report title="The replay's report" html={outcome.html} />
        </section>
      )}
      <ul class="cards">
        <li>
          <a href="#machine">Sit at the machine</a>
          Write Applesoft BASIC, with graphics and sound, and debug it forwards and backwards.
        </li>
        <li>
          <a href="#course">Take the course</a>
          Short lessons, from a first program to random numbers, overfitting and 6502 code.
        </li>
        <li>
          <a href="#data">Fit your own data</a>
          Ask whether your response times follow a line or have a threshold.
        </li>
      </ul>
      <footer>
        xval is free software under the MIT licence. It has a ROM of its own and no code of Apple's, and this
        page makes no network request.
      </footer>
    </div>
  );
}
