// Where the user is, as the address's fragment says.

import { computed, signal } from "@preact/signals";

export const VIEWS = { study: "The study", machine: "The machine", course: "The course", data: "Your data" };
export type View = keyof typeof VIEWS;

const read = (): URLSearchParams => new URLSearchParams(location.hash.slice(1));

export const fragment = signal(read());
addEventListener("hashchange", () => {
  fragment.value = read();
});

/** Whether the page shows only the Apple, for a frame in another page. It then stores nothing. */
export const isEmbedded = fragment.value.has("embed");

export const view = computed((): View => {
  const named = (Object.keys(VIEWS) as View[]).find((name) => fragment.value.has(name));
  return named ?? (isEmbedded || fragment.value.has("program") ? "machine" : "study");
});

export const showsMachine = computed(() => view.value === "machine" || view.value === "course");

/** Goes to a view, leaving no step in the browser's history. */
export function replaceView(name: View): void {
  history.replaceState(null, "", `#${name}`);
  fragment.value = read();
}
