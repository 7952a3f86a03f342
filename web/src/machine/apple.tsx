// The Apple II+ as the user sees it.

import { computed, signal, useSignal } from "@preact/signals";
import { download } from "../files";
import { Button, Checkbox, Dialog, Scroller } from "../parts/controls";
import { Picture } from "../parts/monitor";
import { tell } from "../parts/notices";
import { isEmbedded } from "../route";
import { Hardware } from "./hardware";
import { focusApple, KeyboardField, Keys } from "./keyboard";
import {
  activity,
  fullSpeed,
  lastRun,
  MAX_TRANSCRIPT,
  pixels,
  status,
  transcript,
  unannounced,
} from "./machine";
import { followPointer, holding, Paddles, pointerTurnsPaddles } from "./paddles";
import { soundIsOn } from "./speaker";

/** Milliseconds between announcements, so that a screen reader gets words and not letters. */
const ANNOUNCEMENT = 600;
const MAX_ANNOUNCED = 20;
const ACTIVITIES = {
  prompt: "At the prompt",
  running: "Running",
  waiting: "Waiting for a key",
  paused: "Paused",
};

const screenText = computed(() => status.value?.screen ?? "");
const announced = signal<{ time: number; text: string }[]>([]);

setInterval(() => {
  const text = unannounced.value.trim();
  unannounced.value = "";
  if (text) announced.value = [...announced.value.slice(-MAX_ANNOUNCED), { time: performance.now(), text }];
}, ANNOUNCEMENT);

const digits = (value: number): string => value.toLocaleString("en", { maximumSignificantDigits: 3 });

const state = computed(() => {
  const words = activity.value ? ACTIVITIES[activity.value] : "Starting";
  if (activity.value === "running" && status.value) {
    const { megahertz, isDiskTurning } = status.value;
    return (
      words + (megahertz ? ` at ${digits(megahertz)} MHz` : "") + (isDiskTurning ? ", disk turning" : "")
    );
  }
  if (activity.value !== "prompt" || !lastRun.value) return words;
  const { cycles, seconds } = lastRun.value;
  return `${words}. The last run took ${cycles.toLocaleString("en")} cycles, in ${digits(seconds)} s`;
});

function Screen() {
  const pointer = pointerTurnsPaddles.value ? { ...holding(0), onPointerMove: followPointer } : {};
  return (
    <div class="monitor">
      {/* biome-ignore lint/a11y: the click only passes the focus to a field that the keyboard reaches itself */}
      <div
        class={`tube ${pointerTurnsPaddles.value ? "pointing" : ""}`}
        onClick={() => getSelection()?.isCollapsed !== false && focusApple()}
        {...pointer}
      >
        <Picture pixels={pixels} label="The Apple's screen" />
        <pre class="screen-text">{screenText}</pre>
        <KeyboardField />
      </div>
    </div>
  );
}

function Announcer() {
  return (
    <div class="unseen" role="log" aria-label="The Apple's output">
      {announced.value.map(({ time, text }) => (
        <p key={time}>{text}</p>
      ))}
    </div>
  );
}

/** It is drawn only when opened, and then stays as it was, since a program can print megabytes a second. */
function Transcript() {
  const shown = useSignal<string | undefined>(undefined);
  const close = () => {
    shown.value = undefined;
  };
  const open = () => {
    shown.value = transcript.value;
  };
  const text = shown.value;
  return (
    <>
      <Button title="All that was printed, on the screen or the printer" onClick={open}>
        Output
      </Button>
      {text !== undefined && (
        <Dialog title="What the Apple has printed" onClose={close}>
          {text.length === MAX_TRANSCRIPT && <p>These are the last {digits(MAX_TRANSCRIPT)} characters.</p>}
          <Scroller label="The output" class="transcript">
            <pre>{text || "Nothing yet."}</pre>
          </Scroller>
          <Button onClick={() => download("output.txt", text)}>Download it</Button>
        </Dialog>
      )}
    </>
  );
}

export const showsPaddles = signal(false);

export function Apple() {
  const copy = async () => {
    await navigator.clipboard.writeText(`${screenText.value.trimEnd()}\n`);
    tell("The screen's text is copied.");
  };
  return (
    <section class="apple" aria-label="The Apple II+">
      <Screen />
      <Announcer />
      <Keys />
      <div class="row spread">
        <p class="state">{state}</p>
        <div class="row">
          <Checkbox state={fullSpeed}>Full speed</Checkbox>
          <Checkbox state={soundIsOn}>Sound</Checkbox>
          <Button onClick={copy}>Copy text</Button>
          <Transcript />
        </div>
      </div>
      <details
        open={showsPaddles.value}
        onToggle={(event) => {
          showsPaddles.value = event.currentTarget.open;
        }}
      >
        <summary>Paddles</summary>
        <Paddles />
      </details>
      {!isEmbedded && (
        <details>
          <summary>Disks, ROM and power</summary>
          <Hardware />
        </details>
      )}
    </section>
  );
}
