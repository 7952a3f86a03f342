// Plays the library's samples, each batch straight after the last.

import { signal } from "@preact/signals";

const SAMPLE_RATE = 44_100;
/** Seconds by which sound is put off, so that a late frame leaves no gap. */
const LEAD = 0.1;
/** Sound that would be heard later than this is dropped. */
const MAX_LEAD = 0.4;
const VOLUME = 0.4;

export const soundIsOn = signal(true);

let context: AudioContext | undefined;
/** Where the queue ends, in samples of the context's clock. */
let queuedUntil = 0;

// Browsers allow sound only once the user has done something.
for (const gesture of ["pointerup", "keydown"]) {
  addEventListener(
    gesture,
    () => {
      context ??= new AudioContext({ sampleRate: SAMPLE_RATE });
      if (context.state === "suspended") void context.resume();
    },
    { capture: true },
  );
}

export function play(samples: Int16Array): void {
  if (context?.state !== "running" || !soundIsOn.value) return;
  const now = context.currentTime * SAMPLE_RATE;
  const isSilent = samples.every((sample) => sample === 0);
  const lead = (queuedUntil - now) / SAMPLE_RATE;
  if (lead > MAX_LEAD) return;
  // The two clocks drift apart, and silence is where to make that up.
  if (lead <= 0 || (isSilent && (lead < LEAD / 2 || lead > 2 * LEAD))) {
    queuedUntil = Math.round(now + LEAD * SAMPLE_RATE);
  }
  if (!isSilent) {
    const buffer = new AudioBuffer({ length: samples.length, sampleRate: SAMPLE_RATE });
    buffer.copyToChannel(
      Float32Array.from(samples, (sample) => (sample * VOLUME) / 0x8000),
      0,
    );
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.start(queuedUntil / SAMPLE_RATE);
  }
  queuedUntil += samples.length;
}
