// Where the program's cycles go.

import { computed, effect } from "@preact/signals";
import type { Profiled } from "../../generated/xval_web";
import { program, programFile } from "../editor/programs";
import { Scroller } from "../parts/controls";
import { Job } from "../worker/spawn";
import { Rerun, typedReplies } from "./rerun";

const job = new Job<Profiled>();

/** Each line's share of the cycles. */
export const shares = computed(() => job.result.value && new Map(job.result.value.shares));

const text = computed(() => program.value.text);
effect(() => {
  void text.value;
  job.clear();
});

export const profile = (): Promise<void> =>
  job.run((library) => library.profile(programFile(), typedReplies()));

export function Profile() {
  return (
    <Rerun
      job={job}
      action="Profile"
      start={profile}
      about="Counts every cycle of a run, and colours each line in the editor by its share."
    >
      {job.result.value && (
        <Scroller label="The profile">
          <pre>{job.result.value.text}</pre>
        </Scroller>
      )}
    </Rerun>
  );
}
