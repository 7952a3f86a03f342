//! The machine that the user sits at.

use std::time::Duration;

use anyhow::{Context, anyhow};
use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::wasm_bindgen;
use xval::applesoft::{Program, typed};
use xval::cpu::Core;
use xval::debugger::{
    Command, Debugger, Event, Input, LiveMachine, Reply, SavedError, SavedMachine, TypingError,
};
use xval::disk::{Disk, Kind, Volume};
use xval::harness::Equipment;
use xval::machine::speaker::Microphone;
use xval::machine::video::{Picture, is_text_row};
use xval::machine::{Config, DiskActivity, Machine, Rom};

use crate::files::{NamedFile, Opened};
use crate::inspection::Inspection;
use crate::{Result, rgba};

/// What Ctrl leaves of a key's code.
const CONTROL_BITS: u8 = 0x1F;

#[wasm_bindgen]
pub struct Apple {
    live: LiveMachine,
    rom: Rom,
    core: Core,
    microphone: Microphone,
    shown: Option<Picture>,
    /// Each drive's disk, when it was last looked at.
    seen_disks: [Option<Disk>; 2],
    log: Vec<String>,
    warning: Option<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    /// BASIC waits for a command.
    Prompt,
    Running,
    /// Something else waits for a key.
    Waiting,
    Paused,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Status {
    activity: Activity,
    megahertz: f64,
    /// The rows that show text. The others are empty.
    screen: String,
    is_disk_turning: bool,
    has_language_card: bool,
    has_own_rom: bool,
}

impl Apple {
    fn machine(&self) -> &Machine {
        self.live.debugger.machine()
    }

    fn config(&self) -> Config {
        Config {
            core: self.core,
            ..Config::default()
        }
    }

    fn disks(&self) -> [Option<Disk>; 2] {
        [0, 1].map(|drive| self.machine().disk(drive).cloned())
    }

    fn disk(&self, drive: usize) -> Result<&Disk> {
        Ok(self.machine().disk(drive).context("the drive is empty")?)
    }

    fn adopt(&mut self, debugger: Debugger) {
        let full_speed = self.live.full_speed;
        self.live = LiveMachine::new(debugger);
        self.live.full_speed = full_speed;
        self.live.debugger.take_output();
        self.microphone = Microphone::new(self.live.debugger.instruments());
        self.seen_disks = self.disks();
    }

    fn report(&mut self, event: &Event) {
        let debugger = &self.live.debugger;
        let headline = debugger.headline(event);
        if matches!(event, Event::Stuck(_) | Event::Jammed) {
            self.warning = Some(headline.clone());
        }
        let position =
            (self.live.is_paused() && !debugger.is_at_prompt()).then(|| debugger.position());
        let news = [headline].into_iter().chain(position);
        self.log.extend(news.filter(|text| !text.is_empty()));
    }

    fn current_activity(&self) -> Activity {
        let debugger = &self.live.debugger;
        match self.machine().is_waiting_for_key() {
            _ if self.live.is_paused() => Activity::Paused,
            true if debugger.is_at_prompt() => Activity::Prompt,
            true => Activity::Waiting,
            false => Activity::Running,
        }
    }

    /// There is nothing to hold still at the prompt, so typing there ends a pause.
    fn keyboard(&mut self) -> &mut LiveMachine {
        if self.live.is_paused() && self.live.debugger.is_at_prompt() {
            self.live.run_on();
        }
        &mut self.live
    }
}

#[wasm_bindgen]
impl Apple {
    #[wasm_bindgen(constructor)]
    pub fn new(on_reference_core: bool) -> Self {
        let rom = Rom::built_in();
        let core = if on_reference_core {
            Core::Reference
        } else {
            Core::Fast
        };
        let mut machine = Equipment::default().machine(
            &rom,
            Config {
                core,
                ..Config::default()
            },
        );
        let microphone = Microphone::new(&mut machine);
        let mut debugger = Debugger::new(machine, &rom);
        debugger.take_output();
        Self {
            live: LiveMachine::new(debugger),
            rom,
            core,
            microphone,
            shown: None,
            seen_disks: [None, None],
            log: Vec::new(),
            warning: None,
        }
    }

    /// Runs for the time that has passed, or for a slice if it is hurrying, which makes no sound.
    pub fn tick(&mut self, milliseconds: f64) {
        let was_hurrying = self.live.is_hurrying();
        let elapsed = Duration::try_from_secs_f64(milliseconds / 1000.0).unwrap_or_default();
        if let Some(event) = self.live.tick(elapsed) {
            self.report(&event);
        }
        if was_hurrying {
            self.microphone = Microphone::new(self.live.debugger.instruments());
        }
    }

    #[wasm_bindgen(js_name = isHurrying)]
    pub fn is_hurrying(&self) -> bool {
        self.live.is_hurrying()
    }

    #[wasm_bindgen(js_name = isAtPrompt)]
    pub fn is_at_prompt(&self) -> bool {
        self.live.debugger.is_at_prompt()
    }

    pub fn cycles(&self) -> f64 {
        self.machine().cycles() as f64
    }

    pub fn activity(&self) -> Result<Ts<Activity>> {
        Ok(self.current_activity().into_ts()?)
    }

    pub fn status(&self) -> Result<Ts<Status>> {
        let machine = self.machine();
        let mode = machine.video_switches();
        let mut rows = machine.screen_text();
        for (index, row) in rows.iter_mut().enumerate() {
            if !is_text_row(mode, index) {
                row.clear();
            }
        }
        let status = Status {
            activity: self.current_activity(),
            megahertz: self.live.megahertz(),
            screen: rows.join("\n"),
            is_disk_turning: machine.disk_activity() != DiskActivity::Stopped,
            has_language_card: machine.has_language_card(),
            has_own_rom: self.rom.is_built_in(),
        };
        Ok(status.into_ts()?)
    }

    pub fn inspect(&self) -> Result<Ts<Inspection>> {
        Ok(Inspection::new(&self.live.debugger, self.live.is_paused()).into_ts()?)
    }

    /// The picture, unless it is the one last taken.
    #[wasm_bindgen(js_name = takePicture)]
    pub fn take_picture(&mut self, flash: bool) -> Option<Vec<u8>> {
        let machine = self.machine();
        let picture = Picture::new(machine.memory(), machine.video_switches(), flash);
        (self.shown.as_ref() != Some(&picture)).then(|| rgba(self.shown.insert(picture)))
    }

    #[wasm_bindgen(js_name = takeSound)]
    pub fn take_sound(&mut self) -> Vec<i16> {
        self.microphone.listen(self.live.debugger.instruments())
    }

    #[wasm_bindgen(js_name = takeOutput)]
    pub fn take_output(&mut self) -> String {
        self.live.debugger.take_output()
    }

    /// The debugger's commands and what came of them.
    #[wasm_bindgen(js_name = takeLog)]
    pub fn take_log(&mut self) -> Vec<String> {
        std::mem::take(&mut self.log)
    }

    /// Why the machine is stuck, if it has just become so.
    #[wasm_bindgen(js_name = takeWarning)]
    pub fn take_warning(&mut self) -> Option<String> {
        self.warning.take()
    }

    pub fn press(&mut self, character: char, with_control: bool) -> Result<()> {
        let code = typed(character).ok_or(TypingError::NoKey(character))?;
        Ok(self.keyboard().press(if with_control {
            code & CONTROL_BITS
        } else {
            code
        })?)
    }

    pub fn paste(&mut self, text: &str) -> Result<()> {
        Ok(self.keyboard().paste(text).context("nothing was typed")?)
    }

    pub fn reset(&mut self) {
        self.live.reset();
    }

    pub fn turn(&mut self, paddle: usize, position: u8) {
        self.live.debugger.input(Input::Paddle(paddle, position));
    }

    pub fn button(&mut self, button: usize, is_down: bool) {
        self.live.debugger.input(Input::Button(button, is_down));
    }

    #[wasm_bindgen(js_name = setFullSpeed)]
    pub fn set_full_speed(&mut self, is_on: bool) {
        self.live.full_speed = is_on;
    }

    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&mut self, is_paused: bool) {
        if is_paused {
            self.live.pause()
        } else {
            self.live.run_on()
        }
    }

    /// One of the debugger's commands. One that only looks leaves a running machine running.
    pub fn command(&mut self, line: &str) -> Result<()> {
        self.log.push(format!("(xval) {line}"));
        let command: Command = line.parse()?;
        let was_running = !self.live.is_paused();
        let outcome = self.live.execute(&command);
        let has_moved =
            matches!(&outcome, Ok((reply, _)) if *reply == Reply::Resumed || command.repeats());
        if was_running && !has_moved {
            self.live.run_on();
        }
        let (reply, event) = outcome?;
        match reply {
            Reply::Text(text) => self.log.push(text),
            Reply::Resumed => event.iter().for_each(|event| self.report(event)),
            Reply::Save(_) => Err(anyhow!(
                "in the page, use the button \"Download the machine\""
            ))?,
            Reply::Quit => Err(anyhow!("in the page, there is nothing to leave"))?,
        }
        Ok(())
    }

    /// Leaves breakpoints on these lines, where the program has them, and on no others.
    #[wasm_bindgen(js_name = setBreakpoints)]
    pub fn set_breakpoints(&mut self, lines: &[u16]) -> Result<()> {
        let debugger = &mut self.live.debugger;
        let (points, program) = (debugger.points(), debugger.program());
        let unwanted = points
            .iter()
            .filter(|point| point.line.is_some_and(|line| !lines.contains(&line)));
        let missing = lines.iter().filter(|&&line| {
            program.line(line).is_some() && points.iter().all(|point| point.line != Some(line))
        });
        let deletions = unwanted.map(|point| format!("delete {}", point.number));
        for command in deletions.chain(missing.map(|line| format!("break {line}"))) {
            debugger.execute(&command.parse()?)?;
        }
        Ok(())
    }

    pub fn load(&mut self, file: Ts<NamedFile>) -> Result<()> {
        let source = file.to_rust()?.source()?;
        let loaded = self.live.debugger.load(source.program());
        self.live.run_on();
        Ok(loaded?)
    }

    /// Undoes what the last program may have done to the screen. BASIC must be at its prompt.
    #[wasm_bindgen(js_name = clearScreen)]
    pub fn clear_screen(&mut self) -> Result<()> {
        // Ctrl-X cancels a line that is half typed.
        self.live.paste("\x18SPEED=255:NORMAL:TEXT:HOME\n")?;
        Ok(self.live.debugger.await_prompt()?)
    }

    /// Removes every breakpoint and watch.
    #[wasm_bindgen(js_name = deletePoints)]
    pub fn delete_points(&mut self) {
        self.live.debugger.forget_points();
    }

    pub fn listing(&self) -> String {
        self.live.debugger.program().to_string()
    }

    /// The program in memory.
    pub fn program(&self) -> Result<Ts<Opened>> {
        let file = self.live.debugger.program_file();
        let program = Program::read(&file).unwrap_or_else(|_| self.live.debugger.program());
        Ok(Opened::new(&program, file).into_ts()?)
    }

    /// Switches off and on.
    pub fn restart(&mut self, with_disks: bool, language_card: bool) {
        let disks = if with_disks {
            self.disks()
        } else {
            [None, None]
        };
        let equipment = Equipment {
            disks: disks[0].iter().cloned().collect(),
            language_card,
            ..Equipment::default()
        };
        let mut machine = equipment.machine(&self.rom, self.config());
        if let [_, Some(second)] = disks {
            machine.insert_disk(1, second);
        }
        self.adopt(Debugger::new(machine, &self.rom));
    }

    /// Restarts with a dump, or with xval's own ROM.
    #[wasm_bindgen(js_name = useRom)]
    pub fn use_rom(&mut self, dump: Option<Ts<NamedFile>>) -> Result<()> {
        self.rom = match dump {
            Some(dump) => dump.to_rust()?.rom()?,
            None => Rom::built_in(),
        };
        self.restart(true, self.machine().has_language_card());
        Ok(())
    }

    pub fn save(&self) -> Vec<u8> {
        self.live.debugger.save().to_bytes()
    }

    /// Resumes a saved machine, with the user's ROM if it carries none. Returns whether that was so.
    pub fn resume(&mut self, file: Ts<NamedFile>, dump: Option<Ts<NamedFile>>) -> Result<bool> {
        let file = file.to_rust()?;
        let given = dump.map(|dump| dump.to_rust()?.rom()).transpose()?;
        let resume = |saved: SavedMachine| match Debugger::resume(&saved, None, self.config()) {
            Err(SavedError::NeedsRom(_)) => Ok((
                Debugger::resume(&saved, given.as_ref(), self.config())?,
                given,
            )),
            resumed => Ok((resumed?, None)),
        };
        let (debugger, used) = SavedMachine::read(&file.bytes)
            .and_then(resume)
            .with_context(|| format!("can't resume {}", file.name))?;
        self.adopt(debugger);
        let has_used_dump = used.is_some();
        self.rom = used.unwrap_or_else(Rom::built_in);
        Ok(has_used_dump)
    }

    pub fn insert(&mut self, drive: usize, file: Ts<NamedFile>) -> Result<()> {
        let disk = file.to_rust()?.image()?.disk().clone();
        self.seen_disks[drive] = Some(disk.clone());
        self.live.debugger.instruments().insert_disk(drive, disk);
        self.live.debugger.forget_history();
        Ok(())
    }

    #[wasm_bindgen(js_name = hasDisk)]
    pub fn has_disk(&self, drive: usize) -> bool {
        self.machine().disk(drive).is_some()
    }

    /// Whether the disk has been written to since the last call.
    #[wasm_bindgen(js_name = takeDiskChange)]
    pub fn take_disk_change(&mut self, drive: usize) -> bool {
        let has_changed = self.machine().disk(drive) != self.seen_disks[drive].as_ref();
        if has_changed {
            self.seen_disks[drive] = self.machine().disk(drive).cloned();
        }
        has_changed
    }

    /// The disk in the format of the file that it came from, if that can hold it, and otherwise as WOZ.
    #[wasm_bindgen(js_name = diskFile)]
    pub fn disk_file(
        &self,
        drive: usize,
        original: Option<Ts<NamedFile>>,
    ) -> Result<Ts<NamedFile>> {
        let disk = self.disk(drive)?;
        let as_woz = |stem: &str| NamedFile {
            name: format!("{stem}.woz"),
            bytes: disk.to_woz(),
        };
        let file = match original.map(|file| file.to_rust()).transpose()? {
            None => as_woz(&format!("drive-{}", drive + 1)),
            Some(file) => match file.image()?.with_disk(disk) {
                Ok(bytes) => NamedFile { bytes, ..file },
                Err(_) => as_woz(file.stem()),
            },
        };
        Ok(file.into_ts()?)
    }

    #[wasm_bindgen(js_name = programsOnDisk)]
    pub fn programs_on_disk(&self, drive: usize) -> Result<Vec<String>> {
        let entries = Volume::read(self.disk(drive)?)?.entries.into_iter();
        let programs = entries.filter(|entry| entry.kind == Kind::Applesoft);
        Ok(programs.map(|entry| entry.name).collect())
    }

    #[wasm_bindgen(js_name = fileFromDisk)]
    pub fn file_from_disk(&self, drive: usize, name: &str) -> Result<Vec<u8>> {
        let volume = Volume::read(self.disk(drive)?)?;
        Ok(volume.contents(volume.find(name)?)?)
    }
}
