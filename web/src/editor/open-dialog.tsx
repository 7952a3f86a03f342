// Chooses a program: an example, one of the user's, or a file.

import { useSignal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { showsPaddles } from "../machine/apple";
import { fullSpeed, load } from "../machine/machine";
import { openFiles } from "../machine/open";
import { pointerTurnsPaddles } from "../machine/paddles";
import { deleteMachine, machinesWithWork, reopen, type StoredMachine } from "../machine/stored-machines";
import { Button, Dialog, FileButton } from "../parts/controls";
import { GALLERY, STUDIES } from "./examples";
import { deleteProgram, open, type Program, storedPrograms } from "./programs";
import { editor, runProgram } from "./view";

interface EntryProps {
  name: string;
  time?: number;
  onOpen: () => unknown;
  onDelete: () => unknown;
}

function Entry({ name, time, onOpen, onDelete }: EntryProps) {
  const when = new Date(time ?? 0).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return (
    <li>
      <Button onClick={onOpen}>
        <bdi>{name || "(no name)"}</bdi> <small>{when}</small>
      </Button>
      <Button label={`Delete ${name}`} onClick={() => confirm(`Delete ${name} for good?`) && onDelete()}>
        Delete
      </Button>
    </li>
  );
}

function nameOf({ images }: StoredMachine): string {
  const disks = images.flatMap((image) => image?.name ?? []);
  return disks.length > 0 ? `The machine with ${disks.join(" and ")}` : "An earlier machine";
}

export function OpenDialog({ onClose }: { onClose: () => void }) {
  const programs = useSignal(storedPrograms());
  const machines = useSignal<StoredMachine[]>([]);
  const refresh = async () => {
    programs.value = storedPrograms();
    machines.value = await machinesWithWork().catch(() => []);
  };
  useEffect(() => void refresh(), []);

  const closing = (action: () => unknown) => () => {
    onClose();
    return action();
  };
  const edit = (chosen: Program) =>
    closing(async () => {
      if (!open(chosen)) return;
      // A draft that won't load has its fault underlined.
      await load().catch(() => {});
      editor.focus();
    });
  const play = ({ name, text }: Program) =>
    closing(async () => {
      if (!open({ name, text })) return;
      fullSpeed.value = false;
      showsPaddles.value = pointerTurnsPaddles.value = text.includes("PDL(");
      await runProgram();
    });

  return (
    <Dialog title="Open" onClose={onClose}>
      <div class="row">
        <Button onClick={edit({ name: "untitled", text: "" })}>A new program</Button>
        <FileButton multiple onFiles={(files) => closing(() => openFiles(files))()}>
          A file…
        </FileButton>
        <small>A program, a disk image, a saved machine or a ROM. You can also drop one on the page.</small>
      </div>
      {programs.value.length + machines.value.length > 0 && <h3>Your work, kept in this browser</h3>}
      <ul class="stored">
        {programs.value.map((stored) => (
          <Entry
            key={stored.key}
            {...stored}
            onOpen={edit(stored)}
            onDelete={() => {
              deleteProgram(stored);
              return refresh();
            }}
          />
        ))}
        {machines.value.map((machine) => (
          <Entry
            key={machine.id}
            name={nameOf(machine)}
            time={machine.time}
            onOpen={closing(() => reopen(machine))}
            onDelete={() => deleteMachine(machine.id).then(refresh)}
          />
        ))}
      </ul>
      <h3>Examples</h3>
      <div class="gallery">
        {GALLERY.map((example) => (
          <Button key={example.name} onClick={play(example)}>
            <strong>{example.title}</strong> <small>{example.description}</small>
          </Button>
        ))}
      </div>
      <h3>The studies' programs</h3>
      <div class="row">
        {STUDIES.map((study) => (
          <Button key={study.name} onClick={edit(study)}>
            {study.name}
          </Button>
        ))}
      </div>
    </Dialog>
  );
}
