// The game port.

import { effect, signal } from "@preact/signals";
import { Checkbox } from "../parts/controls";
import { withApple } from "./machine";

const MAX = 255;
/** Milliseconds for which a click holds a button down: long enough for BASIC to look. */
const CLICK = 250;

const positions = [signal(128), signal(128)];
export const pointerTurnsPaddles = signal(false);

for (const [paddle, position] of positions.entries()) {
  effect(() => {
    const turned = position.value;
    void withApple((apple) => apple.turn(paddle, turned));
  });
}

const hold = (button: number, isDown: boolean) => withApple((apple) => apple.button(button, isDown));

/** Handlers that hold a button down for as long as the pointer is. */
export function holding(button: number) {
  return {
    onPointerDown(event: PointerEvent) {
      const since = event.timeStamp;
      const done = new AbortController();
      const release = ({ timeStamp }: Event) => {
        done.abort();
        setTimeout(() => hold(button, false), since + CLICK - timeStamp);
      };
      for (const end of ["pointerup", "pointercancel"]) addEventListener(end, release, done);
      void hold(button, true);
    },
  };
}

export function followPointer(event: PointerEvent & { currentTarget: Element }): void {
  const { left, top, width, height } = event.currentTarget.getBoundingClientRect();
  const shares = [(event.clientX - left) / width, (event.clientY - top) / height];
  for (const [paddle, position] of positions.entries()) {
    position.value = Math.min(Math.max(Math.round((shares[paddle] ?? 0) * MAX), 0), MAX);
  }
}

export function Paddles() {
  const onKey = (button: number, isDown: boolean) => (event: KeyboardEvent) =>
    [" ", "Enter"].includes(event.key) &&
    !event.repeat &&
    setTimeout(() => hold(button, isDown), isDown ? 0 : CLICK);
  return (
    <div class="paddles">
      {positions.map((position, paddle) => (
        <div class="row" key={position}>
          <label class="slider">
            Paddle {paddle}
            <input
              type="range"
              max={MAX}
              step={5}
              value={position.value}
              onInput={(event) => {
                position.value = event.currentTarget.valueAsNumber;
              }}
            />
          </label>
          <button
            type="button"
            {...holding(paddle)}
            onKeyDown={onKey(paddle, true)}
            onKeyUp={onKey(paddle, false)}
          >
            Button {paddle}
          </button>
        </div>
      ))}
      <Checkbox state={pointerTurnsPaddles}>Turn both by pointing at the screen</Checkbox>
    </div>
  );
}
