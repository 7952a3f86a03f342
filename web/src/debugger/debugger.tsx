// The debugger's buttons and panes.

import { useSignal } from "@preact/signals";
import { useEffect, useRef } from "preact/hooks";
import { toggleBreakpoint } from "../editor/margin";
import { editor } from "../editor/view";
import {
  activity,
  command,
  editorIsLoaded,
  inspection,
  log,
  typedCommand,
  withApple,
} from "../machine/machine";
import { Button, Form, Scroller, Tabs } from "../parts/controls";
import { tell } from "../parts/notices";
import { Audit } from "./audit";
import { Profile } from "./profile";
import { tab } from "./rerun";
import { Variables } from "./variables";

/** Keeps the element in view within the box that scrolls it, moving nothing else. */
function useReveal<E extends HTMLElement>(when: unknown, share: number) {
  const element = useRef<E>(null);
  useEffect(() => {
    const box = element.current?.closest(".scroller");
    if (box && element.current) box.scrollTop = element.current.offsetTop - box.clientHeight * share;
  }, [when]);
  return element;
}

function Place() {
  const place = activity.value === "paused" ? inspection.value?.place : undefined;
  return (
    <p class="place" role="status">
      {place && (
        <>
          <code>
            {place.before}
            <mark>{place.statement}</mark>
            {place.after}
          </code>
          {!editorIsLoaded.value && " The editor's program differs; Run loads it."}
        </>
      )}
    </p>
  );
}

function Processor() {
  const { code = [], registers = "" } = inspection.value ?? {};
  const current = useReveal<HTMLElement>(registers, 0.4);
  const at = code.findIndex((row) => row.isCurrent);
  const rows = (start: number, end?: number) => code.slice(start, end).map((row) => `${row.text}\n`);
  return (
    <>
      <div class="row">
        <Button onClick={() => command("backi")}>Back an instruction</Button>
        <Button onClick={() => command("stepi")}>Step an instruction</Button>
        <Button onClick={() => command("nexti")}>Step over a JSR</Button>
      </div>
      {activity.value === "paused" ? (
        <>
          <pre class="registers">{registers}</pre>
          <Scroller label="The 6502's code">
            <pre>
              {rows(0, at)}
              <mark ref={current}>{rows(at, at + 1)}</mark>
              {rows(at + 1)}
            </pre>
          </Scroller>
        </>
      ) : (
        <p class="hint">Pause or step, to see the registers and the ROM's source.</p>
      )}
    </>
  );
}

function Commands() {
  const line = useSignal("");
  const earlier = useRef<string[]>([]);
  const end = useReveal<HTMLSpanElement>(log.value, 0);
  const submit = () => {
    const typed = line.value.trim() || earlier.current[0];
    if (!typed) return;
    line.value = "";
    earlier.current = [typed, ...earlier.current.filter((other) => other !== typed)];
    return typedCommand(typed);
  };
  const recall = (event: KeyboardEvent) => {
    const step = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    line.value = earlier.current[earlier.current.indexOf(line.value) + step] ?? "";
  };
  return (
    <>
      <Scroller label="The debugger's answers">
        <pre role="log">
          {log.value.map((entry) => `${entry}\n`)}
          <span ref={end} />
        </pre>
      </Scroller>
      <Form class="row" onSubmit={submit}>
        <input
          type="text"
          class="command"
          aria-label="A command for the debugger"
          placeholder="print X, watch X, break 20 if I = 3, help"
          autocapitalize="none"
          spellcheck={false}
          value={line.value}
          onKeyDown={recall}
          onInput={(event) => {
            line.value = event.currentTarget.value;
          }}
        />
      </Form>
    </>
  );
}

export function Debugger() {
  const isPaused = activity.value === "paused";
  const stepping = (name: string) => async () => {
    const isOver =
      activity.value === "prompt" || (isPaused && (await withApple((apple) => apple.isAtPrompt())));
    await command(isOver ? "start" : name);
  };
  const breakpoint = () =>
    toggleBreakpoint(editor) || tell("Put the editor's cursor on a numbered line first.");
  return (
    <section class="debugger panel" aria-label="The debugger">
      <div class="row toolbar">
        <Button onClick={() => withApple((apple) => apple.setPaused(!isPaused))}>
          {isPaused ? "Continue" : "Pause"}
        </Button>
        <Button title="Undo one statement" onClick={() => command("backs")}>
          Back
        </Button>
        <Button title="Run one statement" onClick={stepping("step")}>
          Step
        </Button>
        <Button title="Run one statement, or a whole GOSUB" onClick={stepping("next")}>
          Step over
        </Button>
        <Button title="Stop at the cursor's line, or no longer (Ctrl-B)" onClick={breakpoint}>
          Breakpoint
        </Button>
      </div>
      <Place />
      <Tabs
        label="The debugger's panes"
        state={tab}
        panels={{
          Variables: <Variables />,
          "6502 code": <Processor />,
          Commands: <Commands />,
          Profile: <Profile />,
          Audit: <Audit />,
        }}
      />
    </section>
  );
}
