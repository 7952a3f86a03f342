//! Options that several subcommands share.

use std::path::PathBuf;

use anyhow::Context;
use clap::Args;

use super::gate::read_file;
use crate::cpu::Core;
use crate::machine::{Config, Rom};

const MAX_JOBS: i64 = 1024;
const MAX_ROM_FILE: u64 = 1 << 20;

#[derive(Args)]
pub(super) struct MachineOptions {
    /// Use this ROM dump, or a folder of its six chips, in place of xval's own ROM
    #[arg(long, value_name = "FILE")]
    rom: Option<PathBuf>,
    /// How to execute 6502 code; the results are the same
    #[arg(long, value_enum, default_value_t)]
    core: Core,
}

impl MachineOptions {
    pub fn rom(&self) -> anyhow::Result<Rom> {
        let Some(path) = &self.rom else {
            return Ok(Rom::built_in());
        };
        let dump = if path.is_dir() {
            super::rom::read_chips(path)
        } else {
            Ok(read_file(path, MAX_ROM_FILE)?)
        };
        dump.and_then(|dump| Ok(Rom::from_dump(&dump)?))
            .with_context(|| format!("can't use {} as the ROM", path.display()))
    }

    /// Whether the user has given a ROM.
    pub fn names_rom(&self) -> bool {
        self.rom.is_some()
    }

    pub fn config(&self) -> Config {
        Config {
            core: self.core,
            ..Config::default()
        }
    }
}

#[derive(Args)]
pub(super) struct Jobs {
    /// The most threads to work on; the results are the same [default: one per core]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_JOBS))]
    jobs: Option<u16>,
}

impl Jobs {
    /// Runs `work` with rayon limited to that many threads.
    pub fn install<T: Send>(&self, work: impl FnOnce() -> T + Send) -> anyhow::Result<T> {
        // More threads than cores would only cost memory.
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        let threads = self.jobs.map_or(cores, |jobs| cores.min(jobs.into()));
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()?;
        Ok(pool.install(work))
    }
}
