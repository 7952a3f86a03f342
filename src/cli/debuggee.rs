//! What `xval machine` and `xval debug` share: a machine under the debugger, and the files behind it.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, ensure};

use super::exit::note;
use super::gate::{self, Draft, OutputFile, read_file};
use super::output::print;
use super::printer::PrinterOption;
use super::program_file::ProgramFile;
use super::setup::{Media, Setup, SetupOptions};
use super::wav::Recording;
use crate::applesoft::Program;
use crate::debugger::{Debugger, SavedError, SavedMachine};
use crate::disk::Disk;
use crate::machine::Machine;
use crate::text::printable;
use crate::tui::Files;

#[derive(clap::Args)]
pub(super) struct DebuggeeOptions {
    /// A program, as a listing, tokenised or IMAGE:NAME, or a saved machine
    pub file: Option<PathBuf>,
    #[command(flatten)]
    printer: PrinterOption,
    #[command(flatten)]
    setup: SetupOptions,
}

/// The files that follow the machine as it runs.
pub(super) struct AttachedFiles {
    media: Media,
    /// The disks that came in a saved machine and have no image, as they were last saved, by drive.
    carried: Vec<(usize, Disk)>,
    pub recording: Option<Recording>,
    /// Where the printer's text goes, if not among the rest of the output.
    paper: Option<Paper>,
}

enum Paper {
    File(Draft),
    /// For standard output, at the end.
    Held(Vec<u8>),
}

impl DebuggeeOptions {
    pub fn resumes(&self) -> bool {
        self.file.as_deref().is_some_and(is_saved_machine)
    }

    /// The machine: resumed, or with the program loaded, or else just switched on.
    pub fn open(&self) -> anyhow::Result<(Debugger, AttachedFiles)> {
        let printer = self.printer.begin()?;
        let (mut debugger, mut attached) = self.open_machine()?;
        if let Some(file) = printer {
            attached.paper = Some(Paper::File(file));
            debugger.take_paper();
        }
        Ok((debugger, attached))
    }

    fn open_machine(&self) -> anyhow::Result<(Debugger, AttachedFiles)> {
        let Setup {
            rom,
            config,
            equipment,
            media,
        } = self.setup.open()?;
        let machine = equipment.machine(&rom, config);
        let mut attached = AttachedFiles {
            media,
            carried: Vec::new(),
            recording: None,
            paper: None,
        };
        let Some(path) = &self.file else {
            return Ok((Debugger::new(machine, &rom), attached));
        };
        allow_saving_over(path);
        if self.resumes() {
            let file = read_file(path, SavedMachine::MAX_FILE_SIZE as u64)?;
            let resumed = SavedMachine::read(&file).and_then(|saved| {
                Debugger::resume(
                    &saved,
                    self.setup.machine.names_rom().then_some(&rom),
                    config,
                )
            });
            let resumed = resumed.map_err(|error| match error {
                SavedError::NeedsRom(_) => anyhow!("{error}; give it with --rom"),
                SavedError::CarriesRom(_) => anyhow!("{error}; leave out --rom"),
                _ => error.into(),
            });
            let mut debugger =
                resumed.with_context(|| format!("can't resume {}", path.display()))?;
            let carried = |drive| Some((drive, debugger.machine().disk(drive)?.clone()));
            attached.carried = (0..2)
                .filter(|&drive| machine.disk(drive).is_none())
                .filter_map(carried)
                .collect();
            let had_files = debugger.machine().has_file_card();
            ensure!(
                had_files == equipment.files.is_some(),
                "can't resume {}: it was saved {} --files, and must go on so",
                path.display(),
                if had_files { "with" } else { "without" }
            );
            equipment.insert(debugger.instruments());
            debugger.instruments().insert_printer();
            if attached.media.is_scratch() {
                attached.carried.clear();
            } else {
                debugger.instruments().forget_changed_files();
            }
            debugger.forget_history();
            return Ok((debugger, attached));
        }
        let file = ProgramFile::open(path)?;
        let mut debugger = Debugger::new(machine, &rom);
        let loaded = (debugger.await_prompt()).and_then(|()| debugger.load(file.source.program()));
        if let Err(error) = loaded {
            return attached.close(debugger.machine()).and(Err(error.into()));
        }

        Ok((debugger, attached))
    }
}

/// A pipe can be read only once, so it is taken for a program.
pub(super) fn is_saved_machine(path: &Path) -> bool {
    let mut start = Vec::new();
    let read = |file: File| file.take(16).read_to_end(&mut start).is_ok();
    path.is_file() && gate::open_document(path).is_ok_and(read) && SavedMachine::is_one(&start)
}

/// Makes a file that is about to be loaded a document. Loading it reports any fault.
fn allow_saving_over(path: &Path) {
    if path.is_file() {
        _ = gate::open_document(path);
    }
}

impl Files for AttachedFiles {
    fn keep_up(&mut self, debugger: &mut Debugger) -> anyhow::Result<()> {
        let machine = debugger.machine();
        self.media.keep_up(machine, machine.is_waiting_for_key());
        match &mut self.paper {
            Some(Paper::File(file)) => file.write_all(&debugger.take_paper())?,
            Some(Paper::Held(text)) => text.extend(debugger.take_paper()),
            None => {}
        }
        Ok(self
            .recording
            .iter_mut()
            .try_for_each(|recording| recording.listen(debugger.instruments()))?)
    }

    fn read_program(&mut self, path: &Path) -> anyhow::Result<Program> {
        allow_saving_over(path);
        Ok(ProgramFile::open_quietly(path)?.source.into_program())
    }

    fn write(&mut self, path: &Path, contents: &[u8]) -> anyhow::Result<()> {
        OutputFile::check_document(path)?.write(contents)
    }

    fn save_machine(&mut self, path: &Path, debugger: &Debugger) -> anyhow::Result<()> {
        let file = debugger.save().to_bytes();
        ensure!(
            file.len() <= SavedMachine::MAX_FILE_SIZE && SavedMachine::read(&file).is_ok(),
            "the machine holds too much of its files to be saved"
        );
        self.write(path, &file)?;
        for (drive, disk) in &mut self.carried {
            debugger
                .machine()
                .disk(*drive)
                .into_iter()
                .for_each(|now| disk.clone_from(now));
        }
        Ok(())
    }
}

impl AttachedFiles {
    /// Keeps the printer's text until the end, unless it has a file.
    pub fn hold_paper(&mut self, debugger: &mut Debugger) {
        self.paper.get_or_insert(Paper::Held(Vec::new()));
        debugger.take_paper();
    }

    /// Saves what has been written, before a wait that may last for hours.
    pub fn pause(&mut self, machine: &Machine) {
        self.media.keep_up(machine, true);
    }

    /// Finishes every file, even if one fails.
    pub fn close(self, machine: &Machine) -> anyhow::Result<()> {
        let changed = self
            .carried
            .iter()
            .filter_map(|(drive, saved)| machine.disk(*drive).filter(|&now| now != saved));
        let mut outcomes: Vec<_> = changed
            .map(|disk| {
                rescue(
                    "A disk that has no image was written to",
                    ".woz",
                    &disk.to_woz(),
                )
            })
            .collect();
        outcomes.push(self.media.close(machine));
        outcomes.extend(self.recording.map(Recording::close));
        outcomes.extend(self.paper.map(|paper| match paper {
            Paper::File(file) => file.finish(),
            Paper::Held(text) => print(text),
        }));
        outcomes.into_iter().collect()
    }
}

/// Writes what would be lost to a new file in the current folder, or else the temporary one, and says where.
pub(super) fn rescue(what: &str, extension: &str, contents: &[u8]) -> anyhow::Result<()> {
    let path = gate::rescue(Path::new("."), "xval", extension, contents)
        .with_context(|| format!("{what}, and it could not be saved"))?;
    note(format_args!(
        "{what}; it is now in {}",
        printable(&path.display().to_string())
    ));
    Ok(())
}
