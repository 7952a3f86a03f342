// The whole page.

import { effect, signal } from "@preact/signals";
import { render } from "preact";
import { Course } from "./course/course";
import { Data } from "./data/data";
import { Debugger } from "./debugger/debugger";
import { Editor } from "./editor/editor";
import { program } from "./editor/programs";
import { runProgram } from "./editor/view";
import { Apple } from "./machine/apple";
import { followLink } from "./machine/link";
import { follow, load } from "./machine/machine";
import { openFiles } from "./machine/open";
import { startKeeping } from "./machine/stored-machines";
import { Button } from "./parts/controls";
import { attempt, complain, Notices } from "./parts/notices";
import { fragment, isEmbedded, showsMachine, VIEWS, view } from "./route";
import { prepareStudy, Study } from "./study/study";
import "./styles/base.css";
import "./styles/documents.css";
import "./styles/workbench.css";
import "./styles/editor.css";

const isDragging = signal(false);

function acceptDrops(): void {
  const hasFiles = (event: DragEvent) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    isDragging.value = true;
  });
  addEventListener("dragleave", (event) => {
    if (!event.relatedTarget) isDragging.value = false;
  });
  const drop = (event: DragEvent) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    // Or the editor would insert the file's text too.
    event.stopPropagation();
    isDragging.value = false;
    void attempt(openFiles)([...(event.dataTransfer?.files ?? [])]);
  };
  addEventListener("drop", drop, { capture: true });
}

function Embedded() {
  const address = location.href.replace(/([#&])embed=?(&|$)/, "$1");
  return (
    <main class="embedded">
      <div class="row">
        <Button primary onClick={runProgram}>
          Run
        </Button>
        <h1>{program.value.name}</h1>
        <a href={address} target="_blank" rel="noopener">
          Open in xval
        </a>
      </div>
      <Apple />
      <Notices />
    </main>
  );
}

function Page() {
  return (
    <>
      <header>
        <span class="brand">xval</span>
        <nav aria-label="The parts of xval">
          {Object.entries(VIEWS).map(([name, title]) => (
            <a key={name} href={`#${name}`} aria-current={view.value === name ? "page" : undefined}>
              {title}
            </a>
          ))}
        </nav>
      </header>
      <main class={isDragging.value ? "dragging" : undefined}>
        {view.value === "study" && <Study />}
        {view.value === "data" && <Data />}
        {showsMachine.value && (
          <div class={`workbench with-${view.value}`}>
            {view.value === "course" ? <Course /> : <h1 class="unseen">The machine</h1>}
            <div class="bench">
              <Apple />
              <Editor />
              <Debugger />
            </div>
          </div>
        )}
        <Notices />
      </main>
    </>
  );
}

async function start(): Promise<void> {
  const isRestored = !isEmbedded && (await startKeeping().catch(complain));
  if (!isRestored && !isEmbedded) await load().catch(() => {});
  effect(() => {
    const fields = fragment.value;
    queueMicrotask(() => followLink(fields).catch(complain));
  });
  await follow();
}

effect(() => {
  document.title = `${VIEWS[view.value]} · xval`;
  if (view.value === "study") prepareStudy().catch(complain);
});
addEventListener("hashchange", () => scrollTo(0, 0));
if (!isEmbedded) acceptDrops();
render(isEmbedded ? <Embedded /> : <Page />, document.getElementById("page") as HTMLElement);
start().catch((error) => complain(`The machine has stopped, and a reload restarts it. ${error}`));
