//! What a machine is fitted with for a run.

use std::sync::Arc;

use crate::disk::Disk;
use crate::machine::files::Storage;
use crate::machine::{Config, Machine, Rom};

/// A run's disks or files, and its cards. Each machine made from it keeps what it writes to itself.
#[derive(Clone, Default)]
pub struct Equipment {
    /// For drive 1, which boots, and drive 2.
    pub disks: Vec<Disk>,
    /// For the [file card](crate::machine::files), which takes the slot of the disk controller.
    pub files: Option<Arc<dyn Storage>>,
    /// Adds the language card even if no disk needs it.
    pub language_card: bool,
}

impl Equipment {
    /// A machine just switched on, with all this and the printer.
    pub fn machine(&self, rom: &Rom, config: Config) -> Machine {
        let mut machine = Machine::new(rom, self.config(config));
        machine.insert_printer();
        self.insert(&mut machine);
        machine
    }

    /// Whether the disk that boots is ProDOS's, which hangs without the language card.
    pub fn needs_language_card(&self) -> bool {
        self.disks.first().is_some_and(Disk::is_prodos)
    }

    /// `config` with the language card, if that is asked for or needed.
    pub fn config(&self, config: Config) -> Config {
        Config {
            language_card: config.language_card || self.language_card || self.needs_language_card(),
            ..config
        }
    }

    /// Gives a machine the disks, or else the files.
    pub fn insert(&self, machine: &mut Machine) {
        for (drive, disk) in (0..2).zip(&self.disks) {
            machine.insert_disk(drive, disk.clone());
        }
        if let (Some(files), []) = (&self.files, &self.disks[..]) {
            machine.insert_files(Arc::clone(files));
        }
    }
}
