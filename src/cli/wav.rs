//! Records the speaker as a WAV file.

use std::fs::File;
use std::io::{self, BufWriter, Seek};
use std::path::PathBuf;

use anyhow::Context;
use hound::{SampleFormat, WavSpec, WavWriter};

use super::exit::note;
use super::gate::OutputFile;
use crate::machine::Machine;
use crate::machine::speaker::{Microphone, SAMPLE_RATE};

const MAX_HOURS: u32 = 1;

#[derive(clap::Args)]
pub(super) struct WavOption {
    /// Record the speaker, at a real II+'s pitch whatever the speed
    #[arg(long, value_name = "FILE.wav")]
    wav: Option<PathBuf>,
}

/// A recording that is known to have somewhere to go.
pub(super) struct Tape {
    file: OutputFile,
    /// A WAV's header is finished last, and the file may be a pipe.
    spool: File,
    writer: WavWriter<BufWriter<File>>,
}

pub(super) struct Recording {
    tape: Tape,
    microphone: Microphone,
    is_full: bool,
}

impl WavOption {
    pub fn check(&self) -> anyhow::Result<Option<Tape>> {
        let Some(path) = &self.wav else {
            return Ok(None);
        };
        let file = OutputFile::check(path)?;
        let spool =
            tempfile::tempfile().context("can't make a temporary file for the recording")?;
        let spec = WavSpec {
            channels: 1,
            sample_rate: SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: SampleFormat::Int,
        };
        let writer = WavWriter::new(BufWriter::new(spool.try_clone()?), spec)?;
        Ok(Some(Tape {
            file,
            spool,
            writer,
        }))
    }
}

impl Tape {
    pub fn start(self, machine: &mut Machine) -> Recording {
        Recording {
            tape: self,
            microphone: Microphone::new(machine),
            is_full: false,
        }
    }
}

impl Recording {
    /// Records what the speaker has done since the last call.
    pub fn listen(&mut self, machine: &mut Machine) -> io::Result<()> {
        if self.is_full {
            machine.take_speaker_toggles();
            return Ok(());
        }
        let room = (MAX_HOURS * 3600 * SAMPLE_RATE - self.tape.writer.len()) as usize;
        let samples = self.microphone.listen(machine);
        self.is_full = samples.len() > room;
        samples
            .into_iter()
            .take(room)
            .try_for_each(|sample| self.tape.writer.write_sample(sample))
            .map_err(io::Error::other)
    }

    pub fn close(self) -> anyhow::Result<()> {
        if self.is_full {
            note(format_args!(
                "warning: the recording ends at its limit of {MAX_HOURS} hour"
            ));
        }
        let Tape {
            file,
            mut spool,
            writer,
        } = self.tape;
        writer.finalize()?;
        spool.rewind()?;
        file.write_with(|file| Ok(io::copy(&mut spool, file).map(drop)?))
    }
}
