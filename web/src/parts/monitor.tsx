// The Apple's picture on a canvas.

import type { ReadonlySignal } from "@preact/signals";
import { useSignalEffect } from "@preact/signals";
import { useRef } from "preact/hooks";

/** A frame from the library, as RGBA. */
export type Pixels = Uint8Array;

const WIDTH = 560;
const HEIGHT = 192;
/** Enlarged by whole numbers first, the dots stay even and sharp at any size on the page. */
const ENLARGED = { width: 2 * WIDTH, height: 4 * HEIGHT };

const source = new OffscreenCanvas(WIDTH, HEIGHT);

export function Picture({ pixels, label }: { pixels: ReadonlySignal<Pixels | undefined>; label: string }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  useSignalEffect(() => {
    const context = canvas.current?.getContext("2d");
    if (!pixels.value || !context) return;
    source.getContext("2d")?.putImageData(new ImageData(new Uint8ClampedArray(pixels.value), WIDTH), 0, 0);
    context.imageSmoothingEnabled = false;
    context.drawImage(source, 0, 0, ENLARGED.width, ENLARGED.height);
  });
  return <canvas ref={canvas} {...ENLARGED} role="img" aria-label={label} />;
}
