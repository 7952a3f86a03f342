// The editor with its buttons.

import { signal } from "@preact/signals";
import { Button, Scroller } from "../parts/controls";
import { findings } from "./findings";
import { helpAtCursor } from "./help";
import { OpenDialog } from "./open-dialog";
import { lineNumber, program, rename } from "./programs";
import { ShareDialog } from "./share-dialog";
import { editor, renumber, runProgram } from "./view";

const MAX_LISTED = 50;

const dialog = signal<"open" | "share" | undefined>(undefined);
const showing = (name?: "open" | "share") => () => {
  dialog.value = name;
};

const mount = (holder: HTMLDivElement | null): void => {
  holder?.append(editor.dom);
};

function Findings() {
  const { doc } = editor.state;
  const goTo = (place: number) => {
    editor.dispatch({
      selection: { anchor: Math.min(place, editor.state.doc.length) },
      scrollIntoView: true,
    });
    editor.focus();
  };
  const lineAt = (place: number) => lineNumber(doc.lineAt(Math.min(place, doc.length)).text);
  if (findings.value.length === 0) return null;
  return (
    <Scroller label="Traps found" class="findings">
      {findings.value.slice(0, MAX_LISTED).map(({ from, message }) => (
        <Button key={`${from} ${message}`} onClick={() => goTo(from)}>
          {lineAt(from) !== undefined && <strong>Line {lineAt(from)}: </strong>}
          {message}
        </Button>
      ))}
    </Scroller>
  );
}

function HelpLine() {
  const help = helpAtCursor.value;
  return (
    <p class="help-line">
      {help ? (
        <>
          <code>{help.example}</code> {help.meaning}
        </>
      ) : (
        <>
          Put the cursor on a keyword for help, or see{" "}
          <a href="#course=docs/applesoft.md">all of Applesoft</a>.
        </>
      )}
    </p>
  );
}

function Name() {
  return (
    <input
      type="text"
      class="name"
      aria-label="The program's name"
      value={program.value.name}
      maxLength={80}
      spellcheck={false}
      onInput={(event) => rename(event.currentTarget.value)}
    />
  );
}

export function Editor() {
  return (
    <section class="editor panel" aria-label="The editor">
      <div class="row toolbar">
        <Button primary title="Ctrl-Enter" onClick={runProgram}>
          Run
        </Button>
        <Name />
        <Button onClick={showing("open")}>Open</Button>
        <Button onClick={showing("share")}>Share</Button>
        <Button onClick={renumber}>Renumber</Button>
      </div>
      <div class="code" ref={mount} />
      <Findings />
      <HelpLine />
      {dialog.value === "open" && <OpenDialog onClose={showing()} />}
      {dialog.value === "share" && <ShareDialog onClose={showing()} />}
    </section>
  );
}
