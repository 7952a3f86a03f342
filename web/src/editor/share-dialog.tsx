// Takes the program out: as a file, a link or a frame.

import { useSignal, useSignalEffect } from "@preact/signals";
import { download, withoutExtension } from "../files";
import { linkToProgram } from "../machine/link";
import { fullSpeed } from "../machine/machine";
import { Button, Checkbox, Dialog } from "../parts/controls";
import { ask } from "../worker/spawn";
import { programFile } from "./programs";

function Copyable({ label, text }: { label: string; text: string }) {
  const copied = useSignal("");
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    copied.value = text;
  };
  return (
    <div class="row copyable">
      <label class="field">
        {label}
        <input type="text" readOnly value={text} onFocus={(event) => event.currentTarget.select()} />
      </label>
      <Button onClick={copy}>{text && copied.value === text ? "Copied" : "Copy"}</Button>
    </div>
  );
}

function frameFor(address: string): string {
  const frame = document.createElement("iframe");
  Object.assign(frame, { src: address, width: 600, height: 600, title: "An Apple II+" });
  return frame.outerHTML;
}

export function ShareDialog({ onClose }: { onClose: () => void }) {
  const runs = useSignal(true);
  const texts = useSignal({ link: "", frame: "" });
  useSignalEffect(() => {
    const flags = [...(runs.value ? ["run"] : []), ...(fullSpeed.value ? ["fast"] : [])];
    void Promise.all([linkToProgram(...flags), linkToProgram("embed", ...flags)]).then(([link, embedded]) => {
      texts.value = { link, frame: frameFor(embedded) };
    });
  });
  const file = programFile();
  const asDisk = async () => {
    onClose();
    download(`${withoutExtension(file.name)}.dsk`, await ask((library) => library.programOnDisk(file)));
  };
  return (
    <Dialog title="Download or share" onClose={onClose}>
      <div class="row">
        <Button onClick={() => download(file.name, file.bytes)}>Download the program</Button>
        <Button onClick={asDisk}>Download it on a disk image</Button>
      </div>
      <h3>In a link</h3>
      <p>
        The whole program travels in the link itself.
        {location.protocol === "file:" &&
          " This page is a file on your computer, so put it on a web site first if others are to open the link."}
      </p>
      <Checkbox state={runs}>Run it on opening</Checkbox>
      <Copyable label="Link" text={texts.value.link} />
      <Copyable label="HTML, to embed it in another page" text={texts.value.frame} />
    </Dialog>
  );
}
