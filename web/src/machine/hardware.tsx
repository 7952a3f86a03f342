// The drives, the ROM and the power switch.

import { computed, useSignal } from "@preact/signals";
import { program } from "../editor/programs";
import { download } from "../files";
import { Button, FileButton } from "../parts/controls";
import { drives, forgetLoaded, status, withApple } from "./machine";
import { insertDisk, openProgram, useRom } from "./open";
import { replacingDisks } from "./stored-machines";

const hasLanguageCard = computed(() => status.value?.hasLanguageCard ?? false);
const hasOwnRom = computed(() => status.value?.hasOwnRom ?? true);

async function restart(withLanguageCard = hasLanguageCard.value): Promise<void> {
  await withApple((apple) => apple.restart(true, withLanguageCard));
  forgetLoaded();
}

function Drive({ drive }: { drive: number }) {
  const name = drives.value[drive];
  const catalog = useSignal<{ of?: string; names: string[] }>({ names: [] });
  const list = async () => {
    const names = await withApple((apple) => apple.programsOnDisk(drive));
    if (names.length === 0) throw new Error(`${name} holds no Applesoft program.`);
    catalog.value = { of: name, names };
  };
  const takeOut = async () => {
    const file = await withApple((apple) => apple.diskFile(drive));
    download(file.name, file.bytes);
  };
  const open = async (file: string) =>
    openProgram(`${file}.bas`, await withApple((apple) => apple.programFromDisk(drive, file)));
  return (
    <fieldset>
      <legend>
        Drive {drive + 1}: <bdi>{name ?? "empty"}</bdi>
      </legend>
      <div class="row">
        <FileButton onFiles={([file]) => file && insertDisk(drive, file)}>Insert a disk…</FileButton>
        {name && <Button onClick={takeOut}>Download the disk</Button>}
        {name && <Button onClick={list}>List its programs</Button>}
      </div>
      {name && catalog.value.of === name && (
        <div class="row">
          {catalog.value.names.map((file) => (
            <Button key={file} onClick={() => open(file)}>
              {file}
            </Button>
          ))}
        </div>
      )}
    </fieldset>
  );
}

export function Hardware() {
  const save = async () => download(`${program.value.name}.xval`, await withApple((apple) => apple.save()));
  const removeDisks = () =>
    replacingDisks(() => withApple((apple) => apple.restart(false, hasLanguageCard.value)));
  return (
    <>
      <Drive drive={0} />
      <Drive drive={1} />
      <fieldset>
        <legend>
          Machine: {hasLanguageCard.value ? "64K" : "48K"}, {hasOwnRom.value ? "xval's ROM" : "your ROM"}
        </legend>
        <div class="row">
          <Button onClick={save}>Download the machine</Button>
          <Button onClick={restart}>Restart</Button>
          {drives.value.some(Boolean) && <Button onClick={removeDisks}>Restart without disks</Button>}
          <Button onClick={() => restart(!hasLanguageCard.value)}>
            Restart {hasLanguageCard.value ? "without the" : "with a"} language card
          </Button>
          <FileButton onFiles={([file]) => file && useRom(file)}>Restart with your own ROM…</FileButton>
          {!hasOwnRom.value && (
            <Button onClick={() => withApple((apple) => apple.useRom(undefined))}>
              Restart with xval's ROM
            </Button>
          )}
        </div>
      </fieldset>
    </>
  );
}
