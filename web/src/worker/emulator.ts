// Gives the machine its time, and gathers what the page has yet to be shown.

import { transfer } from "comlink";
import {
  Apple,
  type Inspection,
  type NamedFile,
  type Opened,
  readProgram,
  type Status,
} from "../../generated/xval_web";

/** Milliseconds of full speed between looks at the page's messages. */
const SLICE = 8;
/** Milliseconds between ticks at true speed, when no frame is asked for. */
const TICK = 50;
/** Flashing follows the viewer's clock, so that full speed doesn't make it a strobe. */
const FLASH = 250;
/** Of output that the page has not fetched, this many characters are kept. */
const MAX_OUTPUT = 100_000;
/** Milliseconds for which sound waits to be fetched. */
const MAX_SOUND = 400;
const DRIVES = [0, 1];

export interface Frame {
  status: Status;
  /** Absent if the picture is as it was. */
  pixels?: Uint8Array;
  sound: Int16Array;
  output: string;
  log: string[];
  warning?: string;
  drives: (string | undefined)[];
  /** Whether a disk has been written to since the last snapshot. */
  hasUnsavedWrites: boolean;
  /** The length of the last run that the page began, once it is over. */
  lastRun?: { cycles: number; seconds: number };
  /** The program in memory, if it has been changed on the Apple itself, and its listing before that. */
  changed?: { program: Opened; before: string };
}

/** All that is needed to bring a machine back. */
export interface Snapshot {
  machine: Uint8Array;
  rom?: NamedFile;
  /** The files that the disks came from, whose formats they are taken out in. */
  images: (NamedFile | undefined)[];
  written: boolean[];
  wasTypedOn: boolean;
}

export class Emulator {
  private readonly apple: Apple;
  private readonly wakeUp = new MessageChannel();
  private timer?: ReturnType<typeof setTimeout>;
  private isWaking = false;
  private lastTick = performance.now();
  private lastFrame = 0;
  private output = "";
  private paddles = [128, 128];
  private rom?: NamedFile;
  private images: Snapshot["images"] = [];
  private written = [false, false];
  private wasTypedOn = false;
  private isUnsaved = false;
  private hasUnsavedWrites = false;
  private listing = "";
  private mayBeEdited = false;
  private runStart?: { cycles: number; time: number };
  private lastRun: Frame["lastRun"];
  private onRest: (() => void)[] = [];

  constructor(onReferenceCore: boolean) {
    this.apple = new Apple(onReferenceCore);
    this.wakeUp.port1.onmessage = () => {
      this.isWaking = false;
      this.advance();
    };
    this.adopt();
  }

  private advance(): void {
    const began = performance.now();
    do {
      const now = performance.now();
      this.apple.tick(now - this.lastTick);
      this.lastTick = now;
    } while (this.apple.isHurrying() && this.lastTick - began < SLICE);
    this.output = (this.output + this.apple.takeOutput()).slice(-MAX_OUTPUT);
    // Nobody is listening while the page fetches no frames.
    if (began - this.lastFrame > MAX_SOUND) this.apple.takeSound();
    if (this.apple.activity() !== "running") this.rest();
    this.schedule();
  }

  /** A timer would idle for some milliseconds between slices, where a message comes at once. */
  private schedule(): void {
    clearTimeout(this.timer);
    if (!this.apple.isHurrying()) {
      this.timer = setTimeout(() => this.advance(), TICK);
    } else if (!this.isWaking) {
      this.isWaking = true;
      this.wakeUp.port2.postMessage(null);
    }
  }

  private rest(): void {
    if (this.runStart && this.apple.activity() === "prompt") {
      const { cycles, time } = this.runStart;
      this.lastRun = { cycles: this.apple.cycles() - cycles, seconds: (performance.now() - time) / 1000 };
    }
    this.runStart = undefined;
    for (const resolve of this.onRest.splice(0)) resolve();
  }

  /** Resolves once the machine has paused, or waits for a key. */
  rested(): Promise<void> {
    return new Promise((resolve) => this.onRest.push(resolve));
  }

  frame(): Frame {
    if (!this.apple.isHurrying()) this.advance();
    this.lastFrame = performance.now();
    const frame: Frame = {
      status: this.apple.status(),
      pixels: this.apple.takePicture(Math.floor(performance.now() / FLASH) % 2 === 1),
      sound: this.apple.takeSound(),
      output: this.output,
      log: this.apple.takeLog(),
      warning: this.apple.takeWarning(),
      drives: DRIVES.map((drive) => this.driveName(drive)),
      hasUnsavedWrites: this.noteWrites(),
      lastRun: this.lastRun,
      changed: this.changedProgram(),
    };
    this.output = "";
    return transfer(frame, frame.pixels ? [frame.pixels.buffer] : []);
  }

  private driveName(drive: number): string | undefined {
    return this.apple.hasDisk(drive) ? (this.images[drive]?.name ?? `drive-${drive + 1}.woz`) : undefined;
  }

  private changedProgram(): Frame["changed"] {
    if (!this.mayBeEdited || this.apple.activity() !== "prompt") return undefined;
    this.mayBeEdited = false;
    const before = this.listing;
    this.listing = this.apple.listing();
    return this.listing === before ? undefined : { program: this.apple.program(), before };
  }

  isAtPrompt(): boolean {
    return this.apple.isAtPrompt();
  }

  inspect(): Inspection {
    return this.apple.inspect();
  }

  /** Does something that the user asked for, which a reload should not undo. */
  private act(action: () => void): void {
    action();
    this.isUnsaved = true;
    this.schedule();
  }

  private typing(action: () => void): void {
    this.wasTypedOn = true;
    this.lastRun = undefined;
    this.mayBeEdited ||= this.apple.activity() === "prompt";
    this.act(action);
  }

  press(character: string, withControl: boolean): void {
    this.typing(() => this.apple.press(character, withControl));
  }

  paste(text: string): void {
    this.typing(() => this.apple.paste(text));
  }

  reset(): void {
    this.act(() => this.apple.reset());
  }

  turn(paddle: number, position: number): void {
    this.paddles[paddle] = position;
    this.apple.turn(paddle, position);
  }

  button(button: number, isDown: boolean): void {
    this.apple.button(button, isDown);
  }

  setFullSpeed(isOn: boolean): void {
    this.apple.setFullSpeed(isOn);
    this.schedule();
  }

  setPaused(isPaused: boolean): void {
    this.apple.setPaused(isPaused);
    this.schedule();
  }

  /** Carries out one of the debugger's commands. */
  command(line: string): void {
    this.typing(() => this.apple.command(line));
  }

  deletePoints(): void {
    this.apple.deletePoints();
  }

  setBreakpoints(lines: number[]): void {
    this.apple.setBreakpoints(Uint16Array.from(lines));
  }

  load(program: NamedFile): void {
    this.act(() => this.apple.load(program));
    this.listing = this.apple.listing();
    this.mayBeEdited = false;
    this.lastRun = undefined;
  }

  /** Runs the program in memory on a clear screen, with these replies typed ahead. */
  run(replies: string[]): void {
    this.act(() => {
      this.apple.clearScreen();
      this.apple.takeOutput();
      this.output = "";
      this.apple.command("run");
      this.apple.paste(replies.map((reply) => `${reply}\n`).join(""));
    });
    this.runStart = { cycles: this.apple.cycles(), time: performance.now() };
  }

  /** Sets up a machine that has just replaced the last. */
  private adopt(): void {
    for (const [paddle, position] of this.paddles.entries()) this.apple.turn(paddle, position);
    this.listing = this.apple.listing();
    this.mayBeEdited = this.apple.hasDisk(0);
    this.runStart = undefined;
    this.lastRun = undefined;
    this.schedule();
  }

  restart(withDisks: boolean, withLanguageCard: boolean): void {
    this.noteWrites();
    this.act(() => this.apple.restart(withDisks, withLanguageCard));
    this.wasTypedOn = false;
    if (!withDisks) [this.images, this.written] = [[], [false, false]];
    this.adopt();
  }

  useRom(rom: NamedFile | undefined): void {
    this.noteWrites();
    this.act(() => this.apple.useRom(rom));
    this.rom = rom;
    this.adopt();
  }

  insert(drive: number, image: NamedFile): void {
    this.act(() => this.apple.insert(drive, image));
    this.images[drive] = image;
    this.written[drive] = false;
  }

  diskFile(drive: number): NamedFile {
    return this.apple.diskFile(drive, this.images[drive]);
  }

  programsOnDisk(drive: number): string[] {
    return this.apple.programsOnDisk(drive);
  }

  programFromDisk(drive: number, name: string): Opened {
    return readProgram({ name, bytes: this.apple.fileFromDisk(drive, name) });
  }

  save(): Uint8Array {
    return this.apple.save();
  }

  resume(file: NamedFile): void {
    this.act(() => {
      if (!this.apple.resume(file, this.rom)) this.rom = undefined;
    });
    [this.images, this.written] = [[], [false, false]];
    this.adopt();
    // Its program is new to the editor.
    [this.listing, this.mayBeEdited] = ["", true];
  }

  restore({ machine, rom, images, written, wasTypedOn }: Snapshot): void {
    this.apple.resume({ name: "the stored machine", bytes: machine }, rom);
    [this.rom, this.images, this.written, this.wasTypedOn] = [rom, images, written, wasTypedOn];
    this.adopt();
  }

  private noteWrites(): boolean {
    const drives = DRIVES.filter((drive) => this.apple.takeDiskChange(drive));
    for (const drive of drives) this.written[drive] = true;
    this.hasUnsavedWrites ||= drives.length > 0;
    return this.hasUnsavedWrites;
  }

  /** The machine, if it has changed since the last call. Unless `atOnce`, it waits for a quiet moment. */
  snapshot(atOnce: boolean): Snapshot | undefined {
    if (!atOnce && this.apple.status().isDiskTurning) return undefined;
    const isQuiet = atOnce || ["prompt", "waiting"].includes(this.apple.activity());
    if (!this.noteWrites() && !(isQuiet && this.isUnsaved)) return undefined;
    this.isUnsaved = this.apple.activity() === "running";
    this.hasUnsavedWrites = false;
    const { rom, images, written, wasTypedOn } = this;
    return { machine: this.apple.save(), rom, images, written, wasTypedOn };
  }
}
