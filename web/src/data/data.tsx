// Both models, fitted to the user's own tables.

import { batch, effect, signal, untracked } from "@preact/signals";
import sample from "../../../docs/samples/rotation.csv?raw";
import type { Choices, Headings, NamedFile, Outcome } from "../../generated/xval_web";
import { utf8 } from "../bytes";
import { readFile, withoutExtension } from "../files";
import { Button, Checkbox, FileButton, Form, Menu, TextField } from "../parts/controls";
import { Downloads, Report } from "../parts/report";
import { Job } from "../worker/spawn";

/** A worker has 4 GB for the tables and all that is made of them. */
const MAX_MEGABYTES = 256;

const job = new Job<Outcome>();
const tables = signal<NamedFile[]>([]);
const headings = signal<Headings | undefined>(undefined);

const menus = {
  sheet: signal(""),
  angle: signal(""),
  rt: signal(""),
  subject: signal(""),
  set: signal(""),
  by: signal(""),
  decimal: signal(""),
  encoding: signal(""),
};
const boxes = { pool: signal(false), keepAll: signal(false), noFold: signal(false), plan: signal(false) };
const conditions = signal("");

function fit(): Promise<void> {
  const files = tables.value;
  const values = Object.entries({ ...menus, ...boxes }).map(([name, state]) => [name, state.value]);
  const choices: Choices = { ...Object.fromEntries(values), conditions: conditions.peek() };
  const [first] = files;
  if (!first) return Promise.resolve();
  return untracked(() =>
    job.run(async (library) => {
      headings.value = (await library.headings(first, choices)) ?? headings.value;
      return library.fit(files, choices);
    }),
  );
}

effect(() => void fit());

function choose(files: NamedFile[]): void {
  batch(() => {
    for (const state of [...Object.values(menus), conditions]) state.value = "";
    for (const state of Object.values(boxes)) state.value = false;
    headings.value = undefined;
    tables.value = files;
  });
}

export async function openTables(files: File[]): Promise<void> {
  if (files.reduce((sum, file) => sum + file.size, 0) > MAX_MEGABYTES * 2 ** 20) {
    throw new Error(
      `The page reads at most ${MAX_MEGABYTES} MB of tables. The command \`xval fit\` reads more.`,
    );
  }
  choose(await Promise.all(files.map((file) => readFile(file, MAX_MEGABYTES))));
}

function Settings() {
  const found = headings.value;
  const column = (label: string, name: "angle" | "rt" | "subject" | "set" | "by", ifNone: string) => {
    const guess = name === "by" || menus[name].value ? undefined : found?.[name];
    const first =
      menus[name].value && name !== "by" ? "Find it by name" : guess ? `${guess} (found)` : ifNone;
    const columns = (found?.columns ?? []).filter(Boolean).map((heading) => [heading]);
    return <Menu label={label} state={menus[name]} options={[["", first], ...columns]} />;
  };
  const sheets = found?.sheets ?? [];
  return (
    <Form onSubmit={fit}>
      <div class="fields">
        {sheets.length > 1 && (
          <Menu
            label="Sheet"
            state={menus.sheet}
            options={[["", "The one with trials"], ...sheets.map((s) => [s])]}
          />
        )}
        {column("Angles", "angle", "Choose a column")}
        {column("Response times", "rt", "Choose a column")}
        {column("Subjects", "subject", "All one subject")}
        {column("The two sets", "set", "Random halves")}
        {column("Fit apart by", "by", "Nothing")}
      </div>
      <details>
        <summary>More choices</summary>
        <div class="fields">
          <TextField label="Keep only rows where" state={conditions} hint="Block>1; Hand=left" />
          <Menu
            label="Decimal mark"
            state={menus.decimal}
            options={[
              ["", "Work it out"],
              ["point", "A point"],
              ["comma", "A comma"],
            ]}
          />
          <Menu
            label="Encoding"
            state={menus.encoding}
            options={[
              ["", "UTF-8"],
              ["windows-1252"],
              ["windows-1250"],
              ["windows-1251"],
              ["macintosh"],
              ["shift_jis"],
              ["gbk"],
            ]}
          />
          <Button onClick={fit}>Fit again</Button>
        </div>
        <div class="row">
          <Checkbox state={boxes.pool}>Pool all subjects</Checkbox>
          <Checkbox state={boxes.keepAll}>Keep wrong answers, practice trials and outliers</Checkbox>
          <Checkbox state={boxes.noFold}>Take the angles as they stand, as for distances</Checkbox>
          <Checkbox state={boxes.plan}>Plan a study from this pilot</Checkbox>
        </div>
      </details>
    </Form>
  );
}

export function Data() {
  const names = tables.value.map((table) => table.name);
  const outcome = job.result.value;
  return (
    <div class="data">
      <h1>A line, or a threshold?</h1>
      <p class="lead">
        Give xval a table with a row for each trial or mean, a column of angles and a column of response
        times. <strong>Your data never leave this browser</strong>, and the page does not store them.
      </p>
      <div class="drop-zone">
        <p>{names.length > 0 ? <bdi>{names.join(", ")}</bdi> : "Drop CSV files or workbooks here"}</p>
        <div class="row">
          <FileButton primary={names.length === 0} multiple onFiles={openTables}>
            Choose tables…
          </FileButton>
          <Button onClick={() => choose([{ name: "rotation.csv", bytes: utf8(sample) }])}>
            Try a sample
          </Button>
        </div>
      </div>
      {names.length > 0 && <Settings />}
      <div role="status">
        {job.problem.value && <pre class="problem">{job.problem.value}</pre>}
        {outcome && <p class="unseen">The report is ready.</p>}
        {job.isRunning.value && (
          <p class="row">
            Fitting… <Button onClick={() => job.stop()}>Stop</Button>
          </p>
        )}
      </div>
      {outcome && (
        <section class="results" aria-label="The results">
          <Downloads name={`${withoutExtension(names[0] ?? "")}-fit`} outcome={outcome} />
          <Report title="The fit's report" html={outcome.html} />
        </section>
      )}
    </div>
  );
}
