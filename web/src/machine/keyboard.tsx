// The Apple's keyboard, from a real one or a phone's.

import { signal } from "@preact/signals";
import { createRef } from "preact";
import { attempt } from "../parts/notices";
import { withApple } from "./machine";

const LEFT = "\x08";
const RIGHT = "\x15";
const NAMED: Record<string, string> = {
  Enter: "\r",
  Escape: "\x1B",
  Backspace: LEFT,
  ArrowLeft: LEFT,
  ArrowRight: RIGHT,
};
/** A phone reports Backspace only if there is something to delete. */
const FILLER = " ".repeat(40);

const field = createRef<HTMLTextAreaElement>();
/** Whether the CTRL on the screen is down, for the next key. */
const controlIsHeld = signal(false);
let lastValue = FILLER;

const press = attempt((character: string, withControl?: boolean) => {
  const isControlled = withControl || controlIsHeld.value;
  controlIsHeld.value = false;
  return withApple((apple) => apple.press(character, isControlled));
});

const paste = attempt((text: string) => withApple((apple) => apple.paste(text)));

export function focusApple(): void {
  field.current?.focus({ preventScroll: true });
}

/** Brings the Apple into view, and gives it the keys unless a phone's keyboard would then cover it. */
export function showApple(): void {
  field.current?.scrollIntoView({ block: "nearest" });
  if (matchMedia("(pointer: fine)").matches) focusApple();
}

function refill(): void {
  lastValue = FILLER;
  if (field.current) field.current.value = FILLER;
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.metaKey || event.altKey || event.isComposing) return;
  const named = NAMED[event.key];
  const isControl = event.ctrlKey && !event.shiftKey && /^[a-uw-z]$/i.test(event.key);
  if (!named && !isControl) return;
  event.preventDefault();
  void press(named ?? event.key, isControl);
}

/** A phone's keyboard names no keys and rewrites whole words, so the keys are worked out from the text. */
function onInput(value: string, isComposing: boolean): void {
  let same = 0;
  while (same < value.length && value[same] === lastValue[same]) same++;
  const keys = LEFT.repeat(lastValue.length - same) + value.slice(same);
  lastValue = value;
  if (!isComposing) refill();
  // Phones curl quotes unasked.
  for (const key of keys.replace(/[“”]/g, '"').replace(/[‘’]/g, "'")) void press(key === "\n" ? "\r" : key);
}

export function KeyboardField() {
  return (
    <textarea
      ref={field}
      class="keyboard-field"
      aria-label="The Apple's keyboard"
      autocapitalize="none"
      autocomplete="off"
      autocorrect="off"
      spellcheck={false}
      onFocus={refill}
      onCompositionEnd={(event) => onInput(event.currentTarget.value, false)}
      onKeyDown={onKeyDown}
      onInput={(event) => onInput(event.currentTarget.value, event.isComposing)}
      onPaste={(event) => {
        event.preventDefault();
        void paste(event.clipboardData?.getData("text/plain") ?? "");
      }}
    />
  );
}

/** The keys that a phone lacks. */
export function Keys() {
  const toggleControl = () => {
    controlIsHeld.value = !controlIsHeld.value;
    focusApple();
  };
  const keys: [string, string, () => unknown][] = [
    ["ESC", "ESC", () => press("\x1B")],
    ["CTRL", "CTRL, with the next key", toggleControl],
    ["←", "Left arrow", () => press(LEFT)],
    ["→", "Right arrow", () => press(RIGHT)],
    ["RETURN", "RETURN", () => press("\r")],
    ["CTRL-C", "CTRL-C, to stop the program", () => press("C", true)],
    ["RESET", "RESET", attempt(() => withApple((apple) => apple.reset()))],
  ];
  return (
    <div class="keys">
      {keys.map(([text, label, action]) => (
        <button
          key={text}
          type="button"
          aria-label={label}
          aria-pressed={text === "CTRL" ? controlIsHeld.value : undefined}
          // The focus stays with the Apple, and so does a phone's keyboard.
          onMouseDown={(event) => event.preventDefault()}
          onClick={action}
        >
          {text}
        </button>
      ))}
    </div>
  );
}
