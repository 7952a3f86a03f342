//! The machines that a study's runs are made on.

use super::StudyError;
use crate::cpu::Core;
use crate::harness::{Equipment, await_prompt};
use crate::machine::{Config, Machine, Rom};

/// Two minutes of a real II+: time for any disk to boot and greet.
pub(super) const BOOT_CYCLES: u64 = 120_000_000;

/// The 48K II+ that a study runs on.
#[derive(Clone)]
pub struct Rig {
    /// Its ROM.
    pub rom: Rom,
    /// The processor core, which changes nothing but the speed.
    pub core: Core,
}

impl Default for Rig {
    fn default() -> Self {
        Rig {
            rom: Rom::built_in(),
            core: Core::default(),
        }
    }
}

impl Rig {
    /// A machine at BASIC's prompt. Its clones share their translated code, and each has disks and files of its own.
    pub(crate) fn boot(&self, equipment: &Equipment) -> Result<Machine, StudyError> {
        let config = Config {
            core: self.core,
            ..Config::default()
        };
        let mut machine = equipment.machine(&self.rom, config);
        await_prompt(&mut machine, BOOT_CYCLES)?;
        Ok(machine)
    }
}
