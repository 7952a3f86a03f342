// What the page has to tell the user.

import { signal } from "@preact/signals";

const notice = signal<{ text: string; isProblem: boolean } | undefined>(undefined);
const SHOWN_FOR = 6000;

/** Whether the browser has refused to store some work. */
export const storageHasFailed = signal(false);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function tell(text: string): void {
  const told = { text, isProblem: false };
  notice.value = told;
  setTimeout(() => notice.value === told && dismiss(), SHOWN_FOR);
}

export function complain(error: unknown): void {
  notice.value = { text: messageOf(error), isProblem: true };
}

function dismiss(): void {
  notice.value = undefined;
}

/** An event handler whose failure is shown, in place of any earlier one. */
export function attempt<A extends unknown[]>(action: (...args: A) => unknown): (...args: A) => Promise<void> {
  return async (...args) => {
    if (notice.value?.isProblem) dismiss();
    try {
      await action(...args);
    } catch (error) {
      complain(error);
    }
  };
}

export function Notices() {
  const shown = notice.value;
  return (
    <div class="notices">
      <div role="alert">
        {storageHasFailed.value && (
          <p class="notice problem">
            This browser is not storing your work, so it will be lost when you leave. Download what you want
            to keep.
          </p>
        )}
        {shown?.isProblem && (
          <div class="notice problem">
            <pre>{shown.text}</pre>
            <button type="button" onClick={dismiss}>
              Dismiss
            </button>
          </div>
        )}
      </div>
      <div role="status">{shown && !shown.isProblem && <p class="notice">{shown.text}</p>}</div>
    </div>
  );
}
