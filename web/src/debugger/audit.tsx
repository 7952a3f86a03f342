// Whether the program's results depend on its machine.

import { computed, effect, useSignal } from "@preact/signals";
import type { Outcome } from "../../generated/xval_web";
import { program, programFile } from "../editor/programs";
import { Button, Dialog, Scroller } from "../parts/controls";
import { Downloads, Report } from "../parts/report";
import { Job } from "../worker/spawn";
import { Rerun, typedReplies } from "./rerun";

const job = new Job<Outcome>();

const text = computed(() => program.value.text);
effect(() => {
  void text.value;
  job.clear();
});

export const audit = (): Promise<void> => job.run((library) => library.audit(programFile(), typedReplies()));

export function Audit() {
  const showsReport = useSignal(false);
  const show = (isShown: boolean) => () => {
    showsReport.value = isShown;
  };
  const outcome = job.result.value;
  return (
    <Rerun
      job={job}
      action="Audit"
      start={audit}
      about="Asks whether the program's results depend on the Apple's arithmetic or its random numbers."
    >
      {outcome && (
        <>
          <Scroller label="The audit">
            <pre>{outcome.text}</pre>
          </Scroller>
          <div class="row">
            <Button onClick={show(true)}>Show the annotated listing</Button>
          </div>
          {showsReport.value && (
            <Dialog title="Audit" onClose={show(false)}>
              <Downloads name={`${program.value.name}-audit`} outcome={outcome} />
              <Report title="The audit's report" html={outcome.html} />
            </Dialog>
          )}
        </>
      )}
    </Rerun>
  );
}
