// The library's reports.

import type { Outcome } from "../../generated/xval_web";
import { download } from "../files";
import { Button } from "./controls";

export function Downloads({ name, outcome }: { name: string; outcome: Outcome }) {
  return (
    <div class="row">
      <Button onClick={() => download(`${name}.html`, outcome.html)}>Download the report</Button>
      <Button onClick={() => download(`${name}.csv`, outcome.csv)}>CSV</Button>
      <Button onClick={() => download(`${name}.json`, outcome.json)}>JSON</Button>
    </div>
  );
}

/** The very page that is downloaded, in a frame that runs no script and grows to hold it. */
export function Report({ title, html }: { title: string; html: string }) {
  const fit = (frame: HTMLIFrameElement) => {
    const root = frame.contentDocument?.documentElement;
    if (!root) return;
    const resize = () => {
      frame.style.height = `${root.offsetHeight + 1}px`;
    };
    new ResizeObserver(() => requestAnimationFrame(resize)).observe(root);
  };
  return (
    <iframe
      class="report"
      title={title}
      sandbox="allow-same-origin"
      srcdoc={html}
      onLoad={(event) => fit(event.currentTarget)}
    />
  );
}
